package decision

import (
	"cmp"
	"slices"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory/decision/judge"
	"github.com/tome/tome/shared/text/index"
	"github.com/tome/tome/shared/text/lists"
)

// conflictsIfRestored returns the active memories that m would contradict if it were
// active again.
func (v *View) conflictsIfRestored(m *Stored) ([]string, error) {
	linked, err := v.linkedConflicts(m)
	if err != nil {
		return nil, err
	}
	judged, err := v.judgedConflicts(m)
	return lists.With(linked, judged...), err
}

// linkedConflicts returns the active memories in m's chain of supersessions, before or
// after it, and in the chains of those that it was in conflict with.
func (v *View) linkedConflicts(m *Stored) ([]string, error) {
	links := lists.With([]string{m.ID}, m.Supersedes...)
	for i := 1; i < len(links); i++ {
		earlier, err := Load(v.Index, links[i])
		if err != nil {
			return nil, err
		} else if earlier != nil {
			links = lists.With(links, earlier.Supersedes...)
		}
	}
	links = lists.With(links, m.Conflicts...)
	var held []string
	for i := 0; i < len(links); i++ {
		link, err := Load(v.Index, links[i])
		if err != nil {
			return nil, err
		} else if !v.Sees(link) && i > 0 {
			continue
		}
		for _, c := range link.Changes { // even those that a restoration has undone
			if c.Action == client.Supersede {
				links = lists.With(links, c.Other)
			}
		}
		_, successors, err := v.Status(link)
		if err != nil {
			return nil, err
		}
		if links = lists.With(links, successors...); i > 0 {
			held = append(held, link.ID)
		}
	}
	return v.Holding(held)
}

// judgedConflicts returns the memories that hold and that the judge sets against m.
func (v *View) judgedConflicts(m *Stored) (conflicts []string, _ error) {
	candidates, err := v.Candidates(Probe{Text: m.Text, Vector: m.vector, Embedder: m.embedder})
	if err != nil {
		return nil, err
	}
	for _, c := range candidates {
		if verdict, err := v.judgePair(m, c); err != nil {
			return nil, err
		} else if verdict.Relation == judge.Supersedes || verdict.Relation == judge.Unsure || len(verdict.Rivals) > 0 {
			conflicts = append(conflicts, c.ID)
		}
	}
	return conflicts, nil
}

// sureConflicts returns the nearest memories that hold and that the built-in judge is sure
// contradict m. It goes by words alone, so that every machine finds the same. Doubts are left out:
// among rules that do hold together, they are forty times as many.
func (v *View) sureConflicts(m *Stored) (conflicts []string, _ error) {
	const nearest = 6
	judged := 0
	for hit, err := range v.Index.Ranked(Keys, index.QueryTerms(m.Text), 3*nearest) {
		if err != nil || judged == nearest {
			return conflicts, err
		}
		c, seen, err := v.candidate(IDIn(hit.Key), Probe{})
		if err != nil {
			return nil, err
		} else if !seen || !c.Active || c.ID == m.ID {
			continue
		}
		judged++
		if verdict, err := v.judgePair(m, c); err != nil {
			return nil, err
		} else if verdict.Relation == judge.Supersedes {
			conflicts = append(conflicts, c.ID)
		}
	}
	return conflicts, nil
}

// judgePair takes two memories in the order in which they were said. It finds nothing if the candidate has ended, or one amends the other.
func (v *View) judgePair(m *Stored, c judge.Memory) (none judge.Verdict, _ error) {
	if !c.Active || slices.Contains(m.Amends, c.ID) || slices.Contains(m.AmendedBy, c.ID) {
		return none, nil
	}
	own, _, err := v.candidate(m.ID, Probe{})
	other, otherErr := Load(v.Index, c.ID)
	if err = cmp.Or(err, otherErr); err != nil {
		return none, err
	}
	older, newer := own, c
	if other.storedBefore(m) {
		older, newer = c, own
	}
	older.Active, older.Nearness = true, c.Nearness
	return judge.Judge{}.Tell(judge.Case{
		Turn:      judge.Turn{Actor: client.User, Kind: client.Message, Text: newer.Text},
		Component: newer.Component, Type: newer.Type, Candidates: []judge.Memory{older},
	}), nil
}

// storedBefore orders memories by their ids or, if one is shared, by what every machine knows of them.
func (m *Stored) storedBefore(other *Stored) bool {
	if !m.InFiles && !other.InFiles {
		return Sortable(m.ID) < Sortable(other.ID)
	}
	return cmp.Or(m.ObservedAt.Compare(other.ObservedAt), cmp.Compare(m.uid(), other.uid())) < 0
}

// possibleReversers returns the memories that hold, and that the judge thought may reverse m.
func (v *View) possibleReversers(m *Stored) ([]string, error) {
	return v.holdingWhere(m.Conflicts, func(other *Stored) bool { return slices.Contains(other.Suspects, m.ID) })
}

// openConflicts returns the memories that hold in conflict with m. A standing memory that was
// said again has settled the doubt that an earlier note cast on it. The note keeps its own
// link, so that it is not served alone.
func (v *View) openConflicts(m *Stored) ([]string, error) {
	return v.holdingWhere(m.Conflicts, func(other *Stored) bool {
		return m.Note != nil || other.Note == nil || m.RestatedAt.IsZero() || other.newerThan(m)
	})
}
