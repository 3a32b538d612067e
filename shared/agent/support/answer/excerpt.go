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
	// One that comes before the first would open the draft, and so needs this part.
	likelyOpener = 0.5
)

// step matches a topic that is or is under a numbered heading, other than a question. It has the headings above that one.
var step = lazy.Regexp(`(?i)^(.*?) > (?:\d+[.)、]|step \d|第.步)[^>?？]*(?:$|>)`)

// Procedure returns what the steps of one procedure have in common, or "" if a topic is no step's.
func Procedure(topic string) string {
	if m := step().FindStringSubmatch(topic); m != nil {
		return m[1]
	}
	return ""
}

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

// Excerpt returns what a draft quotes for the first of some ranked candidates, in the article's order: its context,
// the other likely sections, and from the library the other steps of any that is a step.
func Excerpt(ranked []Candidate, library []Section) []Section {
	first := ranked[0]
	excerpt := slices.Clone(first.Context)
	for _, c := range likelyOnes(ranked) {
		if c.Number > first.Number || c.Chance >= likelyOpener*first.Chance {
			excerpt = append(excerpt, c.Section)
		}
	}
	procedures := lists.Map(excerpt, func(s Section) string { return Procedure(s.Topic) })
	for _, s := range library {
		if s.Source.Path == first.Source.Path && Procedure(s.Topic) != "" && slices.Contains(procedures, Procedure(s.Topic)) {
			excerpt = append(excerpt, s)
		}
	}
	slices.SortFunc(excerpt, func(a, b Section) int { return cmp.Compare(a.Number, b.Number) })
	return slices.CompactFunc(excerpt, Section.Is)
}

func (s Section) isUnder(other Section) bool {
	return s.Source.Path == other.Source.Path && strings.HasPrefix(s.Topic, other.Topic+" > ")
}
