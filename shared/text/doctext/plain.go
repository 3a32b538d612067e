package doctext

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	table "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/tome/tome/shared/text/lazy"
	"github.com/tome/tome/shared/text/prose"
)

// maxPlainBytes bounds what is parsed at once, since the time grows faster than the nesting.
const maxPlainBytes = 16 << 10

var (
	// A reference is left as text if it has no definition.
	reference = lazy.Regexp(`\[([^\]\n]+)\]\[[^\]\n]*\]|\[\^[^\]\n]+\]:?`)
	gap       = lazy.Regexp(`(\S)  +`)
	// fence is a line that opens or closes a block of code. It has a group if nothing follows it, as after a close.
	fence = lazy.Regexp("(?m)^[ \t]*```+([ \t]*(?:\n\n|\n?\\z))?")
)

// Plain returns text from a document as a person would write it in a message. Markdown loses its
// marks, images, HTML and template tags, and keeps its steps, its commands and its links.
// Text from any other kind of file is plain already.
func Plain(name, source string, titles Titles) string {
	if !isMarkdown(name) {
		return source
	}
	p := plainWriter{name: name, titles: titles, source: []byte(withoutExtensions(strings.ToValidUTF8(source[:min(len(source), maxPlainBytes)], "")))}
	parser := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser()
	return p.blocks(parser.Parse(text.NewReader(p.source)), "\n\n")
}

// PlainChunk is [Plain] for a chunk on its own, which may begin inside a block of code.
func PlainChunk(name, chunk string) string {
	if m := fence().FindStringSubmatchIndex(chunk); isMarkdown(name) && m != nil && m[2] >= 0 {
		chunk = "```\n" + chunk[:m[0]] + strings.TrimLeft(chunk[m[0]:], " \t")
	}
	return Plain(name, chunk, nil)
}

// PlainHeading is [Plain] for a title or a heading, which may start like a step.
func PlainHeading(name, heading string) string {
	if !isMarkdown(name) {
		return heading
	}
	return Plain(name, "# "+heading, nil)
}

type plainWriter struct {
	name   string
	titles Titles
	source []byte
}

func (p plainWriter) blocks(parent ast.Node, separator string) string {
	var parts []string
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		parts = append(parts, p.block(n))
	}
	return prose.Join(separator, parts...)
}

func (p plainWriter) block(n ast.Node) string {
	switch n := n.(type) {
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		return indent(strings.Trim(string(n.Lines().Value(p.source)), "\n"), "    ", "    ")
	case *ast.HTMLBlock: // what is left of these is a placeholder, such as <name>
		return strings.TrimSpace(string(n.Lines().Value(p.source)))
	case *ast.Blockquote:
		return p.blocks(n, "\n\n")
	case *ast.List:
		return p.list(n)
	case *table.Table:
		return p.table(n)
	}
	return p.line(n)
}

func (p plainWriter) list(l *ast.List) string {
	var items []string
	for item := l.FirstChild(); item != nil; item = item.NextSibling() {
		mark := "- "
		if l.IsOrdered() {
			mark = fmt.Sprintf("%d. ", l.Start+len(items))
		}
		if body := p.blocks(item, "\n"); body != "" {
			items = append(items, indent(body, mark, strings.Repeat(" ", len(mark))))
		}
	}
	return strings.Join(items, "\n")
}

// table writes each row as an item, with each later cell after its column's name.
func (p plainWriter) table(t *table.Table) string {
	var rows []string
	for row := t.FirstChild().NextSibling(); row != nil; row = row.NextSibling() {
		var cells []string
		for cell, name := row.FirstChild(), t.FirstChild().FirstChild(); cell != nil && name != nil; cell, name = cell.NextSibling(), name.NextSibling() {
			if value := prose.OneLine(p.line(cell)); value != "" && len(cells) > 0 && row.ChildCount() > 2 {
				cells = append(cells, prose.Join(": ", p.line(name), value))
			} else if value != "" {
				cells = append(cells, value)
			}
		}
		if len(cells) > 0 {
			rows = append(rows, "- "+prose.Join(" — ", cells[0], strings.Join(cells[1:], "; ")))
		}
	}
	return strings.Join(rows, "\n")
}

// line writes what is inside a paragraph, a heading or a cell.
func (p plainWriter) line(parent ast.Node) string {
	var out strings.Builder
	var words []byte // since the last node that is not text
	flush := func() {
		plain := html.UnescapeString(string(util.UnescapePunctuations(bytes.ReplaceAll(words, []byte("**"), nil))))
		out.WriteString(reference().ReplaceAllString(plain, "$1"))
		words = nil
	}
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		if t, ok := n.(*ast.Text); !ok {
			flush()
			out.WriteString(p.inline(n))
		} else if words = append(words, t.Value(p.source)...); t.SoftLineBreak() || t.HardLineBreak() {
			words = append(words, '\n')
		}
	}
	flush()
	if parent.Type() == ast.TypeInline {
		return out.String()
	}
	return strings.TrimSpace(gap().ReplaceAllString(strings.ReplaceAll(out.String(), lineBreak, "\n"), "$1 "))
}

func (p plainWriter) inline(n ast.Node) string {
	switch n := n.(type) {
	case *ast.Image:
		return ""
	case *ast.RawHTML:
		return string(n.Segments.Value(p.source))
	case *ast.AutoLink:
		return string(n.Label(p.source))
	case *ast.Link:
		return p.titles.withAddress(p.name, p.line(n), string(util.UnescapePunctuations(n.Destination)))
	case *ast.CodeSpan:
		var code []byte
		for t, ok := n.FirstChild().(*ast.Text); ok; t, ok = t.NextSibling().(*ast.Text) {
			code = append(code, t.Value(p.source)...)
		}
		return string(code)
	}
	return p.line(n)
}

func indent(text, first, rest string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) != "" {
			out.WriteString(cmp.Or(first, rest))
		}
		out.WriteString(line)
		first = ""
	}
	return out.String()
}

// Rejoin returns two chunks of one section as one text. A table or a block of code that was cut goes on with no empty line.
func Rejoin(first, second string) string {
	next, _, _ := strings.Cut(second, "\n")
	if strings.Count(first, "```")%2 == 1 || strings.Contains(next, "|") && strings.Contains(first[strings.LastIndex(first, "\n")+1:], "|") {
		return first + "\n" + second
	}
	return first + "\n\n" + second
}
