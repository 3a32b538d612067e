package decision

import (
	"bytes"
	"encoding/json"
	"slices"
	"time"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory/decision/judge"
	"github.com/tome/tome/shared/memory/log/logindex"
	"github.com/tome/tome/shared/platform/record"
)

// noteLife is how long a note lives after it was last said.
const noteLife = 30 * 24 * time.Hour

// A note is what a memory has while it is only a note.
type note struct {
	// What it is once it stands. Branch is set only if it has stood before.
	Type     client.MemoryType `json:"type"`
	Personal bool              `json:"personal,omitempty"`
	Branch   string            `json:"branch,omitempty"`

	SaidAt    time.Time `json:"said_at"`
	RenewedAt time.Time `json:"renewed_at,omitzero"` // by a restore, or by rejudging
	StoredAt  time.Time `json:"stored_at,omitzero"`  // if that was over a day after it was said, as by an import
	MayLast   bool      `json:"may_last,omitempty"`
	// Worth is as in its verdict, or 0 if the judge did not weigh it.
	Worth float32 `json:"worth,omitempty"`
	// Task is the work that it was last said for.
	Task judge.Task `json:"task,omitempty"`
	// ListOnly keeps out of packs one that rejudging found to prescribe nothing.
	ListOnly bool `json:"list_only,omitempty"`

	Repeats int    `json:"repeats,omitempty"` // how often it has been said again
	Last    string `json:"last,omitempty"`    // the event that last said it
	Whole   string `json:"whole,omitempty"`   // and its [Origin.Whole]
}

// end returns when a note's own life is over.
func (n *note) end() time.Time {
	return slices.MaxFunc([]time.Time{n.SaidAt, n.RenewedAt}, time.Time.Compare).Add(noteLife)
}

// NotesOf returns the prefix of the keys of an author's notes.
func NotesOf(author string) string { return noteKeys + record.IDOf(author) + "/" }

func (m *Stored) noteKey() string { return NotesOf(m.Author) + Sortable(m.ID) }

// noteItem returns the memory's entry among its author's notes, given what it is
// found by, or else the deletion of that entry.
func (m *Stored) noteItem(found logindex.Item) logindex.Item {
	if m.Note == nil || m.Text == "" {
		return logindex.Item{Key: m.noteKey()}
	}
	if m.Note.ListOnly {
		found = logindex.Item{}
	}
	found.Key, found.Data = m.noteKey(), json.RawMessage("true")
	return found
}

// isNote tells a note by the item that has a key, without decoding it.
func isNote(idx *logindex.Index, key string) (bool, error) {
	item, err := idx.Get(key)
	return bytes.Contains(item.Data, []byte(`"note":`)), err
}

// stand gives a memory a standing type, and the scope that goes with it.
func (m *Stored) stand(t client.MemoryType, personal bool, branch string) {
	m.Type, m.Note, m.Scope = t, nil, client.MemoryScope{Component: m.Scope.Component}
	switch {
	case t == client.Decision: // preferences and lessons ignore branches
		m.Scope.Branch = branch
	case t == client.Preference && personal:
		m.Scope.Person = m.Author
	}
}

// makeNote turns a standing memory into a note, which remembers what it was.
func (m *Stored) makeNote(n note) {
	n.Type, n.Personal = m.Type, m.Scope.Person != ""
	m.Type, m.Note, m.Scope = client.Note, &n, client.MemoryScope{Component: m.Scope.Component, Person: m.Author}
}

// keep makes a note standing: on the view's branch, as if it were said now, or where
// it stood before.
func (e *edit) keep(m *Stored) {
	branch := m.Note.Branch
	if !m.underwent(client.Demote) {
		if branch, m.KeptAt = e.view.branch, e.now; branch != "" {
			m.Commit = e.view.Head.Commit // by which its merge is recognised
		}
	}
	if m.stand(m.Note.Type, m.Note.Personal, branch); !m.underwent(client.Demote) {
		e.view.place(m, e.now)
	}
}

// renew takes back a memory's expiry, as far as that has passed.
func (m *Stored) renew(now time.Time) {
	if m.Until.Before(now) {
		m.Until = time.Time{}
	}
	if m.Note != nil {
		m.Note.RenewedAt = now
	}
}

// expiry returns when a memory ends, or the zero time. A note that amends or may reverse
// a standing memory lasts as long as that does, which must not be served without it.
func (v *View) expiry(m *Stored) (time.Time, error) {
	if m.Note == nil {
		return m.Until, nil
	}
	for _, id := range slices.Concat(m.Conflicts, m.Amends) {
		other, err := Load(v.Index, id)
		if err == nil && other != nil && other.Note == nil && m.newerThan(other) {
			if other, err = v.Active(id); other != nil {
				return m.Until, nil
			}
		}
		if err != nil {
			return time.Time{}, err
		}
	}
	end := m.Note.end()
	if !m.Until.IsZero() && m.Until.Before(end) {
		return m.Until, nil
	}
	return end, nil
}

// expiredNotes returns the items that move the oldest of the reader's notes out of
// the index, if they no longer hold. Each write sheds a few, so the index follows
// what is live.
func (v *View) expiredNotes() ([]logindex.Item, error) {
	const looks = 8
	keys, err := v.Logged.Keys(NotesOf(v.Reader.Name))
	if err != nil {
		return nil, err
	}
	var moves []logindex.Item
	for _, key := range keys[:min(looks, len(keys))] {
		m, err := Load(v.Logged, IDIn(key))
		if err != nil {
			return nil, err
		}
		end, err := v.expiry(m)
		if err != nil {
			return nil, err
		}
		if !end.IsZero() && end.Before(v.now) {
			moves = append(moves, logindex.Item{Key: key}, logindex.Item{Key: pastNotesOf(m.Author) + Sortable(m.ID), Data: json.RawMessage("true")})
		}
	}
	return moves, nil
}

// anyStanding reports whether any of some memories is more than a note.
func (e *edit) anyStanding(ids []string) (bool, error) {
	for _, id := range ids {
		if m, err := Load(e.view.Index, id); err != nil || m.Note == nil {
			return true, err
		}
	}
	return false, nil
}

// taskCameFrom reports whether a memory's task was, or once was, drawn from the conversation
// in which another was said.
func (m *Stored) taskCameFrom(other *Stored) bool {
	if m.Author != other.Author || told(other.Session) || m.Note == nil && m.KeptAt.IsZero() {
		return false
	}
	const reach = 8 // turns, as many as the judge is shown
	after := m.Session == other.Session && m.Turn >= other.Turn && m.Turn <= other.Turn+reach
	return after || slices.Contains(m.Conversations, Conversation(other.Author, other.Session))
}
