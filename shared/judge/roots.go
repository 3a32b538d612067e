package judge

import (
	"strings"
	"unicode"
)

func anyWord(word) bool    { return true }
func specific(w word) bool { return !w.is(generic) && !w.isQuantity() }
func isDenied(w word) bool { return w.denied }

// rootLength is how much of a stem is compared, so that "Brazil" meets "Brazilian".
const rootLength = 6

// roots returns what some words are about, more loosely than their terms do: a
// compound name counts by its parts, and a long word by its beginning.
func roots(words []word, counts func(word) bool) set {
	found := set{}
	for _, w := range words {
		if len(w.terms) == 0 || !counts(w) {
			continue
		}
		parts := w.terms
		if w.isValue() && !w.isQuantity() && !w.isHan() {
			parts = nil
			for _, a := range atoms(strings.Join(strings.FieldsFunc(w.key, func(r rune) bool { return !unicode.IsLetter(r) }), " ")) {
				if len(a.stem) > 1 {
					parts = append(parts, a.stem)
				}
			}
		}
		for _, part := range parts {
			found.add(part[:min(rootLength, len(part))])
		}
	}
	return found
}
