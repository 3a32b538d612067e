package decision

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/decision/reach"
	"github.com/tome/tome/shared/memory/log/logindex"
	"github.com/tome/tome/shared/platform/record"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/memoryfile"
	"github.com/tome/tome/shared/text/prose"
	"github.com/tome/tome/shared/text/vector"
)

// The prefixes of an index's keys. All but the first are indexes.
const (
	Keys          = "memory/"
	StandingKeys  = "standing/"  // preferences
	BranchKeys    = "branch/"    // decisions that wait for a merge
	sourceKeys    = "source/"    // what each event wrote
	confirmedKeys = "confirmed/" // standing memories that have been confirmed, with how often
	// noteKeys holds each author's notes. Their words and vectors are here and not with
	// the memory, so that no search finds one unless it asks for them.
	noteKeys = "note/"
)

// A Stored is a memory with its whole life. Its status is not stored, since that
// depends on who reads it, on which branch and as of when.
type Stored struct {
	ID       string             `json:"id"`
	Type     client.MemoryType  `json:"type,omitempty"`
	Subject  string             `json:"subject,omitempty"`
	Text     string             `json:"text,omitempty"`
	Keywords string             `json:"keywords,omitempty"`
	Author   string             `json:"author,omitempty"`
	ByAgent  bool               `json:"by_agent,omitempty"`
	Scope    client.MemoryScope `json:"scope,omitzero"`
	Anchors  []anchor           `json:"anchors,omitempty"`
	Reach    *reach.Reach       `json:"reach,omitempty"` // of a branch's decision, when it was made

	SourceRef  string    `json:"source_ref,omitempty"`
	Session    string    `json:"session,omitempty"`
	Turn       int64     `json:"turn,omitempty"`
	ObservedAt time.Time `json:"observed_at,omitzero"`
	Commit     string    `json:"commit,omitempty"`
	Reason     string    `json:"reason,omitempty"`
	MadeBy     string    `json:"made_by,omitempty"`

	// Weighed is false for what was stored before there were notes, until it is rejudged.
	Weighed       bool      `json:"weighed,omitempty"`
	Until         time.Time `json:"until,omitzero"`       // the end that it names
	EndFound      bool      `json:"end_found,omitempty"`  // by rejudging
	Note          *note     `json:"note,omitempty"`       // while it is one
	KeptAt        time.Time `json:"kept_at,omitzero"`     // when it ceased to be one
	RestatedAt    time.Time `json:"restated_at,omitzero"` // when it was last said again, while in conflict
	Confirmations int       `json:"confirmations,omitempty"`
	// Conversations are the last others in which it was said again.
	Conversations []string `json:"conversations,omitempty"`

	Supersedes []string        `json:"supersedes,omitempty"`
	Amends     []string        `json:"amends,omitempty"`
	AmendedBy  []string        `json:"amended_by,omitempty"`
	Conflicts  []string        `json:"conflicts,omitempty"`
	Suspects   []string        `json:"suspects,omitempty"` // those of them that the judge thought it may reverse
	Unlinked   links           `json:"unlinked,omitzero"`  // by rejudging
	Doubted    []string        `json:"doubted,omitempty"`  // the conflicts that rejudging gave it
	Changes    []client.Change `json:"changes,omitempty"`
	QuotedBy   []string        `json:"quoted_by,omitempty"` // whose notes were blanked when it was forgotten

	Beside  []string `json:"beside,omitempty"`  // those that it was confirmed to hold together with
	UID     string   `json:"uid,omitempty"`     // once it is shared or forgotten; see [Stored.uid]
	Sharing *sharing `json:"sharing,omitempty"` // once it is shared
	// InFiles says that a shared file has it. Like Stated, it is set only by a view.
	InFiles bool `json:"in_files,omitempty"`

	// Stated is what a file of the repository says of it. Such a memory is laid
	// over the log by each view; the log holds only what people did to it.
	Stated *stated `json:"stated,omitempty"`

	vector   vector.Vector
	embedder string
	wasNote  bool // when it was loaded
}

type stated struct {
	Status       client.MemoryStatus `json:"status"`
	SupersededBy []string            `json:"superseded_by,omitempty"`
	Until        time.Time           `json:"until,omitzero"`      // it held before then
	Statement    string              `json:"statement,omitempty"` // its words without its headings, for the judge
}

// A logged memory's id is "m" and the number of the entry that wrote it.
func memoryID(seq int64) string { return "m" + strconv.FormatInt(seq, 10) }

// FromFile reports whether an id is that of a decision record or a rule that a file of the repository states.
// A shared memory is not one: it is served as what people said is.
func FromFile(id string) bool { return strings.HasPrefix(id, "r") }

// Sortable returns the form of an id that sorts by age, the repository's first.
func Sortable(id string) string {
	if digits, logged := strings.CutPrefix(id, "m"); logged {
		return fmt.Sprintf("m%012s", digits)
	}
	return "-" + id
}

// IDIn returns the id that ends a key.
func IDIn(key string) string {
	id := key[strings.LastIndexByte(key, '/')+1:]
	if digits, logged := strings.CutPrefix(id, "m"); logged {
		return "m" + strings.TrimLeft(digits, "0")
	}
	return strings.TrimPrefix(id, "-")
}

func branchPrefixOf(branch string) string { return BranchKeys + branch + "//" } // no branch holds "//"

func branchIn(key string) string {
	branch, _, _ := strings.Cut(strings.TrimPrefix(key, BranchKeys), "//")
	return branch
}

// Load returns the memory that has an id, or nil.
func Load(from *logindex.Index, id string) (*Stored, error) {
	item, err := from.Get(Keys + Sortable(id))
	if err != nil || item.Data == nil {
		return nil, err
	}
	m := &Stored{vector: item.Vector, embedder: item.Embedder}
	if err = json.Unmarshal(item.Data, m); err == nil && m.Note != nil {
		item, err = from.Get(m.noteKey())
		m.vector, m.embedder, m.wasNote = item.Vector, item.Embedder, true
	}
	return m, err
}

// items returns the memory and its index entries, as they are to be logged.
func (m *Stored) items() ([]logindex.Item, error) {
	data, err := json.Marshal(m)
	id := Sortable(m.ID)
	found := logindex.Item{
		Key: Keys + id, Data: data, Vector: m.vector, Embedder: m.embedder,
		Title: prose.Join(" ", m.Subject, m.Scope.Component), Text: prose.Join("\n", m.Text, m.Keywords),
	}
	items := []logindex.Item{found}
	if m.Note != nil || m.wasNote {
		items = append(items, m.noteItem(found))
	}
	if m.Note != nil {
		items[0] = logindex.Item{Key: found.Key, Data: data}
	} else if m.Confirmations > 0 {
		items = append(items, logindex.Item{Key: confirmedKeys + id, Data: json.RawMessage(strconv.Itoa(m.Confirmations))})
	}
	mark := func(key string, present bool) {
		item := logindex.Item{Key: key + id}
		if present {
			item.Data = json.RawMessage("true")
		}
		items = append(items, item)
	}
	if m.Type == client.Preference || m.Note != nil && m.Note.Type == client.Preference {
		mark(StandingKeys, m.Text != "" && m.Note == nil)
	}
	if m.Scope.Branch != "" {
		mark(branchPrefixOf(m.Scope.Branch), m.waiting())
	} else if m.Note != nil && m.Note.Branch != "" {
		mark(branchPrefixOf(m.Note.Branch), false)
	}
	return items, err
}

// underwent reports whether an action was ever done to the memory.
func (m *Stored) underwent(action client.Action) bool {
	return slices.ContainsFunc(m.Changes, func(c client.Change) bool { return c.Action == action })
}

// waiting reports whether a branch's decision has yet to be promoted, and has not
// been given up.
func (m *Stored) waiting() bool {
	waiting := true
	for _, c := range m.Changes {
		switch c.Action {
		case client.Promote, client.Forget:
			return false
		case client.Retire, client.Restore:
			waiting = c.Action == client.Restore
		}
	}
	return waiting
}

// An edit gathers the memories that one entry changes.
type edit struct {
	view    *View
	now     time.Time
	changed []*Stored
}

// writeEdit is [Service.Write] for the memories that change edits.
func (s *Service) writeEdit(ctx context.Context, at memory.Place, change func(*edit) error) (*View, error) {
	return s.Write(ctx, at, func(v *View) ([]logindex.Item, error) {
		e := &edit{view: v, now: s.Now()}
		if err := change(e); err != nil {
			return nil, err
		}
		return e.items()
	})
}

// open returns a memory to change.
func (e *edit) open(id string) (*Stored, error) {
	for _, m := range e.changed {
		if m.ID == id {
			return m, nil
		}
	}
	m, err := Load(e.view.Logged, id)
	if m == nil { // a memory from a file, which nothing has been done to yet
		m = &Stored{ID: id}
	}
	e.changed = append(e.changed, m)
	return m, err
}

// peek returns a memory as the edit has it so far, or nil.
func (e *edit) peek(id string) (*Stored, error) {
	for _, m := range e.changed {
		if m.ID == id && !FromFile(id) && !memoryfile.IsID(id) {
			return m, nil
		}
	}
	return Load(e.view.Index, id)
}

// each changes several memories.
func (e *edit) each(ids []string, change func(*Stored)) error {
	for _, id := range ids {
		m, err := e.open(id)
		if err != nil {
			return err
		}
		change(m)
	}
	return nil
}

func (e *edit) items() ([]logindex.Item, error) {
	var all []logindex.Item
	for _, m := range e.changed {
		items, err := m.items()
		if err != nil {
			return nil, err
		}
		all = append(all, items...)
	}
	return all, nil
}

// supersede has one memory replace others.
func (e *edit) supersede(by *Stored, ids []string, change client.Change) error {
	change.Action, change.Other = client.Supersede, by.ID
	by.Supersedes = lists.With(by.Supersedes, ids...)
	for _, id := range ids {
		if _, err := e.change(id, change); err != nil {
			return err
		}
	}
	return nil
}

// amend has a memory qualify others, which still hold in part.
func (e *edit) amend(m *Stored, ids []string) error {
	m.Amends = lists.With(m.Amends, ids...)
	return e.each(ids, func(old *Stored) { old.AmendedBy = lists.With(old.AmendedBy, m.ID) })
}

// conflict marks a memory and each of the others as contradicting one another.
func (e *edit) conflict(m *Stored, ids []string) error {
	m.Conflicts = lists.With(m.Conflicts, ids...)
	return e.each(ids, func(other *Stored) {
		other.Conflicts, other.Beside, m.Beside = lists.With(other.Conflicts, m.ID), lists.Without(other.Beside, m.ID), lists.Without(m.Beside, other.ID)
	})
}

// Shapes returns what a memory's items must be like in the entry that has a number.
func Shapes(seq int64) []record.Shape {
	return []record.Shape{
		record.ShapeOf(Keys, func(name string, m Stored) bool { return name == Sortable(m.ID) }),
		record.ShapeOf(sourceKeys, func(_ string, w written) bool { return w.ID != "" && Sortable(w.ID) <= Sortable(memoryID(seq)) }),
		record.ShapeOf[int](confirmedKeys, nil),
		record.ShapeOf(aliasKeys, func(_, id string) bool { return strings.HasPrefix(id, "m") && Sortable(id) < Sortable(memoryID(seq)) }),
		record.ShapeOf[sharer](sharerKeys, nil),
		record.ShapeOf[[]string](comparedKeys, nil),
	}
}
