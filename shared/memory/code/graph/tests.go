package graph

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tome/tome/shared/text/outline"
)

// How directly a test covers a file. A Go test adds the number of names used.
const (
	byImport   = 1
	byPackage  = 1 << 10 // a Go test in the same folder uses its names
	byNamePart = 1 << 20
	byName     = 1 << 21
	byPlace    = 1 << 22 // they are in the file itself
)

// maxForeignTests bounds the cards loaded for a package that most tests import.
const maxForeignTests = 200

// Tests returns the tests that cover a file, the most direct first: those named
// after it, then those that import it or, in Go, use the names it declares. A Rust file may hold its own.
func (g *Graph) Tests(path string, cards Cards) ([]string, error) {
	self, ok := g.byPath[path]
	if !ok || g.files[self].Role == outline.Test {
		return nil, nil
	}
	scores := map[node]int{}
	if g.files[self].Language != outline.Go {
		g.scoreTests(self, scores)
	} else if err := g.scoreGoTests(self, scores, cards); err != nil {
		return nil, err
	}
	if g.files[self].Language == outline.Rust {
		card, err := cards(path)
		if err != nil {
			return nil, err
		} else if slices.ContainsFunc(card.Symbols, IsInlineTest) {
			scores[self] = byPlace
		}
	}
	var tests []string
	for _, n := range slices.SortedFunc(maps.Keys(scores), func(a, b node) int {
		return cmp.Or(scores[b]-scores[a], sharedDepth(path, g.files[b].Path)-sharedDepth(path, g.files[a].Path), int(a-b))
	}) {
		if scores[n] > 0 {
			tests = append(tests, g.files[n].Path)
		}
	}
	return tests, nil
}

// IsInlineTest reports whether a symbol of a Rust file is in its module of tests.
func IsInlineTest(s outline.Symbol) bool { return s.Parent == "tests" || s.Parent == "test" }

func (g *Graph) scoreGoTests(self node, scores map[node]int, cards Cards) error {
	file, unit := g.files[self].Path, g.unit(self)
	pkg := g.pkg(unit)
	if pkg == nil {
		return nil
	}
	card, err := cards(file)
	if err != nil {
		return err
	}
	foreign := slices.DeleteFunc(slices.Clone(g.importers[unit]), func(n node) bool {
		return g.files[n].Role != outline.Test || Dir(g.files[n].Path) == pkg.dir
	})
	slices.SortStableFunc(foreign, func(a, b node) int {
		return sharedDepth(file, g.files[b].Path) - sharedDepth(file, g.files[a].Path)
	})
	for i, n := range slices.Concat(pkg.tests, foreign[:min(len(foreign), maxForeignTests)]) {
		test := &g.files[n]
		testCard, err := cards(test.Path)
		if err != nil {
			return err
		}
		var names []string
		if k := slices.Index(g.targets[n], unit); k >= 0 {
			names = namesFrom(testCard.Uses, test.Imports[k])
		}
		if i >= len(pkg.tests) {
			scores[n] = countDeclared(card, names)
			continue
		}
		if used := countDeclared(card, append(names, testCard.Uses...)); used > 0 || len(pkg.files) == 1 {
			scores[n] = byPackage + used
		}
		if about := strings.TrimSuffix(stem(test.Path), "_test"); about == stem(file) {
			scores[n] += byName
		} else if strings.HasPrefix(about, stem(file)+"_") && g.first(join(pkg.dir, about), ".go") < 0 {
			scores[n] += byNamePart
		}
	}
	return nil
}

func (g *Graph) scoreTests(self node, scores map[node]int) {
	file := &g.files[self]
	own := subject(file.Path)
	for _, n := range g.importers[self] {
		if g.files[n].Role == outline.Test {
			scores[n] = byImport
			if strings.Contains(subject(g.files[n].Path), own) {
				scores[n] += byNamePart
			}
		}
	}
	var namesakes, tests []node
	qualified := subject(Dir(file.Path)) + own // test_utils_url.py, for utils/url.py
	for i := range g.files {
		f := &g.files[i]
		if family(f.Language) != family(file.Language) || f.Role == outline.Test && len(f.Imports) == 0 && path.Base(f.Path) == "__init__.py" {
			continue
		}
		switch about := subject(f.Path); {
		case f.Role == outline.Test && about == qualified:
			scores[node(i)] += byName
		case f.Role == outline.Test && about == own:
			tests = append(tests, node(i))
		case f.Role == outline.Source && about == own && node(i) != self:
			namesakes = append(namesakes, node(i))
		}
	}
	// A test belongs to another file of the same name if it imports only that
	// one, or imports neither and lies closer to it.
	for _, n := range tests {
		test := g.files[n].Path
		if scores[n] > 0 || !slices.ContainsFunc(namesakes, func(other node) bool {
			return slices.Contains(g.targets[n], other) || sharedFolders(test, g.files[other].Path) > sharedFolders(test, file.Path)
		}) {
			scores[n] += byName
		}
	}
}

// family joins the languages that import and test one another.
func family(language outline.Language) outline.Language {
	switch language {
	case outline.TypeScript, outline.TSX, outline.Vue, outline.Svelte:
		return outline.JavaScript
	case outline.Kotlin:
		return outline.Java
	case outline.Notebook:
		return outline.Python
	case outline.CPP:
		return outline.C
	}
	return language
}

// subject reduces "test_http_cache.py", "HttpCacheTest.java",
// "http-cache.spec.ts" and "http_cache/__init__.py" alike to "httpcache".
func subject(file string) string {
	name := stem(file)
	for _, suffix := range []string{".test", ".spec", "_test", "_tests", "_unittest", "_spec", "-test", "-spec", "Tests", "Test", "Spec"} {
		name = strings.TrimSuffix(name, suffix)
	}
	for _, prefix := range []string{"test_", "test-", "Test"} {
		name = strings.TrimPrefix(name, prefix)
	}
	if name == "__init__" || name == "index" || name == "mod" {
		name = path.Base(Dir(file))
	}
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), "-", ""))
}

// sharedFolders counts the folder names that two paths have in common at any
// depth, since a tree of tests often mirrors the source.
func sharedFolders(a, b string) int {
	count := 0
	for name := range strings.SplitSeq(Dir(a), "/") {
		if strings.Contains("/"+b, "/"+name+"/") {
			count++
		}
	}
	return count
}
