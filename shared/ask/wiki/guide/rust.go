package guide

import (
	"path"
	"slices"
	"strings"

	"github.com/tome/tome/shared/memory/code/graph"
	"github.com/tome/tome/shared/memory/code/refs"
	"github.com/tome/tome/shared/text/buildfile"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/outline"
	"github.com/tome/tome/shared/text/outline/usage"
)

// inlineTests returns a Rust source file's modules of tests, and its functions that are marked as tests.
func (s *survey) inlineTests(file int) ([]outline.Symbol, error) {
	if s.files[file].Language != outline.Rust {
		return nil, nil
	}
	card, err := s.snap.Card(file)
	if err != nil {
		return nil, err
	}
	marks, err := s.testMarks(file)
	var tests []outline.Symbol
	end := 0 // of the symbol before
	for _, c := range card.Symbols {
		marked := slices.ContainsFunc(marks, func(line int) bool { return end < line && line <= c.Line })
		if c.Kind == outline.Function && marked || c.Kind == outline.Module && c.EndLine > c.Line && (c.Name == "tests" || c.Name == "test") {
			tests = append(tests, c)
		}
		if end = c.EndLine; c.Kind == outline.Module {
			end = c.Line
		}
	}
	return tests, err
}

// testMarks returns the lines that name "test". Between two declarations, that is an attribute such as #[test] or #[tokio::test].
func (s *survey) testMarks(file int) (lines []int, _ error) {
	data, err := s.snap.Attached(file)
	if len(data) == 0 {
		return nil, err
	}
	f, err := usage.Decode(data)
	if err != nil {
		return nil, err
	}
	for _, use := range f.Uses {
		if f.Names[f.Terms[use.Term].B] == "test" {
			lines = append(lines, int(use.Line))
		}
	}
	return lines, nil
}

// outsideTests leaves out what a file names only in its inline tests.
func (s *survey) outsideTests(file int, tests []outline.Symbol, used []refs.Declaration) []refs.Declaration {
	outside := func(line int) bool {
		return !slices.ContainsFunc(tests, func(test outline.Symbol) bool { return test.Line <= line && line <= test.EndLine })
	}
	return slices.DeleteFunc(used, func(d refs.Declaration) bool {
		lines := s.linesUsing(d)[file]
		return len(lines) > 0 && !slices.ContainsFunc(lines, outside)
	})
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

// cargoTest returns what runs the tests of a part of one crate: all the crate's if it has the root, or else those
// of its module and its files in the crate's folder of tests.
func (s *survey) cargoTest(p *part) string {
	crates := slices.Compact(lists.Map(p.Files, func(file int) string { return s.folderWith("Cargo.toml", s.path(file)) }))
	if len(crates) != 1 || crates[0] == "" {
		return ""
	}
	module, ok := strings.CutPrefix(p.Path+"/", path.Join(crates[0], "src")+"/")
	if !ok || module == "" || strings.HasPrefix(module, "bin/") {
		return runIn(crates[0], s.cargo)
	}
	var runs, targets []string
	inModule := p.hasCargoTests
	for _, test := range lists.Map(p.tests, s.path) {
		if graph.Dir(test) == path.Join(crates[0], "tests") {
			targets = append(targets, "--test="+buildfile.Quote(stem(test)))
		} else if inModule = true; !strings.HasPrefix(test, p.Path+"/") {
			return runIn(crates[0], s.cargo)
		}
	}
	if inModule {
		runs = append(runs, s.cargo+" "+buildfile.Quote(strings.ReplaceAll(module, "/", "::")))
	}
	if len(targets) > 0 {
		runs = append(runs, s.cargo+" "+strings.Join(targets, " "))
	}
	return runIn(crates[0], strings.Join(runs, " && "))
}

// cargoCommand turns all features on if the project's own commands do, since the tests of a feature that is off are skipped in silence.
func cargoCommand(files []graph.File) string {
	for _, f := range files {
		if f.Facts != nil && slices.ContainsFunc(f.Facts.Commands, func(c buildfile.Command) bool {
			return strings.HasPrefix(c.Run, "cargo ") && strings.Contains(c.Run, " --all-features")
		}) {
			return "cargo test --all-features"
		}
	}
	return "cargo test"
}
