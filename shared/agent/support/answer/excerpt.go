package answer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tome/tome/shared/text/lazy"
	"github.com/tome/tome/shared/text/lists"
)

const (
	shortArticle   = 2000 // bytes
	maxSubsections = 12
	// Up to maxLikely sections of one article are quoted, if each has this part of the first one's chance.
	maxLikely, likely = 4, 0.02
)

// step matches a topic whose last heading is numbered.
var step = lazy.Regexp(`(?i) > (?:\d+[.)、]|step \d|第.步)[^>]*$`)

// contextOf returns the sections that a section cannot do without, and itself, in their order. That is all of
// a short article, or the subsections that it leads up to.
func contextOf(s Section, library []Section) []Section {
	var article, under []Section
	size := 0
	for _, other := range library {
		if other.Article == s.Article {
			article, size = append(article, other), size+len(other.Text)
		}
		if other.isUnder(s) && isLeadIn(s.Text) && len(under) < maxSubsections {
			under = append(under, other)
		}
	}
	if len(article) > 1 && size <= shortArticle {
		return article
	}
	return append([]Section{s}, under...)
}

// isLeadIn reports whether a section's text, if it has subsections, only leads up to them.
func isLeadIn(text string) bool {
	const short = 300 // bytes
	return len(text) < short || strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
}

// likelyOnes returns the first of some ranked candidates, and the next of its article that may be the answer instead.
func likelyOnes(ranked []Candidate) []Candidate {
	first := ranked[0]
	alike := slices.DeleteFunc(slices.Clone(ranked), func(c Candidate) bool { return c.Article != first.Article || c.Chance < likely*first.Chance })
	return alike[:min(len(alike), maxLikely)]
}

// Excerpt returns what a draft quotes for the first of some ranked candidates: its context and the other likely
// sections. The first leads with its subsections, unless they are steps. Otherwise they keep the article's order.
func Excerpt(ranked []Candidate) []Section {
	first := ranked[0]
	excerpt := slices.Clone(first.Context)
	for _, c := range likelyOnes(ranked) {
		if !slices.ContainsFunc(excerpt, c.Is) {
			excerpt = append(excerpt, c.Section)
		}
	}
	steps := slices.ContainsFunc(excerpt, func(s Section) bool { return step().MatchString(s.Topic) })
	leads := func(s Section) bool { return !steps && (first.Is(s) || s.isUnder(first.Section)) }
	slices.SortFunc(excerpt, func(a, b Section) int {
		return cmp.Or(lists.TrueFirst(leads(a), leads(b)), cmp.Compare(a.Number, b.Number))
	})
	return excerpt
}

func (s Section) isUnder(other Section) bool {
	return s.Source.Path == other.Source.Path && strings.HasPrefix(s.Topic, other.Topic+" > ")
}
