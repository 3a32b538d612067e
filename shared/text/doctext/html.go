package doctext

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/lazy"
)

var itemMark = lazy.Regexp(`\n(?:-|\d+\.) $`)

func (o *outline) readHTML(source []byte) error {
	source, err := simplify(source)
	if err != nil {
		return err
	}
	root, err := html.Parse(bytes.NewReader(source))
	if err != nil {
		return client.Errorf(client.CodeInvalid, "its HTML cannot be read: %v", err)
	}
	o.walk(root)
	return nil
}

func (o *outline) walk(n *html.Node) {
	if n.Type == html.TextNode {
		o.writeWords(n.Data)
	}
	if isChrome(n) || o.full() {
		return
	}
	var before, after string
	switch n.DataAtom {
	case atom.Title:
		o.Title = textOf(n)
		return
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		text := strings.TrimRight(strings.TrimSpace(textOf(n)), "¶") // the mark of a permanent link
		o.Title = cmp.Or(o.Title, text)
		o.open(int(n.Data[1]-'0'), text)
		return
	case atom.Data:
		o.writeTarget(textOf(n))
		return
	case atom.Pre:
		o.endLine("\n\n")
		o.body.WriteString(textOf(n))
		o.endLine("\n\n")
		return
	case atom.P, atom.Table, atom.Ul, atom.Ol, atom.Dl, atom.Blockquote, atom.Section, atom.Article:
		before, after = "\n\n", "\n\n"
	case atom.Div, atom.Br, atom.Hr, atom.Li, atom.Tr, atom.Dt, atom.Dd, atom.Summary, atom.Figcaption:
		before, after = "\n", "\n"
	case atom.Td, atom.Th:
		if !strings.HasSuffix(o.body.String(), "\n") {
			o.writeWords(" | ")
		}
	}
	o.endLine(before)
	items := 0
	for child := range n.ChildNodes() {
		if child.DataAtom == atom.Li && !isChrome(child) && hasText(child) {
			items++
			o.endLine("\n")
			if n.DataAtom == atom.Ol {
				fmt.Fprintf(&o.body, "%d. ", items)
			} else {
				o.body.WriteString("- ")
			}
		}
		o.walk(child)
	}
	o.endLine(after)
}

// writeTarget follows a link's words with its address, or else the name of its page, unless they end with that.
func (o *outline) writeTarget(target string) {
	body := strings.TrimSpace(o.body.String())
	if absoluteURL().MatchString(target) {
		if address := bareAddress(target); !strings.HasSuffix(body, address) {
			o.writeWords(" (" + address + ")")
		}
	} else if page := Titles(nil).pageAt("", target); !saysName(body[max(0, len(body)-2*len(page)):], page) {
		o.writeWords(seeAlso(body[max(0, len(body)-utf8.UTFMax):], page))
	}
}

// isChrome reports whether an element is no part of what a page says.
func isChrome(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Script, atom.Style, atom.Noscript, atom.Template, atom.Nav, atom.Footer, atom.Svg, atom.Iframe, atom.Select:
		return true
	}
	return n.Type == html.ElementNode && len(n.Attr) > 0 // "hidden" is the only one that simplify leaves
}

// hasText reports whether an element starts with words that are no heading.
func hasText(n *html.Node) bool {
	for d := range n.Descendants() {
		if isChrome(d) || slices.Contains([]atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}, d.DataAtom) {
			return false
		} else if d.Type == html.TextNode && strings.TrimSpace(d.Data) != "" {
			return true
		}
	}
	return false
}

func textOf(n *html.Node) string {
	if n.Type == html.TextNode {
		return n.Data
	} else if n.DataAtom == atom.Br {
		return "\n"
	}
	var text strings.Builder
	for child := range n.ChildNodes() {
		if !isChrome(child) && child.DataAtom != atom.Data {
			text.WriteString(textOf(child))
		}
	}
	return text.String()
}

// writeWords adds text as a browser shows it, with a run of white space as one.
func (o *outline) writeWords(text string) {
	for _, r := range text {
		if body := o.body.String(); !unicode.IsSpace(r) {
			o.body.WriteRune(r)
		} else if !strings.HasSuffix(body, " ") && !strings.HasSuffix(body, "\n") {
			o.body.WriteByte(' ')
		}
	}
}

// endLine makes the body end with breaks, which are newlines. An item's mark stays with its first words.
func (o *outline) endLine(breaks string) {
	if body := o.body.String(); breaks != "" && strings.HasSuffix(body, " ") && itemMark().MatchString(body[max(0, len(body)-8):]) {
		return
	}
	for !strings.HasSuffix(o.body.String(), breaks) {
		o.body.WriteByte('\n')
	}
}
