package quote

import (
	"sort"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/tome/tome/shared/text/lazy"
)

// A word is in lower case, and stands at [start, end) of its text.
type word struct {
	text       string
	start, end int
}

// unspaced is the scripts that put no space between words. Each character is taken for one.
const unspaced = `\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}`

// wordPattern also matches the escape of a line end or a tab, since a text may be JSON.
// "3.5", "C++" and "C#" are each one word, and so is a symbol such as an emoji.
var wordPattern = lazy.Regexp(`\\[nrt]|[` + unspaced + `\p{So}]\pM*|(?:\d[.,]\d|[^` + unspaced + `\pP\pS\pZ\pC])+(?:\+\+|#)?`)

var sentencePattern = lazy.Regexp(`(?s)\S.*?(?:[.!?]+(?:\s|$)|[。！？\n]|$)`)

func split(text string) (words []word) {
	for _, at := range wordPattern().FindAllStringIndex(text, -1) {
		if text[at[0]] != '\\' {
			words = append(words, word{norm.NFC.String(strings.ToLower(text[at[0]:at[1]])), at[0], at[1]})
		}
	}
	return words
}

// sentences returns a text's words by the sentence that they are in.
func sentences(text string, words []word) (parts [][]word) {
	for _, at := range sentencePattern().FindAllStringIndex(text, -1) {
		n := sort.Search(len(words), func(i int) bool { return words[i].start >= at[1] })
		parts, words = append(parts, words[:n]), words[n:]
	}
	return parts
}

func size(words []word) (bytes int) {
	for _, w := range words {
		bytes += len(w.text)
	}
	return bytes
}

func gapAfter(text string, words []word, i int) string {
	if i+1 == len(words) {
		return text[words[i].end:]
	}
	return text[words[i].end:words[i+1].start]
}

// endsClause reports whether a clause ends after the word at i, which is -1 for the
// start of the text. A lone ASCII mark joins words, as in "go.mod".
func endsClause(text string, words []word, i int) bool {
	if i < 0 || i+1 == len(words) {
		return true
	}
	gap := gapAfter(text, words, i)
	return strings.Contains(gap, "\n") || len(gap) > 1 && strings.ContainsFunc(gap, func(r rune) bool {
		return unicode.IsPunct(r) && !strings.ContainsRune("*_&", r)
	})
}
