package outline

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Sentence returns the first sentence of the first informative paragraph, on one line and cut if it is
// long. It skips licence text, tool directives, banners, notes of work to do and commented-out code, and
// returns "" if there is nothing else.
func Sentence(prose string) string { return firstSentence(firstParagraph(prose)) }

// Paragraph is like [Sentence] but returns the whole paragraph, or as many of
// its sentences as fit in about 500 bytes.
func Paragraph(prose string) string { return wholeSentences(firstParagraph(prose), maxParagraph) }

func firstSentence(line string) string {
	sentence := line[:sentenceEnd(line)]
	if text, ok := strings.CutSuffix(strings.TrimSuffix(sentence, " 1."), ":"); ok { // it opens a list
		sentence = strings.TrimRight(text, ": ") + "."
	}
	// A copy, so that a card does not keep a whole comment in memory.
	return strings.Clone(clip(sentence, maxSentence))
}

// wholeSentences shortens a line to limit bytes. It cuts at the end of a sentence if that keeps at least a
// third of the limit.
func wholeSentences(line string, limit int) string {
	end := 0
	for end < len(line) {
		next := end + sentenceEnd(line[end:])
		if next > limit {
			break
		}
		end = next
	}
	if end < limit/3 {
		return clip(line, limit)
	}
	return line[:end]
}

// sentenceEnd returns the length of the first sentence of a folded line.
func sentenceEnd(line string) int {
	quoted := false
	for i, r := range line {
		switch r {
		case '。', '！', '？':
			return i + utf8.RuneLen(r)
		case '`':
			quoted = !quoted
		case '.', '!', '?':
			if !quoted && strings.HasPrefix(line[i+1:], " ") && endsSentence(line[strings.LastIndexByte(line[:i], ' ')+1:i]) {
				return i + 1
			}
		}
	}
	return len(line)
}

// endsSentence reports whether a full stop after the word ends a sentence, and not an abbreviation or an
// ellipsis.
func endsSentence(word string) bool {
	switch strings.ToLower(strings.TrimLeft(word, "([")) {
	case "", "e.g", "i.e", "eg", "ie", "vs", "cf", "a.k.a", "aka", "approx", "resp", "incl", "al", "fig", "sec", "dr", "mr", "u.s":
		return false
	}
	return !strings.HasSuffix(word, ".")
}

// firstParagraph returns the first informative paragraph of prose on one line, or "".
func firstParagraph(prose string) string {
	var lines []string
	aside := false // within a note or a tag, which runs to the next blank line
	for line := range strings.Lines(prose) {
		line = withoutDecoration(strings.TrimSpace(line))
		switch {
		case line == "":
			aside = false
		case aside || isDirective(line):
		case startsAside(line):
			aside = true
		default:
			lines = append(lines, line)
			continue
		}
		if text := informative(lines); text != "" {
			return text
		}
		lines = lines[:0]
	}
	return informative(lines)
}

// informative joins a paragraph's lines. It returns "" for a licence, a credit, code or a single word.
func informative(lines []string) string {
	text := fold(strings.Join(lines, " "))
	if text == "" || isLicence(text) || isCredit(text) || looksLikeCode(lines) || !hasWords(text) {
		return ""
	}
	return text
}

// withoutDecoration strips rules drawn around a title, and the tags that only
// announce a description.
func withoutDecoration(line string) string {
	if hasAnyPrefix(line, "--", "==", "***", "###", "///", "~~", "___", "^^", "+-", "──", "══") {
		return strings.Trim(line, "-=*#/~_^+─═ ")
	}
	tag, rest, _ := strings.Cut(line, " ")
	switch tag {
	case "@brief", `\brief`, "@fileoverview", "@overview", "@description", "@desc", "@summary", "@classdesc":
		return strings.TrimSpace(rest)
	case "@file", `\file`, "@module", "@packageDocumentation":
		if strings.Count(rest, " ") < 2 {
			return ""
		}
		return rest
	}
	return line
}

// isDirective reports whether a line is meant for a tool or only labels the file.
func isDirective(line string) bool {
	return hasAnyPrefix(line, "go:", "+build", "+k8s", "+kubebuilder", "nolint", "lint:", "eslint", "tslint", "jshint",
		"prettier-", "biome-", "istanbul ", "@ts-", "@flow", "@jsx", "<reference ", "noqa", "type: ", "pylint:", "mypy:",
		"pyright:", "flake8:", "ruff:", "fmt: ", "isort:", "pragma", "-*-", "coding:", "coding=", "encoding:", "vim:",
		"frozen_string_literal", "rubocop:", "shellcheck ", "syntax=", "syntax =", "yaml-language-server", "yamllint ",
		"clang-format", "NOLINT", "SPDX-", "#cgo", "#region", "#endregion", "markdownlint", "Author:", "Authors:",
		"Date:", "File:", "Created by ", "Created on ", "$Id", "Code generated ")
}

func startsAside(line string) bool {
	return hasAnyPrefix(line, "TODO", "FIXME", "XXX", "HACK", "BUG(", "todo:", "@", `\param`, `\return`, ":param", ":return",
		":raises", ":copyright:", ":license:", "Args:", "Returns:", "Raises:", ">>>", ".. ", "```")
}

// isCredit reports whether a paragraph only says where the code came from.
func isCredit(paragraph string) bool {
	first := strings.ToLower(paragraph[:min(len(paragraph), 80)])
	return hasAnyPrefix(first, "original source", "originally ", "adapted from", "copied from", "derived from", "taken from", "borrowed from") ||
		hasAnyPrefix(first, "based on ", "from ", "see ", "source: ") && strings.Count(paragraph, " ") < 4 ||
		hasAnyPrefix(first, "most of ", "some of ", "parts of ", "portions of ", "this code ", "the code ") &&
			containsAny(first, " borrowed ", " copied ", " adapted ", " derived ", " taken from")
}

// isLicence reports whether a paragraph is part of a legal notice.
func isLicence(paragraph string) bool {
	lower := strings.ToLower(paragraph[:min(len(paragraph), 400)])
	if hasAnyPrefix(lower, "copyright", "(c) 1", "(c) 2", "©", "portions copyright", "license:", "licence:", "mit license",
		"the mit license", "apache license", "gnu general public", "bsd 3-clause", "bsd 2-clause", "mozilla public") {
		return true
	}
	if containsAny(lower, "licen", "copyright") && containsAny(lower, "licensed under", "licensed to ", "under the terms",
		"is governed by", "subject to the terms", "copyright (c)", "copyright 1", "copyright 2", "copyright ©",
		"copyright notice", "copyright holder", "/licenses/", "general public license", "license file", "file license",
		"released under", "distributed under", "copy of the license", "license agreement") {
		return true
	}
	return containsAny(lower, "all rights reserved", "permission is hereby granted", "permission to use, copy",
		`provided "as is"`, "without any warranty", "redistribution and use in", "endorse or promote",
		"unless required by applicable law", "is free software")
}

// looksLikeCode reports whether at least half of the lines read as statements.
func looksLikeCode(lines []string) bool {
	n := 0
	for _, line := range lines {
		first, rest, _ := strings.Cut(line, " ")
		short := strings.Count(rest, " ") < 4
		switch {
		case hasAnySuffix(line, "{", "}", ");", "*/") && (short || containsAny(line, ") {", ");")),
			strings.HasSuffix(line, ";") && (short || strings.Contains(line, " = ")),
			hasAnyPrefix(rest, ":= ", "= ", "+= "),
			hasAnyPrefix(line, "#include", "#define", "#if", "#endif", "$ ", "./"),
			(first == "import" || first == "def" || first == "from") && short,
			strings.HasSuffix(line, ")") && strings.Index(first, "(") > 0,
			strings.Index(first, "=") > 0 && short,
			len(rest) > 1 && rest[0] == '-' && unicode.IsLetter(rune(rest[1])) && unicode.IsLower(rune(first[0])): // a command
			n++
		}
	}
	return 2*n >= len(lines)
}

// hasWords reports whether text has at least two words, not counting URLs.
func hasWords(text string) bool {
	n := 0
	for word := range strings.FieldsSeq(text) {
		if strings.ContainsFunc(word, isUnspaced) {
			return true
		}
		if strings.ContainsFunc(word, unicode.IsLetter) && !strings.Contains(word, "://") {
			if n++; n == 2 {
				return true
			}
		}
	}
	return false
}

// isUnspaced reports whether r is of a script that puts no space between words.
func isUnspaced(r rune) bool {
	return r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}
