package judge

import (
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
)

// withdrawn reports whether a message only refuses, or ends by refusing what it raised.
func withdrawn(n *statement) bool {
	if len(n.core) == 0 {
		return false
	}
	first, last := n.clauses[0], n.clauses[len(n.clauses)-1]
	if len(n.clauses) > 1 && last.cues&refuses != 0 && !slices.ContainsFunc(last.words, func(w word) bool { return !w.is(refuses | filler) }) {
		return true
	}
	if len(n.clauses) > 1 && last.cues&(refuses|cancels) != 0 && len(termsIn(last.words)) == 0 && last.cues&(standing|negates) == 0 {
		return true
	}
	return first.cues&refuses != 0 && (len(termsIn(first.words)) == 0 || slices.ContainsFunc(first.words, func(w word) bool { return w.is(refuses) && !w.is(negates) })) &&
		len(n.values) == 0 && !n.is(standing|modal|reverts|change|drops)
}

// cancelled returns the memory that a bare "never mind" takes back: the one made
// by the user's last turn, unless the assistant has since raised something else.
func (h *hearing) cancelled(n *statement) *known {
	if !n.is(cancels) || slices.ContainsFunc(n.clauses, func(c clause) bool { return len(termsIn(c.words)) > 0 || c.mood == unreal }) {
		return nil
	}
	for i, t := range slices.Backward(h.Earlier) {
		if t.Actor == client.Assistant && (strings.ContainsAny(t.Text, "?？") || proposal(prose(t.Text)) != "" || offersWork(prose(t.Text))) {
			break
		} else if t.Actor == client.User {
			return h.justSaid(len(h.Earlier) - i)
		}
	}
	return nil
}

// undo takes a memory back. What it replaced holds again; if it replaced
// nothing, the new text says that the matter is open and repeats no value.
func (h *hearing) undo(o *known) Verdict {
	v := Verdict{
		Relation: Supersedes, Reason: "it takes back what was just said", Targets: []string{o.ID},
		Type: o.Type, Subject: o.Subject, Text: o.title() + ": withdrawn, nothing is decided",
		Personal: o.Type == client.Preference && o.is(personal),
	}
	if i := slices.IndexFunc(h.history, func(old *known) bool { return slices.Contains(o.Replaced, old.ID) }); i >= 0 {
		v.Text, v.Keywords = h.history[i].Text, h.history[i].Keywords
	}
	return v
}
