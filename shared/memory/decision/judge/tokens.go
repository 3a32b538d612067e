package judge

import (
	"hash/crc32"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/tome/tome/shared/text/index"
)

// maxTokens is how much of a text the networks read.
const maxTokens = 96

// A shape is what a token looks like.
type shape byte

const (
	plain      shape = iota // a word
	identifier              // a path, a flag, a name with digits or in camel case
	number                  // with its unit, if it has one
	mark                    // of punctuation
)

// A token is a word, a quantity or a mark.
type token struct {
	word
	shape      shape
	low        string
	stem       string // what it has in common with its other forms
	start, end int
	quantity   quantity // of a number
}

// tokenize cuts text into tokens. Chinese is cut into the longest words that the
// table has.
func (t *Words) tokenize(text string) []token {
	tokens := make([]token, 0, min(maxTokens, len(text)/4))
	for at := 0; at < len(text) && len(tokens) < maxTokens; {
		r, size := utf8.DecodeRuneInString(text[at:])
		next := token{start: at, shape: mark}
		if q, n := readQuantity(text[at:]); n > 0 {
			next.shape, next.quantity, size = number, q, n
		} else if unspaced(r) {
			next.shape, size = plain, t.longest(text[at:])
		} else if n := wordLength(text[at:]); n > 0 {
			next.shape, size = shapeOf(text[at:at+n]), n
		}
		at += size
		if unicode.IsSpace(r) || strings.ContainsRune("`*\"“”", r) {
			continue
		}
		next.end, next.low = at, strings.ToLower(withoutApostrophes(text[next.start:at]))
		next.word, next.stem = t.find(next.low), next.low
		switch {
		case next.shape == number:
			next.stem = next.quantity.String()
		case next.shape == plain && r < utf8.RuneSelf && len(next.low) > 3:
			next.stem = stemOf(next.low)
		}
		tokens = append(tokens, next)
	}
	return tokens
}

// recentStems has the last word that was stemmed of each hash. Stemming is most of the cost of reading a text.
var recentStems [1 << 12]atomic.Pointer[struct{ word, stem string }]

func stemOf(low string) string {
	slot := &recentStems[crc32.ChecksumIEEE([]byte(low))%uint32(len(recentStems))]
	if known := slot.Load(); known != nil && known.word == low {
		return known.stem
	}
	low = strings.Clone(low) // so that its text is not kept
	stem := append(index.Terms(low), low)[0]
	slot.Store(&struct{ word, stem string }{low, stem})
	return stem
}

// withoutApostrophes drops them all, as people leave them out.
func withoutApostrophes(word string) string {
	return strings.ReplaceAll(strings.ReplaceAll(word, "'", ""), "’", "")
}

// wordLength returns the length of the word or identifier that text begins with.
// Two plain words that a hyphen joins stay two.
func wordLength(text string) (n int) {
	for i, r := range text {
		switch {
		case isAlnum(r) && !unspaced(r) || r == '_' || n > 0 && n == i && (r == '+' || r == '#'):
			n = i + utf8.RuneLen(r)
		case n == 0 && i < 2 && strings.ContainsRune("@./-#~$", r):
		case n > 0 && i <= n+2 && strings.ContainsRune("./:@='’", r), n > 0 && r == '-' && hyphenJoins(text, i):
		default:
			return n
		}
	}
	return n
}

// hyphenJoins reports whether the hyphen at i is part of an identifier, as in
// us-west-2, and does not join plain words.
func hyphenJoins(text string, i int) bool {
	end := strings.IndexFunc(text[i:], func(r rune) bool { return unicode.IsSpace(r) || r >= utf8.RuneSelf })
	if end < 0 {
		end = len(text) - i
	}
	return strings.ContainsAny(strings.TrimRight(text[:i+min(end, 64)], "."), "0123456789./@_")
}

func shapeOf(word string) shape {
	if strings.ContainsAny(word, "0123456789_./:@=#$-") {
		return identifier
	}
	rest := word[utf8.RuneLen(firstRune(word)):]
	if strings.ContainsFunc(rest, unicode.IsUpper) && strings.ContainsFunc(strings.TrimSuffix(rest, "s"), unicode.IsLower) {
		return identifier
	}
	return plain
}

// content reports whether a token can tell one subject or value from another.
func (t token) content() bool {
	return t.shape != mark && (t.shape != plain || t.rarity >= commonRarity)
}

// outline returns a common word as it is, and for any other token its sort. A
// sentence's outline shows what it does, whatever it is about.
func (t token) outline() string {
	switch {
	case t.shape == number:
		return "#"
	case t.shape == identifier:
		return "ID"
	case t.shape == plain && t.rarity >= rareRarity:
		return "W"
	}
	return t.low
}
