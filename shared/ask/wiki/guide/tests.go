package guide

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tome/tome/shared/memory/code/graph"
	"github.com/tome/tome/shared/text/buildfile"
	"github.com/tome/tome/shared/text/lazy"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/outline"
)

// How many test files, and folders of them, a command names one by one.
const (
	mostArguments = 40
	mostOwnFiles  = 8 // where a folder can stand for them
	mostFolders   = 4
)

var (
	// commonNames are those that files and folders have in any part, as keys.
	commonNames = []string{"index", "init", "mod", "main", "lib", "src"}
	testFolders = []string{"tests", "test", "__tests__"}

	testAffix   = lazy.Regexp(`^(?i:test)[_-]?|[._-]?(?i:tests?|spec|unittest)$`)
	vitestName  = lazy.Regexp(`\.(test|spec)\.[cm]?[jt]sx?$`)
	otherRunner = lazy.Regexp(`^(node:test|bun:test|@playwright/test|@jest/globals|ava|(jsr:)?@std/.*)$`)
	nameWord    = lazy.Regexp(`\p{Lu}?[\p{Ll}\pN\p{Lo}]+|\p{Lu}+`)
)

// findTests gives a test to the part whose folder it is in, or else to those whose files it uses and is named for.
// If there are none, it goes to the part whose folder of tests it is in.
func (s *survey) findTests() {
	for file := range s.files {
		f := &s.files[file]
		if f.Role != outline.Test {
			continue
		}
		if p := s.byFolder[graph.Dir(f.Path)]; p != nil {
			p.tests = append(p.tests, file)
			continue
		} else if !isNamedAsTest(f.Path) {
			continue
		}
		if crate, _, ok := strings.Cut("/"+f.Path, "/tests/"); ok && f.Language == outline.Rust {
			if p := s.byFolder[path.Join(".", crate, "src")]; p != nil {
				p.hasCargoTests = true
			}
		}
		named, given := s.resolver.UsedBy(file), false
		for _, d := range append(named, s.onlyImported(file, named)...) {
			if p := s.partOf[d.File]; p != nil && !slices.Contains(p.tests, file) && isNamedFor(f.Path, s.path(d.File)) && s.sameCrate(file, d.File) {
				p.tests, given = append(p.tests, file), true
			}
		}
		dir := graph.Dir(f.Path)
		if p := s.byFolder[graph.Dir(dir)]; !given && p != nil && p.Path != "." && slices.Contains(testFolders, path.Base(dir)) {
			p.tests = append(p.tests, file)
		}
	}
}

// sameCrate is false for the Rust files of two crates, whose tests are each their own.
func (s *survey) sameCrate(a, b int) bool {
	return s.files[a].Language != outline.Rust || s.folderWith("Cargo.toml", s.path(a)) == s.folderWith("Cargo.toml", s.path(b))
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// isNamedAsTest leaves out the helpers of tests. In some languages only its folder tells a test.
func isNamedAsTest(file string) bool {
	name := strings.ToLower(stem(file))
	return name != "conftest" && (strings.Contains(name, "test") || path.Ext(file) != ".py" && path.Ext(file) != ".go")
}

// isNamedFor reports whether the name of a test, or of its folder, starts with that of a file or of its folder.
func isNamedFor(test, file string) bool {
	key := func(name string) string {
		return strings.TrimSuffix(strings.ToLower(strings.Join(nameWord().FindAllString(name, -1), "")), "s")
	}
	names := slices.DeleteFunc([]string{key(stem(file)), key(path.Base(graph.Dir(file)))}, func(name string) bool { return slices.Contains(commonNames, name) })
	for _, name := range []string{stem(test), path.Base(graph.Dir(test))} {
		start := ""
		for _, word := range nameWord().FindAllString(testAffix().ReplaceAllString(name, ""), -1) {
			if start += word; slices.Contains(names, key(start)) {
				return true
			}
		}
	}
	return false
}

// testCommand returns what runs a part's tests alone, where they tell that themselves. The project's own commands are elsewhere.
func (s *survey) testCommand(p *part) string {
	importing := func(library string) []string {
		var found []string
		for _, file := range p.tests {
			if slices.ContainsFunc(s.files[file].Imports, func(name string) bool { return name == library || strings.HasPrefix(name, library+":") }) {
				found = append(found, s.path(file))
			}
		}
		return found
	}
	tests := lists.Map(p.tests, s.path)
	ending := func(suffix string) []string {
		return slices.DeleteFunc(slices.Clone(tests), func(test string) bool { return !strings.HasSuffix(test, suffix) })
	}
	own := slices.DeleteFunc(slices.Clone(tests), func(test string) bool { return p.Path != "." && !strings.HasPrefix(test, p.Path+"/") })
	switch packages := folders(ending("_test.go")); {
	case len(packages) > mostFolders:
		return s.command("go.mod", "go test", []string{p.Path + "/..."})
	case len(packages) > 0:
		return s.command("go.mod", "go test", packages)
	case len(importing("pytest")) > 0 || slices.ContainsFunc(ending(".py"), func(test string) bool { return s.folderWith("conftest.py", test) != "" }):
		return s.command("pyproject.toml", "pytest", ending(".py"))
	case len(importing("vitest")) > 0 || len(own) > 0 && !slices.ContainsFunc(own, func(test string) bool { return !s.takesVitestGlobals(test) }):
		// A test that lies elsewhere and does not import it may be for another runtime.
		apart := slices.DeleteFunc(importing("vitest"), func(test string) bool { return slices.Contains(own, test) })
		if len(folders(own)) > mostFolders || len(own) > mostOwnFiles && p.Path != "." {
			own = []string{p.Path}
		}
		return s.command("package.json", "npx vitest run", append(own, apart...))
	case len(ending("_spec.rb")) > 0:
		return s.command("Gemfile", "bundle exec rspec", ending("_spec.rb"))
	case p.hasCargoTests || len(ending(".rs")) > 0:
		return s.cargoTest(p)
	}
	return ""
}

// takesVitestGlobals reports whether a script's package has settings for Vitest, and it imports no runner's library.
func (s *survey) takesVitestGlobals(test string) bool {
	file, _ := s.graph.Find(test)
	home := s.folderWith("package.json", test)
	return vitestName().MatchString(test) && !slices.ContainsFunc(s.files[file].Imports, otherRunner().MatchString) &&
		slices.ContainsFunc([]string{"ts", "mts", "js", "mjs"}, func(ext string) bool { return home != "" && s.folderWith("vitest.config."+ext, test) == home })
}

func folders(files []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(lists.Map(files, graph.Dir))))
}

// command runs a tool on some paths, from the nearest folder that has a manifest.
// It is "" if the paths are too many, or are of several such folders.
func (s *survey) command(manifest, tool string, paths []string) string {
	homes := slices.Compact(lists.Map(paths, func(name string) string { return cmp.Or(s.folderWith(manifest, name), ".") }))
	if len(homes) != 1 || len(paths) > mostArguments {
		return ""
	}
	for _, name := range paths {
		if name == homes[0] {
			name = "."
		} else if name = strings.TrimPrefix(name, homes[0]+"/"); manifest == "go.mod" || strings.HasPrefix(name, "-") {
			name = "./" + name
		}
		tool += " " + buildfile.Quote(name)
	}
	return runIn(homes[0], tool)
}

// runIn makes a command line run in a folder.
func runIn(dir, line string) string {
	if dir == "." {
		return line
	}
	return "cd " + buildfile.Quote("./"+dir) + " && " + line
}

// folderWith returns the nearest folder, from a path upwards, that has a file of some name, or "".
func (s *survey) folderWith(name, from string) string {
	for dir := range graph.Upward(from) {
		if _, ok := s.graph.Find(path.Join(dir, name)); ok {
			return dir
		}
	}
	return ""
}
