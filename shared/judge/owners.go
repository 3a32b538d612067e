package judge

import (
	"slices"
	"strings"
)

// markOwners makes a value of whoever a clause puts in charge of something, so
// that a new owner replaces an old one as a new number does.
func markOwners(words []word) {
	for i, w := range words {
		object := i+1 < len(words) && !words[i+1].is(light|modal) && words[i+1].low != "of" && words[i+1].low != "by"
		next := func(lows ...string) bool { return i+1 < len(words) && slices.Contains(lows, words[i+1].low) }
		switch {
		case w.is(owns) && next("by", "from", "is", ":", "：", "是"):
			markOwner(words[i+2:])
		case w.is(refers) && (w.isHan() || i+1 < len(words) && (words[i+1].has(name) || slices.ContainsFunc(words[i:min(i+5, len(words))], func(o word) bool { return o.low == "team" }))):
			markOwner(words[i+1:])
		case w.is(owns) && i > 0 && strings.HasSuffix(words[i-1].low, "'s"):
			markOwner(words[i-1 : i])
		case w.is(owns) && object && (w.isHan() || strings.HasSuffix(w.low, "s") || strings.Contains(w.low, " ") || i > 0 && words[i-1].is(light|modal)):
			end := i
			for end > 0 && len(words[end-1].terms) == 0 {
				end--
			}
			from := end
			for from > 0 && len(words[from-1].terms) > 0 && end-from < 3 {
				from--
			}
			markOwner(words[from:end])
		}
	}
}

// markOwner marks the noun phrase that the words begin with.
func markOwner(words []word) {
	for i := range words[:min(3, len(words))] {
		switch w := &words[i]; {
		case w.low == "the" || w.low == "our" || w.low == "team":
		case len(w.terms) == 0 || w.is(owns) || w.isQuantity():
			return
		default:
			w.key = strings.TrimSuffix(w.low, "'s")
			w.kinds, w.terms, w.setting = []string{owner}, []string{w.key}, ""
			if w.isHan() {
				return
			}
		}
	}
}
