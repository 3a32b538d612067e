package judge

import "slices"

var (
	volunteerPattern = pattern(`^(?:(?:shall|should) i|.*\bme to|i (?:can|could)|you (?:can|could)|happy to|ok(?:ay)? to|需要我)$`)
	paperworkPattern = pattern(`(?i)^(?:(?:unit |more |some )?tests?|docs|documentation|comments|docstrings?|readme|changelog)\b|\bto (?:verify|check|confirm|see)\b`)
)

// volunteers reports whether a clause offers or suggests a piece of work.
func (c clause) volunteers() bool {
	at := slices.IndexFunc(c.words, func(w word) bool { return w.is(proposes) })
	return at >= 0 && volunteerPattern().MatchString(c.words[at].low) && isWork(c.words[at+1:])
}

// isWork reports whether some words name a piece of work, which is over once it
// is done. To choose, change or set something is more than that.
func isWork(words []word) bool {
	for len(words) > 0 && slices.Contains([]string{"also", "just", "now", "go ahead", "and", "quickly"}, words[0].low) {
		words = words[1:]
	}
	if len(words) < 2 || len(termsIn(words)) == 0 || cuesOf(words)&(standing|settles) != 0 {
		return false
	}
	act, object := words[0], words[1]
	switch {
	case object.low == "the other" || object.low == "the rest":
		return !slices.ContainsFunc(words, func(w word) bool { return w.chooses() && !w.isQuantity() })
	case slices.ContainsFunc(words, word.measures):
		return false
	case act.is(change | drops | reverts | negates):
		return slices.ContainsFunc(words, word.isFile) && !slices.ContainsFunc(words, word.chooses)
	}
	return (act.is(chore) || !act.is(light|verb) && (!act.isValue() || object.low == "the")) && (object.particular() || paperworkPattern().MatchString(clause{words: words[1:]}.lower()))
}

// offersWork reports whether an assistant's turn offers a piece of work.
func offersWork(text string) bool { return slices.ContainsFunc(clausesOf(text), clause.volunteers) }
