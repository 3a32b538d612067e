package guide

import (
	"slices"
	"strings"

	"github.com/tome/tome/shared/memory/code/refs"
	"github.com/tome/tome/shared/text/outline"
)

// withoutInlineTests leaves out what a Rust file uses only in its module of tests. An import has no line,
// so of the files that it only imports, one with such a module keeps those that it declares as modules.
func (s *survey) withoutInlineTests(file int, used []refs.Declaration) ([]refs.Declaration, error) {
	if s.files[file].Language != outline.Rust {
		return used, nil
	}
	card, err := s.snap.Card(file)
	i := slices.IndexFunc(card.Symbols, func(c outline.Symbol) bool {
		return c.Kind == outline.Module && c.EndLine > c.Line && (c.Name == "tests" || c.Name == "test")
	})
	if i < 0 {
		return used, err
	}
	tests, modules := card.Symbols[i], map[string]bool{}
	s.graph.Targets(file, func(name, target string) { modules[target] = modules[target] || strings.HasPrefix(name, "mod ") })
	return slices.DeleteFunc(used, func(d refs.Declaration) bool {
		if d.Name == "" {
			return !modules[s.path(d.File)]
		}
		lines := s.linesUsing(d)[file]
		return len(lines) > 0 && !slices.ContainsFunc(lines, func(line int) bool { return line < tests.Line || line > tests.EndLine })
	}), err
}

// linesUsing returns the lines that use a declaration, by file.
func (s *survey) linesUsing(d refs.Declaration) map[int][]int {
	if s.lines[d] == nil {
		s.lines[d] = map[int][]int{}
		for _, sym := range s.resolver.Named(d.Name, d.File) {
			for _, site := range s.resolver.Uses(sym).Direct {
				s.lines[d][site.File] = append(s.lines[d][site.File], site.Line)
			}
		}
	}
	return s.lines[d]
}
