// Package answer judges, with no hosted model, whether a section of a help article answers a ticket.
//
// [Sections] joins passages and makes their text plain. [Candidates] measures the signals of the likeliest,
// by words and with the local model by meaning, and [Weights.Judge] turns those into the chance that each is the
// answer. `make train-support` fits the weights and the threshold. cues.go reads what rules an answer out,
// however well it matches: an incident, a remedy that has failed, and what the customer does not want.
package answer

import (
	"slices"
	"strings"

	"github.com/tome/tome/shared/ask/search"
	"github.com/tome/tome/shared/text/doctext"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/prose"
)

// maxSectionBytes bounds what is joined. A longer section is in several parts.
const maxSectionBytes = 4500

// A Section is the passages under one heading, as the first of them with the plain text of all.
type Section struct {
	search.HelpPassage
	// Topic is its headings, after its document's title unless that is a heading too.
	Topic string
}

// Sections joins the passages that continue each other. One that has no words is left out.
func Sections(passages []search.HelpPassage) (sections []Section) {
	titled := map[string]bool{} // by document, whether its title is one of its outermost headings
	for i, p := range passages {
		outermost, _, _ := strings.Cut(p.Source.Heading, " > ")
		titled[p.Source.Path] = titled[p.Source.Path] || outermost == p.Title
		if i == 0 || !continues(p, passages[i-1]) || len(sections[len(sections)-1].Text)+len(p.Text) > maxSectionBytes {
			sections = append(sections, Section{HelpPassage: p})
			continue
		}
		s := &sections[len(sections)-1]
		s.Text, s.Rank, s.Nearness = doctext.Rejoin(s.Text, p.Text), better(s.Rank, p.Rank), better(s.Nearness, p.Nearness)
	}
	for i := range sections {
		s := &sections[i]
		topic := strings.Split(s.Source.Heading, " > ")
		if !titled[s.Source.Path] || s.Source.Heading == "" {
			topic = slices.Insert(topic, 0, s.Title)
		}
		s.Topic = prose.Join(" > ", lists.Map(topic, func(name string) string { return doctext.PlainHeading(s.Source.Path, name) })...)
		s.Text = doctext.Plain(s.Source.Path, s.Text)
	}
	return slices.DeleteFunc(sections, func(s Section) bool { return s.Text == "" })
}

// continues reports whether a passage is the rest of the one before. A long text with no headings has many subjects.
func continues(p, before search.HelpPassage) bool {
	const shortArticle = 3 // passages
	return p.Source.Path == before.Source.Path && p.Number == before.Number+1 && p.Source.Heading == before.Source.Heading &&
		p.Source.Page == before.Source.Page && (p.Source.Heading != "" || p.Number <= shortArticle)
}

// better returns the better of two places, where 0 is none.
func better(a, b int) int {
	if a == 0 || b == 0 {
		return max(a, b)
	}
	return min(a, b)
}
