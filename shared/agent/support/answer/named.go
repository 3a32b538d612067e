package answer

import (
	"slices"

	"github.com/tome/tome/shared/text/lazy"
)

// negated matches the rest of a clause from a word that denies it.
var negated = lazy.Regexp(`(?i)(?:\b(?:not?|never|nothing|instead of|rather than)\b|n't\b|[不别])[^.,;:!?。，；！？\n]*`)

// Named returns the section whose heading a person's words have in full, as a sure candidate with its own subsections.
// Of several it takes the longest heading. It returns none if that has a single term, or an equal.
func Named(words string, library []Section) (named []Candidate) {
	said, longest := TermsOf(negated().ReplaceAllString(straighten(words), "")), 2
	for _, s := range library {
		heading := TermsOf(s.heading())
		if len(heading) < longest || heading.Shared(said) < len(heading) {
			continue
		} else if len(heading) > longest {
			named, longest = nil, len(heading)
		}
		own := slices.DeleteFunc(slices.Clone(library), func(other Section) bool { return !other.Is(s) && !other.isUnder(s) })
		named = append(named, Candidate{Section: s, Context: contextOf(s, own), Chance: 1, Sure: true})
	}
	if len(named) > 1 {
		return nil
	}
	return named
}
