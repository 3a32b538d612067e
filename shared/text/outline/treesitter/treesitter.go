// Package treesitter outlines Python, JavaScript, TypeScript, TSX, Java, Kotlin,
// C#, Swift, Ruby, PHP, Rust, C, C++ and the scripts of Vue and Svelte components
// for package outline. It needs cgo, which is why it stands apart.
//
// A tree is copied out of C in one call, since a call for each node costs more than parsing.
package treesitter

import (
	"bytes"
	"time"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/c"
	"github.com/smacker/go-tree-sitter/cpp"
	"github.com/smacker/go-tree-sitter/csharp"
	"github.com/smacker/go-tree-sitter/java"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/kotlin"
	"github.com/smacker/go-tree-sitter/php"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/ruby"
	"github.com/smacker/go-tree-sitter/rust"
	"github.com/smacker/go-tree-sitter/swift"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"

	"github.com/tome/tome/shared/text/outline"
)

// The timeouts are far above what real files need, so that a card does not
// depend on how busy the machine was.
const (
	parseTimeout  = 30 * time.Second
	searchTimeout = 10 * time.Second
)

// New returns a grammar that is safe for concurrent use. A file that has a
// syntax error, nests declarations over 64 deep, declares over 10,000 symbols
// or takes over 30 seconds to parse gets a partial card.
func New() outline.Grammar { return newGrammar(parseTimeout) }

type language struct {
	syntax *sitter.Language
	read   func(*file)
}

type grammar struct {
	languages map[outline.Language]language
	timeout   time.Duration
}

func newGrammar(timeout time.Duration) *grammar {
	return &grammar{
		languages: map[outline.Language]language{
			outline.Python:     {python.GetLanguage(), readPython},
			outline.JavaScript: {javascript.GetLanguage(), readScript},
			outline.TypeScript: {typescript.GetLanguage(), readScript},
			outline.TSX:        {tsx.GetLanguage(), readScript},
			outline.Java:       {java.GetLanguage(), readJava},
			outline.Rust:       {rust.GetLanguage(), readRust},
			outline.C:          {c.GetLanguage(), readC},
			outline.CPP:        {cpp.GetLanguage(), readC},
			outline.CSharp:     {csharp.GetLanguage(), readCSharp},
			outline.Kotlin:     {kotlin.GetLanguage(), readKotlin},
			outline.PHP:        {php.GetLanguage(), readPHP},
			outline.Ruby:       {ruby.GetLanguage(), readRuby},
			outline.Swift:      {swift.GetLanguage(), readSwift},
		},
		timeout: timeout,
	}
}

func (g *grammar) Outline(lang outline.Language, text []byte) (outline.Card, bool) {
	if lang == outline.Vue || lang == outline.Svelte {
		return g.outlineComponent(lang, text), true
	}
	if _, ok := g.languages[lang]; !ok {
		return outline.Card{}, false
	}
	source := mask(lang, text)
	if lang == outline.C || lang == outline.CPP {
		var isCPP bool
		if source, isCPP = maskMacros(text); isCPP {
			lang = outline.CPP
		}
	}
	card := g.read(lang, text, source, g.languages[lang].read)
	if lang == outline.CSharp && card.Partial && bytes.Contains(text, []byte("#if")) {
		if plain := g.read(lang, text, firstBranches(source), readCSharp); !plain.Partial || len(plain.Symbols) >= len(card.Symbols) {
			card = plain
		}
	}
	return card, true
}

// read parses source, which is text or a copy with some bytes masked, and makes the card of text.
func (g *grammar) read(lang outline.Language, text, source []byte, read func(*file)) outline.Card {
	tree := parse(g.languages[lang].syntax, source, g.timeout)
	if tree == nil {
		return outline.Card{Brief: outline.Brief{Language: lang}, Partial: true}
	}
	f := newFile(lang, text, tree)
	f.source = source
	read(f)
	return f.finish()
}
