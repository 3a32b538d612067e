// Package answer judges, with no hosted model, whether a section of a help article answers a ticket.
//
// [Sections] joins passages and makes their text plain. [Candidates] measures the signals of the likeliest,
// by words and with the local model by meaning, and [Weights.Judge] turns those into the chance that each is the
// answer. `make train-support` fits the weights and the threshold. [Excerpt] is what a draft quotes.
// cues.go, tried.go, blames.go and unwanted.go read what rules an answer out, however well it matches: an incident,
// a remedy that has failed, and what the customer does not want.
package answer

import (
	"path"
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
	// Article is the same for sections on one subject.
	Article string
}

// Sections joins the passages that continue each other. One that has no words is left out.
func Sections(passages []search.HelpPassage) (sections []Section) {
	for i, p := range passages {
		if i == 0 || !continues(p, passages[i-1]) || len(sections[len(sections)-1].Text)+len(p.Text) > maxSectionBytes {
			sections = append(sections, Section{HelpPassage: p})
			continue
		}
		s := &sections[len(sections)-1]
		s.Text, s.Rank, s.Nearness = doctext.Rejoin(s.Text, p.Text), better(s.Rank, p.Rank), better(s.Nearness, p.Nearness)
	}
	titles, isHeading := titlesOf(passages)
	for i := range sections {
		s := &sections[i]
		topic := strings.Split(s.Source.Heading, " > ")
		if !isHeading[s.Source.Path] || s.Source.Heading == "" {
			topic = slices.Insert(topic, 0, titles[s.Source.Path])
		}
		s.Topic = prose.Join(" > ", lists.Map(topic, func(name string) string { return doctext.PlainHeading(s.Source.Path, name) })...)
		s.Text = doctext.Plain(s.Source.Path, s.Text, titles)
	}
	sections = slices.DeleteFunc(sections, func(s Section) bool { return s.Text == "" })
	nameArticles(sections)
	return sections
}

// titlesOf returns each document's title, and whether that is one of its outermost headings.
// The first of several such headings is no title if text comes before it, and the file's name then stands in.
func titlesOf(passages []search.HelpPassage) (titles doctext.Titles, isHeading map[string]bool) {
	titles, isHeading = doctext.Titles{}, map[string]bool{}
	opensWithText := map[string]bool{}
	for _, p := range passages {
		name := p.Source.Path
		switch outermost, _, _ := strings.Cut(p.Source.Heading, " > "); {
		case titles[name] == "":
			titles[name], isHeading[name], opensWithText[name] = p.Title, outermost == p.Title, outermost == ""
		case outermost == titles[name]:
			isHeading[name] = true
		case isHeading[name] && opensWithText[name]:
			titles[name], isHeading[name] = strings.TrimSuffix(path.Base(name), path.Ext(name)), false
		}
	}
	return titles, isHeading
}

// Is reports whether two sections are the same.
func (s Section) Is(other Section) bool { return s.Source.ID == other.Source.ID }

// heading returns the last of a section's headings.
func (s Section) heading() string { return s.Topic[strings.LastIndex(s.Topic, " > ")+1:] }

// nameArticles tells each section its article. A document that is much of the library may be a handbook
// on many subjects, and so has an article under each heading below its title.
func nameArticles(sections []Section) {
	name := func(s Section, depth int) string {
		headings := strings.Split(s.Topic, " > ")
		return s.Source.Path + "\n" + strings.Join(headings[:min(len(headings), depth)], " > ")
	}
	size := map[string]int{}
	for _, s := range sections {
		size[name(s, 1)]++
	}
	for i, s := range sections {
		if sections[i].Article = name(s, 1); 5*size[name(s, 1)] > len(sections) {
			sections[i].Article = name(s, 2)
		}
	}
}

// continues reports whether a passage is the rest of the one before. A long text with no headings has many subjects.
func continues(p, before search.HelpPassage) bool {
	const few = 3 // passages
	return p.Source.Path == before.Source.Path && p.Number == before.Number+1 && p.Source.Heading == before.Source.Heading &&
		p.Source.Page == before.Source.Page && (p.Source.Heading != "" || p.Number <= few)
}

// better returns the better of two places, where 0 is none.
func better(a, b int) int {
	if a == 0 || b == 0 {
		return max(a, b)
	}
	return min(a, b)
}
