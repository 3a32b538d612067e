package judge

import (
	"cmp"
	"slices"
	"strings"
)

// links returns the strongest links of a statement, all of one relation, and the
// text to keep if the statement does not stand alone.
func (h *hearing) links(n *statement) (links []link, text string) {
	for _, o := range h.active {
		if strings.EqualFold(strings.TrimSpace(o.Text), strings.TrimSpace(n.text)) {
			return []link{{to: o, relation: Duplicate, reason: "it says the same"}}, ""
		}
	}
	short := !n.record
	if n.is(reverts) && short {
		if l, restored := h.revert(n); l.to != nil {
			return []link{l}, restored.Text
		}
		// A figure in the reason is no new choice: "not worth 2 GB, revert it".
		if last := n.core[max(0, len(n.core)-1):]; len(n.core) > 1 && last[0].cues&reverts != 0 {
			if l, restored := h.revert(n.part(last[0])); l.to != nil {
				return []link{l}, restored.Text
			}
		}
	}
	if bare := n.bareValue(); bare != nil && short {
		if l := h.resolve(bare); l.to != nil {
			return append([]link{l}, h.echoes(l)...), substitute(bare, l)
		}
	}
	for _, o := range h.active {
		if l := relate(n, o); l.relation != New {
			links = append(links, l)
		}
	}
	if links = strongest(links); !short || len(n.core) == 0 {
		return links, ""
	} else if len(links) > 0 && links[0].relation != Unsure {
		return h.confirmed(n, links), ""
	}
	// The change may be in one clause, and the others only say why or digress.
	for _, c := range slices.Backward(n.core) {
		if part := n.part(c); len(n.core) > 1 && (c.cues&(change|drops|gone|reverts) != 0 || n.is(retracts) || len(part.values) > 0 && !part.elliptical() && n.named().within(part.all) > 0) {
			if found, text := h.links(part); len(found) > 0 && (found[0].relation == Supersedes || found[0].relation == Amends) {
				if len(n.values) > 1 && len(n.dropped) == 0 {
					text = "" // it would lose the other values
				}
				return found, text
			}
		}
	}
	if l := h.likeliest(n); l.to != nil {
		return []link{l}, ""
	} else if l := h.discussed(n); l.to != nil {
		return []link{l}, ""
	}
	if o := h.justSaid(4); len(links) == 0 && o != nil {
		if first := n.core[0].opening()[0]; first.is(excepts) || (n.is(partial) || n.is(adds) && n.elliptical()) && len(n.values) > 0 {
			return []link{{to: o, relation: Amends, reason: "it qualifies what was just said"}}, ""
		} else if was, now := slot(n, o, false); was.isValue() && was.key != now.key && n.is(retracts) && !newPair(n, o).apart() {
			return []link{{to: o, relation: Supersedes, reason: "it corrects what was just said", was: was, now: now}}, ""
		}
	}
	return links, ""
}

// echoes returns the other memories that say what a replaced one said.
func (h *hearing) echoes(l link) (links []link) {
	for _, o := range h.active {
		if p := newPair(&l.to.statement, o); o != l.to && l.relation == Supersedes && o.affirmed[l.was.key] && p.shared > 0 && (len(p.onlyOld) == 0 || len(p.onlyNew) == 0 && l.to.TurnsAgo > 0) && !p.apart() {
			links = append(links, link{to: o, relation: Supersedes, reason: l.reason, was: l.was})
		}
	}
	return links
}

// strongest keeps the links of the weightiest relation. A statement is taken to
// mean the memory that it fits best, and others only where it clearly fits them too.
func strongest(links []link) []link {
	if len(links) == 0 {
		return nil
	}
	rank := func(l link) int { return slices.Index([]Relation{Duplicate, Supersedes, Amends, Unsure}, l.relation) }
	slices.SortStableFunc(links, func(a, b link) int {
		if rank(a)%3 != 0 && rank(b)%3 != 0 && a.fit != b.fit {
			return b.fit - a.fit
		}
		return cmp.Or(rank(a)-rank(b), b.fit-a.fit)
	})
	best := links[0]
	kept := links[:1:1]
	for _, l := range links[1:] {
		if l.relation != best.relation || l.relation == Duplicate || l.relation == Unsure && len(kept) > 1 {
			continue
		}
		sameValue := l.was.isValue() && l.was.key == best.was.key
		otherValue := l.now.isValue() && best.now.isValue() && l.now.key != best.now.key
		if sameValue && (l.fit == best.fit || !newPair(&best.to.statement, l.to).contrasts()) || otherValue || l.whole && best.whole && !newPair(&best.to.statement, l.to).parallel || !l.vague && l.fit >= best.fit {
			kept = append(kept, l)
		}
	}
	return kept
}
