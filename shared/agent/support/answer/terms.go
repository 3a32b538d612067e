package answer

import (
	"strings"
	"sync"

	"github.com/tome/tome/shared/text/doctext"
	"github.com/tome/tome/shared/text/index"
)

// stopTerms are in any ticket, and say nothing of its topic.
var stopTerms = sync.OnceValue(func() []string {
	return index.Terms("hi hello hey dear please thanks thank regards help need want get got still also just would could can you your our my me we us know let")
})

// Terms are the words of a text that carry its meaning.
type Terms map[string]bool

// TermsOf returns the terms of a text. A word with a hyphen also gives itself without one.
func TermsOf(text string) Terms {
	t := Terms{}
	for _, term := range index.QueryTerms(doctext.WithJoined(text)) {
		t[term] = true
	}
	for _, term := range stopTerms() {
		delete(t, term)
	}
	return t
}

// termsOrNone is [TermsOf], except that a text whose words all say nothing has no terms.
func termsOrNone(text string) Terms { return TermsOf("help " + text) }

// Without removes the terms of some words, and returns t.
func (t Terms) Without(words ...string) Terms {
	for _, term := range index.Terms(strings.Join(words, " ")) {
		delete(t, term)
	}
	return t
}

// Shared counts the terms that both have.
func (t Terms) Shared(other Terms) (n int) {
	for term := range t {
		if other[term] {
			n++
		}
	}
	return n
}
