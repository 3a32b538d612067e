package memory

import (
	"cmp"
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
)

// forget keeps a memory's id and links, so what it superseded stays superseded.
func (e *edit) forget(m *stored, c client.Change) error {
	switch reader := e.view.reader; {
	case fromFile(m.ID):
		return client.Errorf(client.CodeConflict, "%s comes from %s; remove it there, or retire it", m.ID, m.SourceRef)
	case m.Author != reader.Name && !reader.Admin:
		return client.Errorf(client.CodeForbidden, "only its author, %s, or an admin may forget %s", m.Author, m.ID)
	case m.Text == "":
		return nil
	}
	quote := quoting(m.Text)
	m, err := e.change(m.ID, c)
	if err != nil {
		return err
	}
	m.Subject, m.Text, m.Keywords, m.Reason, m.Anchors, m.vector, m.embedder = "", "", "", "", nil, nil, ""
	keys, err := e.view.logged.Keys(memoryKeys)
	if err != nil {
		return err
	}
	for _, key := range keys {
		other, err := load(e.view.logged, idIn(key))
		if err != nil {
			return err
		}
		if other.unquote(quote) {
			m.QuotedBy = append(m.QuotedBy, other.ID)
		}
	}
	// Its successors, and theirs, may be found by its words.
	for heirs := []*stored{m}; len(heirs) > 0; heirs = heirs[1:] {
		for _, c := range heirs[0].Changes {
			if c.Action != client.Supersede {
				continue
			}
			heir, err := e.open(c.Other)
			if err != nil {
				return err
			}
			if heir.Keywords != "" {
				heir.Keywords, m.QuotedBy, heirs = "", with(m.QuotedBy, heir.ID), append(heirs, heir)
			}
		}
	}
	// The reasons that link it to others may tell of it in other words.
	return cmp.Or(e.each(m.QuotedBy, func(other *stored) { other.unquote(quote) }), e.each(m.relatives(), func(other *stored) {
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

// quoting matches any of the texts, whatever its letter case and spacing, with or
// without its full stop. It is nil for none.
func quoting(texts ...string) *regexp.Regexp {
	var patterns []string
	for _, text := range texts {
		if words := strings.Fields(regexp.QuoteMeta(strings.ToValidUTF8(strings.TrimRight(text, ".!。！… "), ""))); len(words) > 0 {
			patterns = append(patterns, strings.Join(words, `\s+`))
		}
	}
	if patterns == nil {
		return nil
	}
	return regexp.MustCompile("(?i)" + strings.Join(patterns, "|"))
}

// unquote blanks the notes on a memory that hold a quote, and reports whether any
// did. Its text is its own author's to forget.
func (m *stored) unquote(quote *regexp.Regexp) (found bool) {
	notes := []*string{&m.Reason, &m.Keywords}
	for i := range m.Changes {
		notes = append(notes, &m.Changes[i].Reason)
	}
	for _, note := range notes {
		if quote != nil && quote.MatchString(*note) {
			*note, found = "", true
		}
	}
	return found
}

func (m *stored) forgotten() bool {
	return m != nil && slices.ContainsFunc(m.Changes, func(c client.Change) bool { return c.Action == client.Forget })
}

// Remains are what it takes to find a forgotten memory's copies.
type Remains struct {
	Author, SourceRef string
	Quote             *regexp.Regexp // of its text; nil once the log has lost that
}

// Remains returns nil unless the memory is forgotten. Call it before
// [Service.Erase], which destroys the text that it looks for.
func (s *Service) Remains(ctx context.Context, p Project, id string) (*Remains, error) {
	m, err := s.logged(ctx, p, id)
	if err != nil || !m.forgotten() {
		return nil, err
	}
	var texts []string
	key := memoryKeys + sortable(id)
	for e, err := range s.log(p).After(ctx, 0) {
		if err != nil {
			return nil, err
		}
		for _, item := range e.Value.Items {
			if item.Key != key {
				continue
			}
			var then stored
			if err := json.Unmarshal(item.Data, &then); err != nil {
				return nil, err
			}
			texts = with(texts, then.Text)
		}
	}
	return &Remains{Author: m.Author, SourceRef: m.SourceRef, Quote: quoting(texts...)}, nil
}

// logged returns a memory as the log has it, or nil.
func (s *Service) logged(ctx context.Context, p Project, id string) (*stored, error) {
	return view(ctx, s, Place{Project: p}, func(v *View) (*stored, error) { return load(v.logged, id) })
}

// Erase removes a forgotten memory's text from the log, the checkpoints and the
// stored packs. It may be repeated, and reports false if the memory is not
// forgotten.
func (s *Service) Erase(ctx context.Context, p Project, id string) (bool, error) {
	m, err := s.logged(ctx, p, id)
	if err != nil || !m.forgotten() {
		return false, err
	}
	var keys []string
	for _, id := range with(m.relatives(), m.QuotedBy...) {
		keys = append(keys, memoryKeys+sortable(id))
		// It may once have been a note.
		if other, err := s.logged(ctx, p, id); err != nil {
			return false, err
		} else if other != nil {
			keys = append(keys, other.noteKey())
		}
	}
	if err = s.scrub(ctx, p, keys...); IsDamage(err) {
		err = cmp.Or(s.distrustCheckpoint(ctx, p), s.scrub(ctx, p, keys...))
	}
	return true, cmp.Or(err, s.erasePacks(ctx, p, m.ID))
}
