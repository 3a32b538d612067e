// Package ignore applies files in gitignore syntax to paths.
package ignore

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"github.com/tome/tome/shared/plaintext"
)

// A Matcher holds the ignore files of one tree. The zero value ignores nothing.
// Paths are relative to the tree's root and use slashes.
type Matcher struct {
	rules map[string][]rule // by the folder that holds the file
}

// Add takes the content of an ignore file found in dir, "" for the root.
// Folders may come in any order: as in git, the deeper one has the last word.
func (m *Matcher) Add(dir string, rules []byte) error {
	text, err := plaintext.Decode(rules)
	if err != nil {
		return fmt.Errorf("read ignore rules: %w", err)
	}
	if dir == "." {
		dir = ""
	}
	if m.rules == nil {
		m.rules = map[string][]rule{}
	}
	for line := range strings.SplitSeq(string(text), "\n") {
		if strings.Trim(line, " !/") != "" && line[0] != '#' {
			m.rules[dir] = append(m.rules[dir], parseRule(line))
		}
	}
	return nil
}

// Ignored reports whether path, or a folder above it, is ignored.
func (m *Matcher) Ignored(path string, isDir bool) bool {
	if len(m.rules) == 0 || path == "" {
		return false
	}
	type scope struct {
		depth int
		rules []rule
	}
	var scopes []scope
	names := strings.Split(path, "/")
	dir := ""
	for i, name := range names {
		if rules := m.rules[strings.TrimSuffix(dir, "/")]; rules != nil {
			scopes = append(scopes, scope{i, rules})
		}
		result := gitignore.NoMatch
		for j := len(scopes) - 1; j >= 0 && result == gitignore.NoMatch; j-- {
			result = lastMatch(scopes[j].rules, names[scopes[j].depth:i+1], isDir || i < len(names)-1)
		}
		if result == gitignore.Exclude {
			return true
		}
		dir = path[:min(len(dir)+len(name)+1, len(path))]
	}
	return false
}

func lastMatch(rules []rule, names []string, isDir bool) gitignore.MatchResult {
	for _, r := range slices.Backward(rules) {
		if result := r.match(names, isDir); result != gitignore.NoMatch {
			return result
		}
	}
	return gitignore.NoMatch
}
