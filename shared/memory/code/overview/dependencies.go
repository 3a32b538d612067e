package overview

import (
	"slices"
	"strings"

	"github.com/tome/tome/shared/memory/code/graph"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/outline"
)

const maxDependencies = 15

// dependencies returns the outside libraries, the main stack's and the most used first, and those past the first few.
func (p *project) dependencies() (main, others []string) {
	var all []string
	declared := map[string]bool{} // by language
	for _, s := range p.stacks {
		if required := p.required(s); s.declared && len(required) > 0 {
			all = append(all, required...)
			for _, language := range strings.Fields(s.languages) {
				declared[language] = true
			}
		}
	}
	if imported := p.imported(declared); len(p.stacks) > 0 && p.stacks[0].declared {
		all = append(all, imported...)
	} else {
		all = append(imported, all...)
	}
	if len(all) == 0 {
		for _, b := range p.buildsIn["."] {
			if !p.isSide(b.stack) && (b.stack == nil || !b.stack.declared) {
				all = append(all, b.Facts.Requires...)
			}
		}
		slices.Sort(all)
		all = slices.Compact(all)
	}
	if len(all) <= maxDependencies {
		return lists.NonNil(all), nil
	}
	return all[:maxDependencies:maxDependencies], all[maxDependencies:]
}

// required returns the outside libraries that a stack's manifests name: a framework first, and then those
// that most manifests name, in the order of the largest one.
func (p *project) required(s *stack) (names []string) {
	own, counts := map[string]bool{}, map[string]int{}
	manifests := slices.DeleteFunc(slices.Clone(p.builds), func(b build) bool { return b.stack != s })
	slices.SortStableFunc(manifests, func(a, b build) int { return p.folders[b.dir].lines - p.folders[a.dir].lines })
	for _, b := range manifests {
		own[b.Facts.Name] = true
		for _, name := range p.resolved(b, b.Facts.Requires) {
			if counts[name]++; counts[name] == 1 {
				names = append(names, name)
			}
		}
	}
	for _, f := range knownFrameworks {
		for mark := range strings.FieldsSeq(f.marks) {
			counts[mark] += len(p.builds)
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return counts[b] - counts[a] })
	return slices.DeleteFunc(names, func(name string) bool { return own[artifact(name)] })
}

// imported returns the libraries that source files import, the most imported first, except in some languages.
func (p *project) imported(except map[string]bool) []string {
	required, own := map[string]bool{}, map[string]bool{}
	for _, b := range p.builds {
		own[b.Facts.Name] = true
		for _, name := range b.Facts.Requires {
			required[name] = true
			required[strings.ReplaceAll(name, "-", "_")] = true // as Rust spells it
		}
	}
	counts, lastFile := map[string]int{}, map[string]int{}
	for i := range p.files {
		f := &p.files[i]
		if !isSource(f) || except[languageName(f.Language)] || p.auxiliary(graph.Dir(f.Path)) {
			continue
		}
		p.graph.Targets(i, func(name, target string) {
			if target != "" && !strings.Contains(target, "vendor/") || graph.IsStandard(f.Language, name) || OnlyForTests(f, name) {
				return
			}
			if name = library(f.Language, name, required); name != "" && !own[name] && lastFile[name] != i+1 {
				lastFile[name] = i + 1
				counts[name]++
			}
		})
	}
	return top(counts, len(counts))
}

// OnlyForTests reports whether an import of a file serves only the tests within it.
func OnlyForTests(f *graph.File, name string) bool {
	if f.Language != outline.Rust {
		return false
	}
	at := slices.Index(f.Imports, outline.TestImports)
	return at >= 0 && slices.Contains(f.Imports[at:], name)
}

// library names the library that an import is from, or returns "".
func library(language outline.Language, name string, required map[string]bool) string {
	switch language {
	case outline.Go:
		for module := range graph.Upward(name) {
			if required[module] {
				return module
			}
		}
		if len(required) == 0 {
			return leading(name, "/", 3)
		}
	case outline.Python:
		return leading(leading(name, ":", 1), ".", 1)
	case outline.JavaScript, outline.TypeScript, outline.TSX:
		// What no manifest requires is a build tool, a path or a bundler's alias.
		name, _ = graph.SplitPackage(name)
		plain := !strings.HasPrefix(name, "@/") && !strings.ContainsAny(name, "~$:#") && strings.Trim(name, ".") != ""
		if required[name] || len(required) == 0 && plain {
			return name
		}
	case outline.Java:
		return leading(strings.TrimPrefix(name, "static "), ".", 3)
	case outline.Rust:
		if name = leading(name, "::", 1); required[name] { // anything else is a name in scope
			return name
		}
	case outline.C, outline.CPP:
		if folder, _, ok := strings.Cut(name, "/"); ok {
			return strings.Trim(folder, ".")
		}
	}
	return ""
}

// leading returns the first n parts of name.
func leading(name, separator string, n int) string {
	parts := strings.SplitN(name, separator, n+1)
	return strings.Join(parts[:min(n, len(parts))], separator)
}
