package locate

import (
	"slices"
	"strings"

	"github.com/tome/tome/shared/text/index"
	"github.com/tome/tome/shared/text/outline"
	"github.com/tome/tome/shared/text/question"
	"github.com/tome/tome/shared/text/report"
)

const (
	// maxTerms bounds the distinct terms of a goal. One of 16 KiB seldom has half as many.
	maxTerms = 1024
	// How much a term counts in a goal's title, and in what was pasted, beside one in its prose.
	titleWeight  = 2
	pastedWeight = 0.5
	// halfLong is how many terms beyond its title make a goal half way to a long one.
	halfLong = 12
)

// A Goal is a query, a question or a whole report, ready to be ranked against.
type Goal struct {
	report.Report
	Wanted []outline.Role // the kinds of file that it asks for
	Form   question.Form

	terms  []string
	number map[string]int // of each term

	// By term:
	weights []float32 // how much it counts
	inTitle []bool
	spelled []bool // it is a whole identifier

	scope    []string // the terms of the title's prefix
	messages [][]int  // the terms of each
	long     float64  // from 0, for a title alone, towards 1
}

// NewGoal reads a text. Its first terms are those of [index.QueryTerms], in the same order.
func NewGoal(text string) *Goal {
	terms := index.QueryTerms(text)
	g := &Goal{Report: report.Read(text), terms: terms[:min(len(terms), maxTerms)]}
	g.number, g.spelled = make(map[string]int, len(g.terms)), make([]bool, len(g.terms))
	for t, term := range g.terms {
		g.number[term] = t
	}
	for _, t := range g.among(index.Identifiers(text)) {
		g.spelled[t] = true
	}
	g.weigh()
	g.scope = index.QueryTerms(g.Scope())
	for _, m := range g.Messages {
		if terms := g.among(index.QueryTerms(m)); len(terms) >= 3 {
			g.messages = append(g.messages, terms)
		}
	}
	return g
}

// weigh weighs the terms by the parts that they are in, and sets how long the goal is.
func (g *Goal) weigh() {
	title, prose, pasted := g.count(g.Title), g.count(g.Prose), g.count(g.Pasted)
	g.weights, g.inTitle = make([]float32, len(g.terms)), make([]bool, len(g.terms))
	beyond := 0.0
	for t, term := range g.terms {
		if strings.Trim(term, "0123456789") != "" { // a number there is a version, a line or a time
			g.weights[t] = prose[t] + pastedWeight*pasted[t]
		}
		if g.inTitle[t] = title[t] > 0; g.inTitle[t] {
			g.weights[t] += titleWeight
		} else if g.weights[t] > 0 {
			beyond++
		}
	}
	g.long = beyond / (beyond + halfLong)
}

// Mix says what kind of goal it is.
func (g *Goal) Mix() Mix {
	if g.Form == question.States {
		return Mix{1 - g.long, 0, g.long}
	}
	return Mix{0, 1 - g.long, g.long}
}

// IsQuestion reports whether it is mostly a question of one line.
func (g *Goal) IsQuestion() bool { return g.Mix()[1] > 0.5 }

// among returns the numbers of those terms that the goal has.
func (g *Goal) among(terms []string) (numbers []int) {
	for _, term := range terms {
		if t, ok := g.number[term]; ok {
			numbers = append(numbers, t)
		}
	}
	return numbers
}

// count returns how much each term counts in a part: 1 if it is there once, and towards 3 if often.
func (g *Goal) count(part string) []float32 {
	counts := make([]float32, len(g.terms))
	for _, t := range g.among(index.Terms(part)) {
		counts[t]++
	}
	for t, n := range counts {
		counts[t] = 3 * n / (n + 2)
	}
	return counts
}

// Prior says how likely a file of a role is to be what the goal is after. A long report is about
// the source, though tests and changelogs repeat more of its words.
func (g *Goal) Prior(role outline.Role) float64 {
	if slices.Contains(g.Wanted, role) {
		return 1.5
	}
	prior := [...]float64{
		outline.Source: 1, outline.Test: 0.6, outline.Doc: 0.7, outline.Config: 0.7,
		outline.Example: 0.6, outline.Data: 0.4, outline.Generated: 0.3, outline.Vendored: 0.25, outline.Wiki: 0, outline.Memory: 0,
	}[role]
	return prior * (1 - g.long*(1-prior))
}
