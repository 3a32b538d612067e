package treesitter

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tome/tome/shared/text/outline"
)

const (
	maxDepth   = 64
	maxSymbols = 10_000
	maxNames   = 64    // of one declaration, each of which hashes all of it
	maxHead    = 2_000 // bytes read for a signature, far more than it keeps
)

// A file is one parsed text and the card that is being made of it.
type file struct {
	text       []byte
	source     []byte // what was parsed: text, with some bytes masked
	root       node
	lineStarts []int
	deadline   time.Time
	card       outline.Card

	symbols  []symbol
	imported map[string]bool
	votes    []vote
	firstDoc int // where the comment of the first documented symbol begins
}

type symbol struct {
	outline.Symbol
	forward bool // it only announces a definition that may follow
}

func newFile(lang outline.Language, text []byte, tree *flatTree) *file {
	f := &file{text: text, root: tree.node(0), lineStarts: []int{0}, imported: map[string]bool{}, firstDoc: len(text)}
	f.deadline = time.Now().Add(searchTimeout)
	f.card.Language = lang
	f.card.Partial = f.root.hasError()
	for i, b := range text {
		if b == '\n' {
			f.lineStarts = append(f.lineStarts, i+1)
		}
	}
	return f
}

// A scope is what a declaration inherits from those around it.
type scope struct {
	parent string
	member bool // the parent is a type, so functions are methods
	public bool // the default visibility; each language gives it its meaning
	depth  int
}

// inside returns the scope of the members of a type.
func (s scope) inside(parent string, public bool) scope {
	return scope{parent: parent, member: true, public: public, depth: s.depth}
}

func (s scope) function() outline.Kind {
	if s.member {
		return outline.Method
	}
	return outline.Function
}

func (s scope) value(constant bool) outline.Kind {
	switch {
	case constant:
		return outline.Constant
	case s.member:
		return outline.Field
	}
	return outline.Variable
}

// A decl is a node that may declare something, with its surroundings.
type decl struct {
	node
	scope
	from, to int     // its whole text, with decorators and wrappers such as "export"
	head     int     // where its signature begins
	doc      comment // the comment that belongs to it, if any
}

// unwrap moves on to the declaration that d wraps and keeps d's extent.
func (d decl) unwrap(inner node) decl {
	d.node = inner
	return d
}

// part narrows d to one of the several names that it declares.
func (d decl) part(n node) decl {
	d.from, d.head, d.to = n.start, n.start, n.end
	return d
}

// walk visits the children of n, each with the comment and the attributes that precede it. It looks inside
// error nodes, which often hold valid declarations.
func (f *file) walk(n node, s scope, visit func(decl)) {
	if s.depth++; s.depth > maxDepth {
		f.card.Partial = true
		return
	}
	var doc comment
	from := -1
	for c := range n.children() {
		if c.isComment() {
			if from < 0 || f.isDocComment(c.start) {
				doc = f.extend(doc, c)
			}
			continue
		}
		if from < 0 {
			from = c.start
		}
		switch c.kind {
		case "attribute_item", "decorator":
			continue
		case "ERROR":
			f.walk(c, s, visit)
		default:
			if !f.documents(doc, from) {
				doc = comment{}
			}
			visit(decl{node: c, scope: s, from: from, to: c.end, head: c.start, doc: doc})
		}
		doc, from = comment{}, -1
	}
}

// add records a symbol whose signature stops at body, or at its end when there
// is none. The result may be amended until the next call.
func (f *file) add(d decl, kind outline.Kind, name string, body node, exported bool) *symbol {
	if name == "" {
		return &symbol{}
	}
	if len(f.symbols) == maxSymbols {
		f.card.Partial = true
		return &symbol{}
	}
	whole := bytes.TrimRight(f.text[d.from:d.to], " \t\r\n")
	headEnd := d.to
	if body.exists() {
		headEnd = body.start
	}
	s := outline.Symbol{
		Name:      name,
		Kind:      kind,
		Parent:    d.parent,
		Line:      f.line(d.head),
		EndLine:   f.line(max(d.head, d.from+len(whole)-1)),
		Signature: f.signature(d.head, headEnd),
		Exported:  exported,
		Hash:      outline.HashSymbol(whole),
	}
	if d.doc.exists() {
		s.Doc = outline.Sentence(f.prose(d.doc))
		f.firstDoc = min(f.firstDoc, d.doc.start)
	}
	f.symbols = append(f.symbols, symbol{Symbol: s})
	return &f.symbols[len(f.symbols)-1]
}

// capNames keeps the first maxNames names of one declaration, and marks the card partial if there are
// more.
func (f *file) capNames(names []node) []node {
	f.card.Partial = f.card.Partial || len(names) > maxNames
	return names[:min(len(names), maxNames)]
}

// ifLong returns value if it is too long to be shown in a signature, or else the zero node.
func (f *file) ifLong(value node) node {
	if value.end-value.start > 80 || bytes.IndexByte(f.text[value.start:value.end], '\n') >= 0 {
		return value
	}
	return node{}
}

// signature returns the text between two offsets on one line, without comments.
func (f *file) signature(start, end int) string {
	var sig []byte
	for i := start; i < min(end, start+maxHead); i++ {
		if b := f.text[i]; b == '#' || b == '/' {
			if n := f.covering(i, i+1); n.isComment() {
				i = max(i, n.end-1)
				sig = append(sig, ' ')
				continue
			}
		}
		if !f.startsWith(i, "\\\n") {
			sig = append(sig, f.text[i])
		}
	}
	return outline.Signature(bytes.TrimRight(bytes.ToValidUTF8(sig, nil), " \t\r\n:;=\\"))
}

func (f *file) addImport(path string, at node) {
	if path == "" || f.imported[path] {
		return
	}
	f.imported[path] = true
	f.card.Imports = append(f.card.Imports, path)
	if topic, rule := library(f.card.Language, path); rule != "" {
		f.vote(topic, rule, at.start)
	}
}

func (f *file) finish() outline.Card {
	type key struct{ parent, name string }
	defined := map[key]*symbol{}
	for i := range f.symbols {
		if s := &f.symbols[i]; !s.forward {
			defined[key{s.Parent, s.Name}] = s
		}
	}
	for _, s := range f.symbols {
		if def := defined[key{s.Parent, s.Name}]; s.forward && def != nil {
			def.Doc = cmp.Or(def.Doc, s.Doc)
		}
	}
	hidden := map[string]bool{} // members of what is not exported are not either
	for _, s := range f.symbols {
		if s.forward && defined[key{s.Parent, s.Name}] != nil {
			continue
		}
		s.Exported = s.Exported && !hidden[s.Parent]
		if s.Kind != outline.Method && s.Kind != outline.Field && s.Kind != outline.Module {
			hidden[s.Name] = !s.Exported
		}
		f.card.Symbols = append(f.card.Symbols, s.Symbol)
	}
	slices.SortStableFunc(f.card.Symbols, func(a, b outline.Symbol) int { return a.Line - b.Line })
	f.card.Usage = f.usage()
	f.voteOnNames()
	f.card.Conventions = elect(f.votes)
	return f.card
}

// isUpper reports whether a name is written as constants and macros are.
func isUpper(name string) bool {
	return name == strings.ToUpper(name) && name != strings.ToLower(name)
}
