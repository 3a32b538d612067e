package doctext

import (
	"bytes"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/tome/tome/shared/text/lazy"
	"github.com/tome/tome/shared/text/yamltext"
)

// maxParsedLines bounds the parser's memory. Later lines are kept, under the last heading.
const maxParsedLines = 500_000

var (
	frontMatter = lazy.Regexp(`(?s)\A\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|\z)`)
	inlineLink  = lazy.Regexp(`!?\[([^\]]*)\]\([^)]*\)`)
)

func isMarkdown(name string) bool {
	return slices.Contains([]string{".md", ".markdown", ".mdx"}, strings.ToLower(path.Ext(name)))
}

// readMarkdown opens a section at each heading, and keeps the rest as it is written.
func (o *outline) readMarkdown(source []byte) {
	var base *url.URL
	if m := frontMatter().FindSubmatch(source[:min(len(source), yamltext.MaxBytes)]); m != nil {
		var front struct {
			Title                     string
			URL, Canonical, Permalink any // its address, if one of them is that
		}
		if yamltext.Unmarshal(m[1], &front) == nil {
			base = ownAddress(fmt.Sprint(front.URL), fmt.Sprint(front.Canonical), fmt.Sprint(front.Permalink))
			o.Title, source = front.Title, source[len(m[0]):]
		}
	}
	source = withTargets(base, source)
	taken := 0
	for block := parseBlocks(source).FirstChild(); block != nil && !o.full(); block = block.NextSibling() {
		h, ok := block.(*ast.Heading)
		if !ok || h.Lines().Len() != 1 { // several lines above a rule are seldom meant as a heading
			continue
		}
		name := h.Lines().At(0)
		start, end := bytes.LastIndexByte(source[:name.Start], '\n')+1, lineEnd(source, name.Start)
		if !bytes.ContainsRune(source[start:name.Start], '#') { // it is underlined
			end = lineEnd(source, end)
		}
		o.body.Write(source[taken:start])
		o.openMarkdown(h.Level, string(name.Value(source)))
		taken = end
	}
	o.body.Write(source[taken:])
}

// lineEnd returns the offset after the line that holds source[i].
func lineEnd(source []byte, i int) int {
	line, _, _ := bytes.Cut(source[i:], []byte("\n"))
	return min(i+len(line)+1, len(source))
}

// parseBlocks finds the headings, paragraphs and code of the first maxParsedLines lines. Lists
// and quotes count as paragraphs, since the time to parse them grows faster than their nesting.
func parseBlocks(source []byte) ast.Node {
	end := 0
	for n := 0; n < maxParsedLines && end < len(source); n++ {
		end = lineEnd(source, end)
	}
	return parser.NewParser(parser.WithBlockParsers(
		util.Prioritized(parser.NewSetextHeadingParser(), 1), util.Prioritized(parser.NewCodeBlockParser(), 2),
		util.Prioritized(parser.NewATXHeadingParser(), 3), util.Prioritized(parser.NewFencedCodeBlockParser(), 4),
		util.Prioritized(parser.NewParagraphParser(), 5),
	)).Parse(text.NewReader(source[:end]))
}

func (o *outline) openMarkdown(level int, name string) {
	name = strings.NewReplacer("`", "", "**", "").Replace(inlineLink().ReplaceAllString(name, "$1"))
	if level == 1 && o.Title == "" {
		o.Title = name
	}
	o.open(level, name)
}
