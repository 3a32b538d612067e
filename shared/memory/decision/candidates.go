package decision

import (
	"cmp"
	"iter"
	"slices"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory/decision/judge"
	"github.com/tome/tome/shared/memory/log/logindex"
	"github.com/tome/tome/shared/text/index"
	"github.com/tome/tome/shared/text/vector"
)

// How many memories a judge is shown, of each sort.
const (
	nearestCandidates = 12
	contextCandidates = 4
	recentCandidates  = 8
	noteCandidates    = 6
	historyCandidates = 4
)

// A Probe is what a judge's candidates are found by.
type Probe struct {
	Origin
	Text    string
	Context string // the turns just before it

	Vector   vector.Vector // of Text, if there is a model
	Embedder string
}

// Candidates returns the memories that an event may bear on, the newest first:
// the nearest that hold, the reader's nearest notes, the most recent, and a few that no longer hold.
func (v *View) Candidates(p Probe) ([]judge.Memory, error) {
	var found []judge.Memory
	// take adds memories until enough of them hold.
	take := func(hits iter.Seq2[logindex.Hit, error], enough, history int) error {
		for h, err := range hits {
			if err != nil || enough == 0 {
				return err
			}
			id := IDIn(h.Key)
			if slices.ContainsFunc(found, func(c judge.Memory) bool { return c.ID == id }) {
				continue
			}
			c, seen, err := v.candidate(id, p)
			switch {
			case err != nil:
				return err
			case seen && c.Active:
				found, enough = append(found, c), enough-1
			case seen && history > 0:
				found, history = append(found, c), history-1
			}
		}
		return nil
	}
	search := func(text string, enough, history int) error {
		return take(v.Index.Ranked(Keys, index.QueryTerms(text), 3*enough), enough, history)
	}
	if err := cmp.Or(search(p.Text, nearestCandidates, historyCandidates), search(p.Context, contextCandidates, 0)); err != nil {
		return nil, err
	}
	notes := NotesOf(v.Reader.Name)
	if err := take(v.Index.Ranked(notes, index.QueryTerms(p.Text), 3*noteCandidates), noteCandidates, 0); err != nil {
		return nil, err
	}
	for _, prefix := range []string{Keys, notes} {
		if p.Embedder == "" {
			break
		}
		if err := take(v.Index.Nearest(prefix, p.Embedder, p.Vector), contextCandidates, 0); err != nil {
			return nil, err
		}
	}
	err := take(v.Recent, recentCandidates, historyCandidates)
	slices.SortFunc(found, func(a, b judge.Memory) int { return cmp.Compare(Sortable(b.ID), Sortable(a.ID)) })
	return found, err
}

// Recent yields where the last memories written may be, the newest first.
func (v *View) Recent(yield func(logindex.Hit, error) bool) {
	for seq := v.Logged.Seq; seq > max(0, v.Logged.Seq-SearchDepth); seq-- {
		if !yield(logindex.Hit{Key: Keys + Sortable(memoryID(seq))}, nil) {
			return
		}
	}
}

func (v *View) candidate(id string, p Probe) (c judge.Memory, seen bool, err error) {
	m, err := Load(v.Index, id)
	if err != nil || !v.Sees(m) || m.Text == "" {
		return c, false, err
	}
	status, _, err := v.Status(m)
	c = judge.Memory{
		ID: m.ID, Type: m.Type, Subject: m.Subject, Text: m.Text, Keywords: m.Keywords, Until: m.Until, Component: m.Scope.Component,
		Active: status == client.Active, Replaced: m.Supersedes, Conflicts: m.Conflicts, Note: m.Note != nil, Personal: m.Scope.Person != "",
	}
	if m.Stated != nil {
		c.Text = m.Stated.Statement
	}
	if m.Note != nil {
		c.Type, c.Personal = m.Note.Type, m.Note.Personal
	}
	if m.Session == p.Session && m.Author == v.Reader.Name {
		c.TurnsAgo, c.Sibling = int(max(0, p.Turn-m.Turn)), m.SourceRef == p.Session+":"+p.Event
	}
	if p.Embedder != "" && m.embedder == p.Embedder {
		c.Nearness = float32(vector.Cosine(m.vector, p.Vector))
	}
	return c, true, err
}
