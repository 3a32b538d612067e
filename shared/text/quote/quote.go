// Package quote finds a text where it has been copied into another, and takes it out.
//
// A quote is the same words in the same order, whatever the letter case, spacing and
// punctuation. It never begins or ends inside a word. A few short words occur by
// chance, so they are a quote only as a whole clause: "Use Go" is not quoted in
// "Use Go modules".
package quote

import (
	"slices"
	"strings"

	"github.com/tome/tome/shared/text/lists"
)

// distinctBytes is the length of words, together, that do not occur by chance.
const distinctBytes = 14

// A Set is the texts to find. Once filled, it is safe for concurrent use.
type Set struct {
	mark           string
	sought, spared map[string][]pattern // by first word
}

type pattern struct {
	source   string
	words    []word
	anywhere bool // and not just as a whole clause
}

// NewSet returns an empty set, whose quotes are replaced by mark.
func NewSet(mark string) *Set {
	return &Set{mark: mark, sought: map[string][]pattern{}, spared: map[string][]pattern{}}
}

// Add has the set find a text.
func (s *Set) Add(text string) { add(s.sought, text, split(text), false) }

// AddSentences has the set find a text, and also each of its longer sentences alone.
func (s *Set) AddSentences(text string) {
	words := split(text)
	add(s.sought, text, words, false)
	for _, part := range sentences(text, words) {
		if len(part) < len(words) && size(part) >= distinctBytes {
			add(s.sought, text, part, false)
		}
	}
}

// AddName has the set find a name even inside a clause, unless it is one common word.
func (s *Set) AddName(name string) {
	words := split(name)
	add(s.sought, name, words, len(words) > 1 || len(words) == 1 && isRare(words[0].text))
}

// Spare has the set pass over what lies within a quote of another text.
func (s *Set) Spare(text string) { add(s.spared, text, split(text), true) }

func add(patterns map[string][]pattern, source string, words []word, anywhere bool) {
	if len(words) == 0 {
		return
	}
	first := words[0].text
	patterns[first] = append(patterns[first], pattern{source, words, anywhere || size(words) >= distinctBytes})
}

// Found returns those of the set's texts that text quotes.
func (s *Set) Found(text string) (sources []string) {
	for _, q := range s.find(text) {
		sources = lists.With(sources, q.source)
	}
	return sources
}

// Replace returns text with the mark in place of each quote.
func (s *Set) Replace(text string) string {
	var out strings.Builder
	done := 0
	for _, q := range s.find(text) {
		if q.start >= done {
			out.WriteString(text[done:q.start])
			out.WriteString(s.mark)
		}
		done = max(done, q.end)
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

// An occurrence is where a text is quoted, in bytes.
type occurrence struct {
	source     string
	start, end int
}

// find returns the quotes in order of their starts. They may overlap.
func (s *Set) find(text string) []occurrence {
	if len(s.sought) == 0 {
		return nil
	}
	words := split(text)
	spared := occurrences(s.spared, text, words)
	return slices.DeleteFunc(occurrences(s.sought, text, words), func(q occurrence) bool {
		return slices.ContainsFunc(spared, func(other occurrence) bool { return other.start <= q.start && q.end <= other.end })
	})
}

func occurrences(patterns map[string][]pattern, text string, words []word) (found []occurrence) {
	for i, first := range words {
		for _, p := range patterns[first.text] {
			if n := p.match(text, words, i); n > 0 {
				found = append(found, occurrence{p.source, first.start, words[i+n-1].end})
			}
		}
	}
	return found
}

// match returns how many words from the one at i quote the pattern, or 0. A quote may
// have been cut short with an ellipsis.
func (p pattern) match(text string, words []word, i int) int {
	rest, n := words[i:], 0
	for n < min(len(rest), len(p.words)) && rest[n].text == p.words[n].text {
		n++
	}
	if n == len(p.words) {
		if p.anywhere || endsClause(text, words, i-1) && endsClause(text, words, i+n-1) {
			return n
		}
		return 0
	}
	if n < len(rest) && strings.HasPrefix(p.words[n].text, rest[n].text) && strings.HasPrefix(text[rest[n].end:], "…") {
		n++
	}
	if strings.Contains(gapAfter(text, words, i+n-1), "…") && size(rest[:n]) >= 2*distinctBytes {
		return n
	}
	return 0
}
