package wikipage

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// The parser's time grows faster than its input on deep nesting and on unclosed
// markup, so a page is read only as far as it keeps within these.
const (
	MaxBytes   = 1 << 20
	maxLine    = 16 << 10
	maxNesting = 100
)

// A Passage is a paragraph or a list item, with no markup but backticks.
type Passage struct {
	Heading string `json:"heading,omitempty"`
	Line    int    `json:"line"`
	Text    string `json:"text"`
}

// A Link is where a page points.
type Link struct {
	Target string
	ByName bool // written as [[name]]
}

// Content is what a page says, and what it links to. Code blocks are neither.
type Content struct {
	Headings []string
	Passages []Passage
	Links    []Link
}

var linkByName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\[\[([^\[\]|\n]+?)(?:\\?\|[^\[\]\n]*)?\]\]`)
})

// Content parses the page's body.
func (p Page) Content() Content {
	var c Content
	source := withinLimits([]byte(p.Body))
	heading, line, counted := "", p.linesBefore+1, 0
	_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(source)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		kind := n.Kind()
		if !entering || kind != ast.KindHeading && kind != ast.KindParagraph && kind != ast.KindTextBlock || n.Lines().Len() == 0 {
			return ast.WalkContinue, nil
		}
		start := max(counted, n.Lines().At(0).Start)
		line, counted = line+bytes.Count(source[counted:start], []byte("\n")), start
		if said := c.inline(n, source); kind == ast.KindHeading {
			heading, c.Headings = said, append(c.Headings, said)
		} else if said != "" {
			c.Passages = append(c.Passages, Passage{Heading: heading, Line: line, Text: said})
		}
		return ast.WalkSkipChildren, nil
	})
	return c
}

// inline returns a block's words, and notes its links.
func (c *Content) inline(block ast.Node, source []byte) string {
	var said, written []byte // the latter keeps its escapes, and has no code
	_ = ast.Walk(block, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if n.Kind() == ast.KindCodeSpan {
			said = append(said, '`')
		}
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := n.(type) {
		case *ast.Link:
			c.Links = append(c.Links, Link{Target: string(util.UnescapePunctuations(n.Destination))})
		case *ast.Image:
			c.Links = append(c.Links, Link{Target: string(util.UnescapePunctuations(n.Destination))})
		case *ast.AutoLink:
			said = append(said, n.Label(source)...)
		case *ast.Text:
			value := slices.Clone(n.Segment.Value(source))
			if n.SoftLineBreak() || n.HardLineBreak() {
				value = append(value, ' ')
			}
			if n.Parent().Kind() != ast.KindCodeSpan {
				written, value = append(written, value...), util.UnescapePunctuations(value)
			}
			said = append(said, value...)
		}
		return ast.WalkContinue, nil
	})
	for _, m := range linkByName().FindAllStringSubmatch(strings.ReplaceAll(string(written), `\[`, ""), -1) {
		c.Links = append(c.Links, Link{Target: strings.TrimSpace(m[1]), ByName: true})
	}
	return strings.Join(strings.Fields(string(said)), " ")
}

func withinLimits(source []byte) []byte {
	end := 0
	for line := range bytes.Lines(source) {
		markers := len(line) - len(bytes.TrimLeft(line, ">-*+0123456789.) \t"))
		if end+len(line) > MaxBytes || len(line) > maxLine || markers > 2*maxNesting {
			break
		}
		end += len(line)
	}
	return source[:end]
}
