package treesitter

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tome/tome/shared/text/lazy"
	"github.com/tome/tome/shared/text/outline"
)

var (
	rdocCode    = lazy.Regexp(`<(?:tt|code)>([^\n]+?)</(?:tt|code)>|\B\+([\w:@#][\w:.#/?!=-]*)\+\B`)
	rdocHeading = lazy.Regexp(`(?m)^=+ .*`)
	importLabel = lazy.Regexp(`(?i)^((external|internal|standard|stdlib|third.party|local|module|library) )+(dependencies|imports|libraries|modules)\W*$`)
)

// A comment is one block comment or a run of line comments.
type comment struct{ start, end int }

func (c comment) exists() bool { return c.end > 0 }

func (f *file) startsWith(offset int, prefix string) bool {
	return len(f.text)-offset >= len(prefix) && string(f.text[offset:offset+len(prefix)]) == prefix
}

func (f *file) isDocComment(offset int) bool {
	return f.startsWith(offset, "/**") || f.startsWith(offset, "///")
}

// extend adds the comment n to the run that it continues, or starts a new run with it. A comment after
// code on the same line belongs to that code, and gives an empty run.
func (f *file) extend(run comment, n node) comment {
	before := f.text[f.lineStarts[f.line(n.start)-1]:n.start]
	if len(bytes.TrimRight(before, " \t\ufeff")) > 0 || f.startsWith(n.start, "#!") {
		return comment{}
	}
	end := n.start + len(bytes.TrimRight(f.text[n.start:n.end], "\r\n"))
	// A line comment may also follow a doc block, as a note to a linter does.
	open := !f.startsWith(run.start, "/*") || f.startsWith(run.start, "/**")
	if run.exists() && open && f.line(n.start) == f.line(run.end)+1 && !f.startsWith(n.start, "/*") && f.isInner(run.start) == f.isInner(n.start) {
		return comment{run.start, end}
	}
	return comment{n.start, end}
}

// isInner reports whether a comment is of the kind that Rust keeps for modules.
func (f *file) isInner(offset int) bool {
	return f.card.Language == outline.Rust && (f.startsWith(offset, "//!") || f.startsWith(offset, "/*!"))
}

// documents reports whether c is the comment of what begins at offset.
func (f *file) documents(c comment, offset int) bool {
	if !c.exists() || f.isInner(c.start) {
		return false
	}
	gap := f.line(offset) - f.line(c.end)
	return (gap <= 1 || gap == 2 && f.isDocComment(c.start) && c.start > 0) && !hasFileTag(f.text[c.start:c.end])
}

// hasFileTag reports whether a comment says that it is about the whole file.
func hasFileTag(text []byte) bool {
	tags := []string{"@file", `\file`, "@packageDocumentation", "@module"}
	return slices.ContainsFunc(tags, func(tag string) bool { return bytes.Contains(text, []byte(tag)) })
}

// prose returns the text of a comment, without markup and directives for editors and linters.
func (f *file) prose(c comment) string {
	raw := string(f.text[c.start:c.end])
	if (strings.HasPrefix(raw, "/* global") || strings.HasPrefix(raw, "/*global")) && f.card.Language == outline.JavaScript {
		return ""
	}
	text := outline.CleanComment(raw)
	if f.card.Language == outline.CSharp {
		text = xmlSummary(text)
	} else if f.card.Language == outline.Ruby {
		text = withoutRDoc(text)
	} else if f.card.Language == outline.PHP && strings.Contains(text, "\n(c) ") { // the licence header of Symfony and many others
		return ""
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		if isMarkup(strings.TrimSpace(line)) || isBoilerplate(f.card.Language, line) {
			line = "\n"
		}
		out.WriteString(withoutInlineTags(strings.Replace(line, "-*- C++ -*-", "", 1)))
	}
	return out.String()
}

// withoutRDoc drops RDoc's headings, and puts its code in backticks.
func withoutRDoc(text string) string {
	if !strings.ContainsAny(text, "=+<") {
		return text
	}
	return rdocCode().ReplaceAllString(rdocHeading().ReplaceAllString(text, ""), "`$1$2`")
}

// isBoilerplate reports whether a line of a comment is a directive, or a part of a template for new files.
func isBoilerplate(lang outline.Language, line string) bool {
	var prefixes []string
	switch lang {
	case outline.Ruby:
		prefixes = []string{"frozen_string_literal:", "typed:", "encoding:", "coding:", "rubocop:", "standard:", ":nodoc:", "-*-"}
	case outline.PHP:
		prefixes = []string{"phpcs:", "{@inheritdoc", "{@inheritDoc"}
	case outline.Swift:
		prefixes = []string{"MARK:", "swiftlint:", "swift-tools-version", "Created by "}
	case outline.CSharp:
		prefixes = []string{"ReSharper "}
	}
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(line, p) })
}

// isMarkup reports whether a line is a badge, a link's definition or a lone HTML tag.
func isMarkup(line string) bool {
	return strings.HasPrefix(line, "[![") || strings.HasPrefix(line, "![") ||
		strings.HasPrefix(line, "[") && strings.Contains(line, "]: ") ||
		strings.HasPrefix(line, "<") && strings.IndexByte(line, '>') == len(line)-1
}

// withoutInlineTags reduces Javadoc's "{@code x}" and "{@link X}" to what they show.
func withoutInlineTags(line string) string {
	var out strings.Builder
	for {
		before, rest, _ := strings.Cut(line, "{@")
		tag, after, ok := strings.Cut(rest, "}")
		if !ok {
			return out.String() + line
		}
		_, shown, _ := strings.Cut(tag, " ")
		out.WriteString(before + strings.TrimPrefix(shown, "#"))
		line = after
	}
}

// header sets the card's Purpose and About from the first opening comment that is prose and belongs to no
// symbol. Call it after the symbols have been added.
func (f *file) header() {
	var run comment
	for n := range f.root.children() {
		if n.is("hash_bang_line", "shebang", "shebang_line", "php_tag", "declare_statement", "inner_attribute_item") {
			continue
		}
		if !n.isComment() {
			break
		}
		next := f.extend(run, n)
		if next.start != run.start && f.describeBy(run) {
			return
		}
		run = next
	}
	f.describeBy(run)
}

func (f *file) describeBy(c comment) bool {
	if !c.exists() || c.start >= f.firstDoc {
		return false
	}
	// A word or two above the imports labels them and says nothing of the file.
	prose := f.prose(c)
	return (len(prose) > 20 || len(strings.Fields(prose)) > 2) && !importLabel().MatchString(outline.Sentence(prose)) && f.describe(prose)
}

func (f *file) describe(prose string) bool {
	f.card.Purpose, f.card.About = outline.Sentence(prose), outline.Paragraph(prose)
	return f.card.Purpose != ""
}
