package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tome/tome/localrun/tests/testkit"
)

// TestManualLinks checks that each relative link leads to a file and a heading, and that the README links every page.
func TestManualLinks(t *testing.T) {
	readme, pages := filepath.Join("..", "README.md"), testkit.Must(filepath.Glob(filepath.Join("..", "docs", "*.md")))
	link := regexp.MustCompile(`(?:\]\(|src=")([^):"#]*)(?:#([^)]*))?[)"]`)
	for _, page := range append(pages, readme) {
		if page != readme && !strings.Contains(prose(readme), "(docs/"+filepath.Base(page)+")") {
			t.Errorf("the README does not link %s", page)
		}
		for _, match := range link.FindAllStringSubmatch(prose(page), -1) {
			target, anchor := page, match[2]
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.Contains(anchors(target), anchor) {
				t.Errorf("%s: %s has no heading #%s", page, target, anchor)
			}
		}
	}
}

// prose returns a page without its fenced code.
func prose(page string) string {
	return regexp.MustCompile("(?ms)^ *```.*?^ *```").ReplaceAllString(string(testkit.Must(os.ReadFile(page))), "")
}

// anchors returns the ids that GitHub gives to a page's headings.
func anchors(page string) []string {
	var ids []string
	punctuation := regexp.MustCompile(`[^\pL\pN _-]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(prose(page), -1) {
		ids = append(ids, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return ids
}
