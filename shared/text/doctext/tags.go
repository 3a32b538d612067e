package doctext

import (
	"bytes"
	"cmp"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/tome/tome/shared/client"
)

// maxTags counts start tags, end tags and comments.
const maxTags = 1_500_000

// simplify returns HTML with the same words, whose tree has a bounded size. The
// only attribute left is "hidden". Formatting is left out, because a parser
// repeats every such element that is open in each paragraph that follows. A link's
// target, as seen from the page's own address, follows its words in a <data> element.
func simplify(source []byte) ([]byte, error) {
	const nothing = "<!>" // which keeps the text on its two sides from forming a tag
	var out bytes.Buffer
	var hiding atom.Atom // the formatting element that stands as a hidden span
	var address string   // of the link that is open
	var base *url.URL
	for z, tags := html.NewTokenizer(bytes.NewReader(source)), 0; ; {
		kind := z.Next()
		switch kind {
		case html.ErrorToken: // the end, since a reader of bytes cannot fail
			return out.Bytes(), nil
		case html.TextToken, html.DoctypeToken:
			out.Write(z.Raw())
			continue
		}
		if tags++; tags > maxTags {
			return nil, client.Errorf(client.CodeTooLarge, "it has more than %d HTML tags; split it", maxTags)
		}
		name, attributes := z.TagName()
		tag := atom.Lookup(name)
		hidden, href, rel := readAttributes(z, attributes)
		switch {
		case tag == atom.Base, tag == atom.Link && rel == "canonical" && base == nil:
			base = cmp.Or(ownAddress(resolve(base, href)), base)
		case tag == atom.A:
			if kind == html.EndTagToken && address != "" && address[0] != '#' {
				out.WriteString("<data>" + html.EscapeString(resolve(base, address)) + "</data>")
			}
			if address = href; out.Len() > len(source)+client.MaxDocumentBytes { // the addresses have outgrown the page
				base = nil
			}
		}
		switch formatting := isFormatting(tag); {
		case formatting && kind == html.StartTagToken && hidden && hiding == 0:
			hiding = tag
			out.WriteString("<span hidden>")
		case formatting && kind == html.EndTagToken && hiding == tag:
			hiding = 0
			out.WriteString("</span>")
		case formatting, tag == atom.Data, kind == html.CommentToken:
			out.WriteString(nothing)
		default:
			writeTag(&out, kind, name, hidden)
		}
	}
}

func writeTag(out *bytes.Buffer, kind html.TokenType, name []byte, hidden bool) {
	out.WriteByte('<')
	if kind == html.EndTagToken {
		out.WriteByte('/')
	}
	out.Write(name)
	if hidden {
		out.WriteString(" hidden")
	}
	if kind == html.SelfClosingTagToken {
		out.WriteByte('/')
	}
	out.WriteByte('>')
}

func isFormatting(tag atom.Atom) bool {
	switch tag {
	case atom.A, atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.Nobr, atom.S, atom.Small, atom.Strike, atom.Strong, atom.Tt, atom.U:
		return true
	}
	return false
}

// readAttributes reports whether a tag's attributes make it no part of what a page says, where it leads, and how.
func readAttributes(z *html.Tokenizer, more bool) (hidden bool, href, rel string) {
	for more {
		var key, value []byte
		switch key, value, more = z.TagAttr(); string(key) {
		case "hidden":
			hidden = true
		case "aria-hidden":
			hidden = hidden || string(value) == "true"
		case "role":
			hidden = hidden || slices.Contains([]string{"navigation", "banner", "contentinfo", "search"}, string(value))
		case "href":
			href = strings.TrimSpace(string(value))
		case "rel":
			rel = string(value)
		}
	}
	return hidden, href, rel
}
