package decisionfile

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tome/tome/shared/text/memoryfile"
	"github.com/tome/tome/shared/text/outline"
)

// A Kind says how a file is read. It is empty for a file that states nothing.
type Kind string

const (
	adrFile  Kind = "adr"
	ruleFile Kind = "rules"
	// SharedFile is one of package memoryfile, which [Resolve] leaves to that package.
	SharedFile Kind = "shared"
)

// A Reading is what one file states, whatever its path.
type Reading struct {
	ADR   *adr   `json:"adr,omitempty"`
	Rules []rule `json:"rules,omitempty"`
	Title string `json:"title,omitempty"` // the heading that all the rules are under
	Scope scope  `json:"scope,omitzero"`

	Shared *memoryfile.File `json:"shared,omitempty"`
}

// Read returns what a text states, or nil. The text is UTF-8 with "\n" line ends.
func Read(kind Kind, text []byte) *Reading {
	switch kind {
	case adrFile:
		return &Reading{ADR: readADR(parse(string(text)))}
	case ruleFile:
		return readRules(parse(string(text)))
	case SharedFile:
		return &Reading{Shared: memoryfile.Read(text)}
	}
	return nil
}

// Detect says how the file at a slash-separated path is read. Templates,
// indexes, pages of a manual, test data and vendored copies state nothing.
func Detect(file string) Kind {
	if memoryfile.IsPath(file) {
		return SharedFile
	} else if isManualPage(file) {
		return ""
	}
	file = strings.ToLower(file)
	kind := adrFile
	if folder, ok := governs(file); ok {
		if kind = ruleFile; hasWord(folder, "fixture", "fixtures", "testdata") || path.Base(file) == "readme.md" {
			return ""
		}
	} else if !isADR(file) {
		return ""
	}
	dir := path.Dir(file)
	if outline.Classify(dir+"/readme.md", outline.Brief{}) != outline.Doc && !strings.Contains(dir, ".github") ||
		outline.Classify(file, outline.Brief{}) == outline.Vendored {
		return ""
	}
	return kind
}

// isManualPage tells docs/agents.md, which is about agents, from docs/AGENTS.md, which is for them.
func isManualPage(file string) bool {
	folder, ok := governs(file)
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	if !ok || folder != path.Dir(file) || name == strings.ToUpper(name) || name == "" {
		return false
	}
	return hasWord(folder, "doc", "docs", "documentation", "manual", "guide", "guides", "reference", "content", "pages", "posts", "blog", "site",
		"website", "wiki", "book", "commands", "skills", "prompts", "providers", "models", "integrations")
}

func hasWord(text string, wanted ...string) bool {
	return slices.ContainsFunc(wordsOf(text), func(w string) bool { return slices.Contains(wanted, w) })
}

// isTopical reports whether a rule file is one of a folder of them, each on its own subject.
func isTopical(file string) bool {
	return strings.Contains(file, "rules/") && !strings.HasSuffix(file, "/AGENTS.md") && !strings.HasSuffix(file, "/CLAUDE.md") ||
		strings.HasSuffix(file, ".instructions.md")
}

// governs returns the folder that a rule file speaks for, which is empty for the
// whole repository, and whether the path is a rule file's.
func governs(file string) (folder string, ok bool) {
	for below, more := file, true; more; _, below, more = strings.Cut(below, "/") {
		rest := strings.ToLower(below)
		switch rest {
		case "agents.md", "claude.md", "gemini.md", "qwen.md", ".claude/claude.md", ".gemini/gemini.md", ".qwen/qwen.md",
			".cursorrules", ".windsurfrules", ".clinerules", ".github/copilot-instructions.md":
			ok = true
		}
		for _, dir := range []string{".cursor/rules/", ".clinerules/", ".windsurf/rules/", ".claude/rules/"} {
			ok = ok || strings.HasPrefix(rest, dir) && (path.Ext(rest) == ".md" || path.Ext(rest) == ".mdc")
		}
		if ok || strings.HasPrefix(rest, ".github/instructions/") && strings.HasSuffix(rest, ".instructions.md") {
			return strings.TrimSuffix(file[:len(file)-len(below)], "/"), true
		}
	}
	return "", false
}

func isADR(file string) bool {
	if !slices.Contains([]string{".md", ".markdown", ".mdx", ".rst", ".adoc", ".asciidoc"}, path.Ext(file)) {
		return false
	}
	_, name := placeOf(file)
	number, words := numberOf(name), wordsOf(name)
	has := func(wanted ...string) bool { return hasWord(name, wanted...) }
	if number <= 0 && has("readme", "index", "toc", "summary", "contents", "changelog", "contributing") ||
		has("template", "模板") && (number <= 0 || len(words) == 1 || len(words) == 2 && has("adr")) {
		return false
	}
	inLog := number >= 0 && len(words) > 0 && words[0] == "adr"
	below := false // a folder of records
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		if !below && hasWord(folder, "test", "tests", "fixture", "fixtures", "testdata", "mocks") {
			return false
		}
		switch strings.TrimSuffix(strings.Join(wordsOf(folder), ""), "s") {
		case "test", "example", "template", "sample":
			return false
		case "adr", "madr", "decision", "decisionrecord", "decisionlog", "designdecision", "architecturedecision", "architecturaldecision",
			"architecturedecisionrecord", "architecturaldecisionrecord", "决策", "决策记录", "架构决策", "架构决策记录":
			inLog, below = true, true
		}
	}
	return inLog
}

// placeOf returns the folder of a record and its name there, in lower case and
// without the extension. A numbered folder with a README is one record.
func placeOf(file string) (folder, name string) {
	file = strings.ToLower(file)
	folder, name = path.Dir(file), strings.TrimSuffix(path.Base(file), path.Ext(file))
	if (name == "readme" || name == "index") && numberOf(path.Base(folder)) >= 0 {
		return path.Dir(folder), path.Base(folder)
	}
	return folder, name
}

// numberOf returns the number that opens a record's name or title, or -1.
func numberOf(name string) int {
	if m := patterns().number.FindStringSubmatch(patterns().leadingDate.ReplaceAllString(name, "")); m != nil {
		n, _ := strconv.Atoi(m[1]) // the pattern allows a few digits only
		return n
	}
	return -1
}

// wordsOf returns the runs of letters in a text, in lower case.
func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
}
