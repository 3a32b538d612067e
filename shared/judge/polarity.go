package judge

import (
	"slices"
)

// deny marks the words that a clause negates or gives up.
func deny(words []word) {
	all := cuesOf(words)
	var open cue
	from, seen := 0, false
	for i := range words {
		w := &words[i]
		switch {
		case w.is(gone):
			for j := from; j < i; j++ {
				words[j].denied, words[j].dropped = true, true
			}
		case w.is(drops) && !w.is(change) || w.is(drops) && (i+1 == len(words) || !words[i+1].isQuantity()),
			w.low == "from" && all&(change|reverts) != 0 && slices.ContainsFunc(words[i:min(len(words), i+8)], func(w word) bool { return w.low == "to" }),
			w.low == "from" && all&owns != 0 && all&change != 0, w.low == "从" && all&change != 0, w.low == "off" && (all&change != 0 || words[0].stem == "take" || words[0].stem == "get" || words[0].stem == "pull"),
			w.low == "over" && seen && all&(personal|settles) != 0 && all&change == 0, w.low == "over" && words[0].stem == "prefer",
			w.is(negates) && (words[len(words)-1].low == "了" || words[len(words)-1].low == "anymore"):
			open, seen = drops, false
		case w.is(negates) && !w.is(partial), w.low == "i don't like", w.low == "我不喜欢":
			open, seen = negates, false
		case open == drops && seen && w.is(onto), open == negates && seen && w.is(change) && w.is(onto), w.raw == ":", w.is(excepts), w.raw == ")":
			open = 0
		case open == drops && slices.Contains([]string{"it", "them", "that", "this", "它"}, w.low):
			seen = true
		case len(w.terms) > 0:
			w.denied, w.dropped, seen = open != 0, open == drops, true
		}
		if w.low == "and" || w.raw == ":" {
			from = i
		}
	}
	// In "switch X to Y" and "X -> Y", X is given up.
	last := -1
	for i, w := range words {
		if !w.isValue() || w.denied {
			continue
		}
		if last >= 0 && i-last < 5 && sameKind(w, words[last]) != "" && slices.ContainsFunc(words[last:i], func(w word) bool {
			return all&change != 0 && w.is(onto) && w.low != "and" || w.raw == "→" || w.raw == ">"
		}) {
			words[last].denied, words[last].dropped = true, true
		}
		last = i
	}
}
