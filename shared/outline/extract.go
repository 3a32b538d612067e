// Package outline turns the text of one file into a [Card]: what the file is
// for, what it declares and imports, and the habits it shows.
//
// [Detect] names a file's language and [Extract] makes its card. Go, Markdown
// and reStructuredText are read here; other languages need a [Grammar], which
// is passed in so that this package builds without cgo. A card never depends on
// the path, so what the path says is asked separately, of [Classify].
package outline

import "bytes"

// A Grammar outlines languages that this package does not parse itself. It must
// be safe for concurrent use.
type Grammar interface {
	// Outline fills in Package, Purpose, About, Imports, Symbols, Main, Partial
	// and the conventions particular to the language. It reports false if it
	// lacks the language.
	Outline(lang Language, text []byte) (Card, bool)
}

// Extract makes the card of a text, which must be UTF-8 with "\n" line ends.
func Extract(lang Language, text []byte, g Grammar) Card {
	var card Card
	if g != nil {
		card, _ = g.Outline(lang, text)
	}
	card.Language, card.Lines = lang, bytes.Count(text, []byte("\n"))
	return card
}
