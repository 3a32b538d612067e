package doctext

import (
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/tome/tome/shared/text/lazy"
)

// These are characters for private use, which stand in for what a parser must not see.
const (
	lineBreak = "\ue000"
	codeMark  = "\ue001"
)

const codePattern = "(?ms)^[ \t>]*```[^`\n]*\n.*?(?:^[ \t>]*```|\\z)|^[ \t>]*~~~.*?(?:^[ \t>]*~~~|\\z)|``[^\n]+?``|`[^`\n]+`"

var (
	code         = lazy.Regexp(codePattern)
	codeOrMDX    = lazy.Regexp(`(` + codePattern + `)|(?m)^(?:import .* from ['"].*|<[A-Z][a-z]\w*\s(?:"[^"]*"|[^<>"])*/>)[ \t]*$\n*`)
	indentedCode = lazy.Regexp(`(?m)^([^\s\d*+<{!?-].*\n\n+)((?:(?: {4}|\t).*\n*)+)`) // after a paragraph, and so in no list
	markedCode   = lazy.Regexp(codeMark + `\d+` + codeMark)
	codeProperty = lazy.Regexp(`\b(?:code|content)(?:=|: *)"((?:\\.|[^"\\])*)"`)
	htmlTag      = lazy.Regexp(`(?m)(^[ \t]+)?</?([A-Za-z][A-Za-z0-9]*)((?:\s(?:"[^"]*"|\{[^{}]*(?:\{[^{}]*\}[^{}]*)*\}|[^<>])*)?/?)>`)
)

// rewrites turn what site generators add to Markdown into Markdown, or into nothing.
var rewrites = []struct {
	pattern func() *regexp.Regexp
	with    string
}{
	// What a reader of the site never sees, and what was struck out.
	{lazy.Regexp(`(?s)<!--.*?(?:-->|\z)|%%.*?%%|\{/\*.*?\*/\}|\{%-? *comment.*?endcomment *-?%\}|~~[^~\n]+~~`), ""},
	{lazy.Regexp(`(?is)<script\b.*?</script>|<style\b.*?</style>|<svg\b.*?</svg>|<figure\b.*?</figure>`), ""},
	{lazy.Regexp(`(?ms)^<head>.*?</head>`), ""},
	{lazy.Regexp(`(?s)\A\s*(?:---\n.*?\n---|\+\+\+\n.*?\n\+\+\+)(?:\n|\z)`), ""},
	{lazy.Regexp(`(?m)^(?:import .* from ['"].*|export (?:const|default) .*|\[TOC\])$`), ""},
	// Liquid, Hugo and kramdown.
	{lazy.Regexp(` ?\( *\{%[^%]*%\} *\)`), ""}, // an icon in brackets
	{lazy.Regexp(`\{% *embed url="([^"]*)" *%\}`), "<$1>"},
	{lazy.Regexp(`\{% *tab title="([^"]*)" *%\}`), "\n$1:\n"},
	{lazy.Regexp(`(?s)\{%.*?%\}|\{\{.*?\}\}|\{: ?[^{}\n]*\}|\{ ?[#.][A-Za-z][^{}\n]*\}`), ""},
	// Admonitions keep their titles.
	{lazy.Regexp(`(?m)^[ \t]*:::+ *[a-z]*\[?([^\]\n]*)\]?$`), "\n$1\n"},
	{lazy.Regexp(`(?m)^(?:!!!|\?\?\?\+?) +[a-z]+ *"?([^"\n]*)"?\n+ *`), "\n$1\n"},
	{lazy.Regexp(`\[![A-Za-z]+\][-+]? *`), ""},
	// Wikis.
	{lazy.Regexp(`(?m)!\[\[[^\]\n]*\]\]|(?:^| )\^[A-Za-z0-9-]+$`), ""},
	{lazy.Regexp(`\[\[([^\]\n|\\]*)\\?\|([^\]\n]*)\]\]`), "[$2](<$1>)"},
	{lazy.Regexp(`\[\[((?:[^\]\n]*[#/])?([^\]\n]*))\]\]`), "[$2](<$1>)"},
	{lazy.Regexp(`==([^=\s][^=\n]*)==`), "$1"},
	// The row of a page's tabs.
	{lazy.Regexp(`(?s)<ul\s[^>]*role="tablist".*?</ul>`), ""},
	// HTML that says something.
	{lazy.Regexp(`(?is)<a\s[^>]*?href="([^"\s]*)"[^>]*>(.*?)</a>`), "[$2](<$1>)"},
	{lazy.Regexp(`(?i)<br */?>\n?`), lineBreak},
	{lazy.Regexp(`(?i)\s*<(?:li|tr)\b[^>]*>\s*`), lineBreak + "- "},
	{lazy.Regexp(`(?i)\s*</t[dh]>\s*<t[dh]\b[^>]*>\s*`), "; "},
	// A list of links into the page, such as its contents or its tabs.
	{lazy.Regexp(`(?m)(?:^[ \t]*|` + lineBreak + `)[-*] \[[^\]\n]*\]\(<?#[^)\n]*\)[ \t]*$`), ""},
}

// withoutExtensions returns Markdown without what is no part of the standard. Code is left as it is.
func withoutExtensions(source string) string {
	var kept []string
	restore := func(source string) string {
		return markedCode().ReplaceAllStringFunc(source, func(mark string) string {
			if n, err := strconv.Atoi(strings.Trim(mark, codeMark)); err == nil && n < len(kept) {
				return kept[n]
			}
			return ""
		})
	}
	keep := func(text string) string {
		kept = append(kept, restore(text))
		return codeMark + strconv.Itoa(len(kept)-1) + codeMark
	}
	source = code().ReplaceAllStringFunc(strings.ReplaceAll(source, codeMark, ""), keep)
	source = indentedCode().ReplaceAllStringFunc(source, func(text string) string {
		m := indentedCode().FindStringSubmatch(text)
		return m[1] + keep(m[2]) + "\n"
	})
	for _, r := range rewrites {
		source = r.pattern().ReplaceAllString(source, r.with)
	}
	source = htmlTag().ReplaceAllStringFunc(source, func(tag string) string {
		m := htmlTag().FindStringSubmatch(tag)
		name, attributes := m[2], m[3]
		isComponent := name[0] <= 'Z' && name != strings.ToUpper(name)
		if shown := codeProperty().FindStringSubmatch(attributes); shown != nil && strings.HasPrefix(name, "Code") {
			return "\n```\n" + strings.NewReplacer(`\n`, "\n", `\"`, `"`).Replace(shown[1]) + "\n```\n"
		} else if isComponent || strings.ContainsAny(attributes, "=/") || attributes == "" && isElement(name) {
			return ""
		}
		return tag // a placeholder, such as <your name>
	})
	return restore(source)
}

// WithoutMDX returns the opening of a Markdown file without its imports, and the components that have lines to themselves.
// All else is left as it is written, code included.
func WithoutMDX(name, source string) string {
	if !isMarkdown(name) {
		return source
	}
	return strings.Trim(codeOrMDX().ReplaceAllString(source, "$1"), "\n")
}

// isElement reports whether a tag with no attributes is more likely HTML than a placeholder.
func isElement(name string) bool {
	switch tag := atom.Lookup([]byte(strings.ToLower(name))); tag {
	case atom.Div, atom.Span, atom.P, atom.Hr, atom.Ul, atom.Ol, atom.Li, atom.Table, atom.Thead, atom.Tbody, atom.Tr, atom.Td, atom.Th,
		atom.Details, atom.Summary, atom.Kbd, atom.Sub, atom.Sup, atom.Mark, atom.Pre, atom.Center, atom.Blockquote, atom.Video, atom.Iframe,
		atom.Section, atom.Aside, atom.Picture, atom.Button, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return true
	default:
		return isFormatting(tag)
	}
}
