package judge

import (
	"maps"
)

// relateRecords compares long texts. These mention many things, so only near
// identity, or giving up what the other's first sentence chose, is evidence.
func relateRecords(n *statement, o *known) link {
	mine, theirs := n.everyTerm(), o.everyTerm()
	shared := mine.within(theirs)
	alike := float64(shared) / float64(max(1, len(mine)+len(theirs)-shared))
	if alike == 1 && maps.Equal(n.denied, o.denied) {
		return link{to: o, relation: Duplicate, reason: "it says the same"}
	}
	head, oldHead := n.headline(), known{statement: o.headline()}
	if !head.record && !oldHead.record && alike >= 0.08 {
		if l := relate(&head, &oldHead); l.relation == Supersedes && l.was.isValue() && !l.was.has(name) && (n.dropped[l.was.key] || !l.vague && alike >= 0.3 && !l.was.isQuantity()) {
			return link{to: o, relation: Supersedes, reason: l.reason, fit: shared}
		} else if l.relation == Supersedes && !l.vague && !l.was.isQuantity() || l.relation == Duplicate {
			return link{to: o, relation: Unsure, reason: "both records decide the same subject", fit: shared}
		}
	}
	if alike >= 0.5 && len(head.all.without(head.topic).without(oldHead.all)) == 0 {
		return link{to: o, relation: Unsure, reason: "the two records are much alike, but differ", fit: shared}
	}
	return link{relation: New}
}

func (s *statement) everyTerm() set { return termsIn(s.everyWord()) }

// headline reads the first sentence alone.
func (s *statement) headline() statement {
	end := 0
	for _, c := range s.clauses {
		if c.sentence == s.clauses[0].sentence {
			end = c.words[len(c.words)-1].end
		}
	}
	return read(s.text[:min(end+1, len(s.text))], true)
}
