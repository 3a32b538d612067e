package decision

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/log/logindex"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/memoryfile"
	"github.com/tome/tome/shared/text/prose"
)

// subjectBytes is how much of its text stands for the subject of a memory whose file gives none.
const subjectBytes = 40

// A teamOverlay lays what the files say over an index.
type teamOverlay struct {
	*team
	under    *logindex.Index
	memories map[string]*Stored // as they are to be seen; nil for one that this store does not have
}

// over returns an index with the shared memories, and with what the files have done to others.
func (t *team) over(under *logindex.Index) (*logindex.Index, error) {
	o := teamOverlay{t, under, map[string]*Stored{}}
	ids := slices.Sorted(maps.Keys(t.Entries))
	for _, id := range ids {
		if err := o.fill(t.Entries[id]); err != nil {
			return nil, err
		}
	}
	for _, id := range ids {
		if m := o.memories[t.here(id)]; m != nil {
			if err := o.link(m, t.Entries[id]); err != nil {
				return nil, err
			}
		}
	}
	for _, id := range ids {
		if err := o.opposeRivals(t.here(id)); err != nil {
			return nil, err
		}
	}
	var all []logindex.Item
	for _, m := range o.memories {
		if m == nil {
			continue
		}
		m.Conflicts = slices.DeleteFunc(m.Conflicts, func(id string) bool { return slices.Contains(m.Beside, id) })
		items, err := m.items()
		if err != nil {
			return nil, err
		}
		all = append(all, items...)
	}
	return under.With(under.Seq, all), nil
}

func (o teamOverlay) load(id string) (m *Stored, err error) {
	m, loaded := o.memories[id]
	if !loaded {
		m, err = Load(o.under, id)
		o.memories[id], o.read[id] = m, true
	}
	return m, err
}

// fill gives a memory what its file says of it alone. The file has the last word, since a person may have edited it.
func (o teamOverlay) fill(e *memoryfile.Entry) error {
	id, f := o.here(e.ID), e.File
	m, err := o.load(id)
	if err != nil || f == nil || o.entries[id] != e {
		return err
	}
	if o.aliases[e.ID] == "" {
		m = cmp.Or(m, &Stored{ID: id})
		m.Author, m.SourceRef, m.Session, m.MadeBy, m.Weighed = f.Author, e.Paths[0], ToldSession, memory.Keyless, true
	} else if m == nil {
		return nil
	}
	o.memories[id], m.InFiles, m.UID = m, true, e.ID
	if m.Forgotten() {
		return nil
	}
	if m.Text != f.Text {
		embedded, err := o.under.Get(statedVectorKey(f.Text))
		if err != nil {
			return err
		}
		m.Text, m.Subject, m.vector, m.embedder = f.Text, prose.Clip(f.Text, subjectBytes), embedded.Vector, embedded.Embedder
	}
	m.Subject, m.Keywords, m.ByAgent, m.Until, m.Scope.Component = cmp.Or(f.Subject, m.Subject), "", f.ByAgent, f.Until, f.Component
	m.ObservedAt = f.Date
	m.stand(client.MemoryType(f.Type), false, "") // it holds wherever its file is
	confirmedSince := false
	for _, c := range m.Changes {
		if c.Action == client.Restore {
			m.renew(c.At)
		}
		confirmedSince = confirmedSince || c.Action == client.Confirm && c.At.After(e.AnchoredAt) && !o.Reviewed[c.File]
	}
	if !confirmedSince {
		m.Anchors = lists.Map(e.Anchors, func(a memoryfile.Anchor) anchor { return anchor{Path: a.Path, Symbol: a.Symbol, Hash: a.Hash} })
	}
	return nil
}

// link gives a memory the changes and the links that the files give it. A change that was made
// here gives way to the file that shares it, so that a later file can undo it for everyone.
func (o teamOverlay) link(m *Stored, e *memoryfile.Entry) error {
	known := func(ids []string) []string {
		return slices.DeleteFunc(lists.Map(ids, o.here), func(id string) bool { return o.memories[id] == nil })
	}
	m.Supersedes, m.Conflicts = lists.With(m.Supersedes, known(e.Supersedes)...), lists.With(m.Conflicts, known(e.Conflicts)...)
	m.Amends, m.AmendedBy = lists.With(m.Amends, known(e.Amends)...), lists.With(m.AmendedBy, known(e.AmendedBy)...)
	m.Beside = lists.With(m.Beside, known(e.Beside)...)
	if o.entries[m.ID] != e {
		return nil
	}
	m.Changes = slices.DeleteFunc(m.Changes, func(c client.Change) bool {
		if o.Reviewed[c.File] && c.Action == client.Confirm {
			m.Confirmations--
		}
		return o.Reviewed[c.File]
	})
	for _, c := range e.Changes {
		if c.Other = o.here(c.Other); c.Action == client.Confirm {
			m.Confirmations++
		}
		m.Changes = append(m.Changes, c)
	}
	slices.SortStableFunc(m.Changes, func(a, b client.Change) int { return a.At.Compare(b.At) })
	if e.File == nil {
		return nil
	}
	rivals, compared, err := logindex.Value[[]string](o.under, comparedKey(e))
	if !compared {
		o.uncompared = append(o.uncompared, e)
	}
	return cmp.Or(err, o.oppose([]string{m.ID}, lists.Map(rivals, o.here)))
}

// oppose puts each of some memories in conflict with each of the others.
func (o teamOverlay) oppose(some, others []string) error {
	for _, id := range some {
		for _, otherID := range others {
			m, err := o.load(id)
			other, otherErr := o.load(otherID)
			if err = cmp.Or(err, otherErr); err != nil {
				return err
			} else if m != nil && other != nil && m != other {
				m.Conflicts, other.Conflicts = lists.With(m.Conflicts, otherID), lists.With(other.Conflicts, id)
			}
		}
	}
	return nil
}

// opposeRivals puts in conflict what came of two replacements of a memory, of which neither knew of the other.
func (o teamOverlay) opposeRivals(id string) error {
	m := o.memories[id]
	if m == nil || len(m.successors()) < 2 || !o.entries[id].Ended() {
		return nil
	}
	var lines [][]*Stored
	for _, successor := range m.successors() {
		line, err := o.lineFrom(successor)
		if err != nil {
			return err
		}
		for _, earlier := range lines {
			if err := o.opposeLines(earlier, line); err != nil {
				return err
			}
		}
		lines = append(lines, line)
	}
	return nil
}

// lineFrom returns a memory and all that replaced it, directly or not.
func (o teamOverlay) lineFrom(id string) (line []*Stored, _ error) {
	for ids, i := []string{id}, 0; i < len(ids); i++ {
		m, err := o.load(ids[i])
		if err != nil {
			return nil, err
		} else if m != nil {
			line, ids = append(line, m), lists.With(ids, m.successors()...)
		}
	}
	return line, nil
}

// opposeLines leaves out what the two have in common, and does nothing if anyone has said that both hold.
func (o teamOverlay) opposeLines(a, b []*Stored) error {
	var sides [2][]string
	for i, lines := range [][2][]*Stored{{a, b}, {b, a}} {
		for _, m := range lines[0] {
			if slices.ContainsFunc(lines[1], func(other *Stored) bool { return slices.Contains(m.Beside, other.ID) }) {
				return nil
			} else if e := o.entries[m.ID]; !slices.Contains(lines[1], m) && (e == nil || !e.Ended()) {
				sides[i] = append(sides[i], m.ID)
			}
		}
	}
	return o.oppose(sides[0], sides[1])
}

// successors returns the memories that replaced m, on any branch and for any person.
func (m *Stored) successors() (ids []string) {
	for _, c := range m.Changes {
		switch c.Action {
		case client.Supersede:
			ids = lists.With(ids, c.Other)
		case client.Restore:
			ids = lists.Without(ids, c.Other)
		}
	}
	return ids
}
