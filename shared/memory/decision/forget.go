package decision

import (
	"cmp"
	"context"
	"slices"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory/log"
	"github.com/tome/tome/shared/memory/log/logindex"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/memoryfile"
	"github.com/tome/tome/shared/text/quote"
)

// forget keeps a memory's id and links, so what it superseded stays superseded.
func (e *edit) forget(m *Stored, c client.Change) error {
	switch reader := e.view.Reader; {
	case FromFile(m.ID):
		return client.Errorf(client.CodeConflict, "%s comes from %s; remove it there, or retire it", m.ID, m.SourceRef)
	case memoryfile.IsID(m.ID):
		return client.Errorf(client.CodeConflict,
			"%s comes from %s; `tome memory unshare %[1]s` removes that file, though git's history keeps it", m.ID, m.SourceRef)
	case m.Author != reader.Name && !reader.Admin:
		return client.Errorf(client.CodeForbidden, "only its author, %s, or an admin may forget %s", m.Author, m.ID)
	case m.Text == "":
		return nil
	}
	quotes, subject, uid := quote.NewSet(""), m.Subject, m.uid()
	quotes.AddSentences(m.Text)
	m, err := e.change(m.ID, c)
	if err != nil {
		return err
	}
	m.UID = uid
	m.Subject, m.Text, m.Keywords, m.Reason, m.Anchors, m.vector, m.embedder = "", "", "", "", nil, nil, ""
	keys, err := e.view.Logged.Keys(Keys)
	if err != nil {
		return err
	}
	for _, key := range keys {
		other, err := Load(e.view.Logged, IDIn(key))
		if err != nil {
			return err
		}
		if other.unquote(quotes) || other.taskCameFrom(m) && other.ID != m.ID {
			m.QuotedBy = append(m.QuotedBy, other.ID)
		}
	}
	// Its successors, and theirs, may be found by its words.
	for successors := []*Stored{m}; len(successors) > 0; successors = successors[1:] {
		for _, c := range successors[0].Changes {
			if c.Action != client.Supersede {
				continue
			}
			successor, err := e.open(c.Other)
			if err != nil {
				return err
			}
			inherited := subject != "" && successor.Subject == subject
			if inherited {
				successor.Subject = ""
			}
			if inherited || successor.Keywords != "" {
				successor.Keywords, m.QuotedBy, successors = "", lists.With(m.QuotedBy, successor.ID), append(successors, successor)
			}
		}
	}
	unquote := func(other *Stored) {
		if other.unquote(quotes); other.Note != nil {
			other.Note.Task = nil
		}
	}
	unquote(m)
	// The reasons that link it to others may tell of it in other words.
	return cmp.Or(e.each(m.QuotedBy, unquote), e.each(m.linkedIDs(), func(other *Stored) {
		for i, c := range other.Changes {
			if c.Action != client.Forget && (other.ID == m.ID || c.Other == m.ID) {
				other.Changes[i].Reason = ""
			}
		}
		if !slices.Contains(m.Supersedes, other.ID) {
			other.Reason = ""
		}
	}))
}

// unquote blanks the notes on a memory that hold a quote, and reports whether any
// did. Its text is its own author's to forget.
func (m *Stored) unquote(quotes *quote.Set) (found bool) {
	notes := []*string{&m.Reason, &m.Keywords}
	for i := range m.Changes {
		notes = append(notes, &m.Changes[i].Reason)
	}
	for _, note := range notes {
		if quotes.Found(*note) != nil {
			*note, found = "", true
		}
	}
	return found
}

// Forgotten reports whether the memory has been forgotten. A nil one has not.
func (m *Stored) Forgotten() bool { return m != nil && m.underwent(client.Forget) }

// Logged returns a memory as the log has it, or nil.
func (s *Service) Logged(ctx context.Context, p project.Project, id string) (*Stored, error) {
	return log.Read(ctx, s.Logs, p, func(idx *logindex.Index) (*Stored, error) { return Load(idx, id) })
}

// KeysOfForgotten returns the keys of the items that forgetting a memory changed, its own last.
func (s *Service) KeysOfForgotten(ctx context.Context, p project.Project, id string) ([]string, error) {
	return log.Read(ctx, s.Logs, p, func(idx *logindex.Index) (keys []string, _ error) {
		m, err := Load(idx, id)
		if err != nil {
			return nil, err
		}
		for _, id := range slices.Backward(lists.With(m.linkedIDs(), m.QuotedBy...)) {
			other, err := Load(idx, id)
			if err != nil {
				return nil, err
			} else if other != nil {
				keys = append(keys, other.noteKey(), Keys+Sortable(id)) // it may once have been a note
			}
		}
		return keys, nil
	})
}
