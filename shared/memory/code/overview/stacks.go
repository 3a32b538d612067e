package overview

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tome/tome/shared/memory/code/graph"
	"github.com/tome/tome/shared/text/buildfile"
	"github.com/tome/tome/shared/text/lists"
)

// A stack is languages that share their build tools.
type stack struct {
	manifests []buildfile.Kind
	languages string // separated by spaces, as are the tools
	tools     string // the programs that its commands start with

	// declared is set where imports do not name libraries, so that only manifests do.
	declared bool
}

var (
	golang = &stack{[]buildfile.Kind{buildfile.GoMod, buildfile.GoWork}, "Go", "go gofmt gofumpt golangci-lint gotestsum staticcheck", false}
	node   = &stack{[]buildfile.Kind{buildfile.PackageJSON}, "JavaScript TypeScript Vue Svelte Astro", "npm npx pnpm yarn bun", false}
	python = &stack{[]buildfile.Kind{buildfile.PyProject, buildfile.SetupPy}, "Python Cython", "pip pip3 python python3 uv poetry pdm pytest tox nox ruff", false}
	rust   = &stack{[]buildfile.Kind{buildfile.Cargo}, "Rust", "cargo", false}
	native = &stack{[]buildfile.Kind{buildfile.CMake}, "C C++", "cmake ctest", false}
	jvm    = &stack{[]buildfile.Kind{buildfile.Maven, buildfile.Gradle, buildfile.GradleSettings}, "Java Kotlin Groovy Scala", "mvn mvnw gradle gradlew", true}
	ruby   = &stack{[]buildfile.Kind{buildfile.Gemfile, buildfile.Gemspec}, "Ruby", "bundle rails rake rspec rubocop", true}
	php    = &stack{[]buildfile.Kind{buildfile.Composer}, "PHP", "composer php phpunit pest phpstan psalm pint php-cs-fixer phpcs", true}
	dotnet = &stack{[]buildfile.Kind{buildfile.Solution, buildfile.SolutionXML, buildfile.DotNetProject}, "C# F#", "dotnet", true}
	swift  = &stack{[]buildfile.Kind{buildfile.SwiftPackage}, "Swift", "swift swiftlint", true}

	stacks = []*stack{golang, python, rust, jvm, ruby, php, dotnet, swift, node, native}
)

// stackOf returns the stack whose manifest is of that kind, or nil.
func stackOf(kind buildfile.Kind) *stack {
	for _, s := range stacks {
		if slices.Contains(s.manifests, kind) {
			return s
		}
	}
	return nil
}

// stackRunning returns the stack that a command belongs to, or nil if it is any other or not the project's.
func (p *project) stackRunning(command string) *stack {
	tool := ""
	for tool = range strings.FieldsSeq(command) {
		if !strings.Contains(tool, "=") { // a variable
			break
		}
	}
	for _, s := range p.stacks {
		if slices.Contains(strings.Fields(s.tools), path.Base(tool)) {
			return s
		}
	}
	return nil
}

// rankStacks returns the stacks that have a manifest, the one with the most code first. A Rails or
// Laravel application at the root comes first whatever the size of its front end.
func (p *project) rankStacks() []*stack {
	lines := map[*stack]int{}
	for _, b := range p.builds {
		if b.stack != nil {
			lines[b.stack] = 0
		}
	}
	ranked := slices.DeleteFunc(slices.Clone(stacks), func(s *stack) bool { _, used := lines[s]; return !used })
	for _, l := range p.languages() {
		for _, s := range ranked {
			if slices.Contains(strings.Fields(s.languages), l.Name) {
				lines[s] += l.Lines
			}
		}
	}
	// The scripts of a server's pages, libraries included, often outweigh its own code.
	if slices.ContainsFunc(p.buildsIn["."], func(b *build) bool { return b.stack != nil && b.stack.declared }) {
		lines[node] /= 4
	}
	isApp := func(s *stack) bool { return s == ruby && p.isRails(".") || s == php && p.isLaravel(".") }
	slices.SortStableFunc(ranked, func(a, b *stack) int { return cmp.Or(lists.TrueFirst(isApp(a), isApp(b)), lines[b]-lines[a]) })
	return ranked
}

// isSide reports whether s is one of the project's stacks, and not the main one.
func (p *project) isSide(s *stack) bool { return s != nil && s != p.stacks[0] }

func (p *project) isRails(dir string) bool {
	return p.buildIn(dir, buildfile.Gemfile) != nil && p.has(dir, "config/application.rb")
}

func (p *project) isLaravel(dir string) bool {
	return p.buildIn(dir, buildfile.Composer) != nil && p.has(dir, "artisan")
}

func (p *project) has(dir, file string) bool { return p.file(path.Join(dir, file)) != nil }

// buildIn returns the first build file of a kind in dir, or nil.
func (p *project) buildIn(dir string, kind buildfile.Kind) *build {
	for _, b := range p.buildsIn[dir] {
		if b.kind == kind {
			return b
		}
	}
	return nil
}

// workspaceOf returns the nearest file above a manifest that lists it as a member, or nil.
func (p *project) workspaceOf(member build) *build {
	for dir := range graph.Upward(graph.Dir(member.dir)) {
		for _, b := range p.buildsIn[dir] {
			related := b.stack == member.stack || b.kind == buildfile.PNPMWorkspace && member.stack == node
			if related && dir != member.dir && b.Facts.HasMember(below(dir, member.dir)) {
				return b
			}
		}
	}
	return nil
}

// below returns the path of a folder from dir, which is above it.
func below(dir, folder string) string {
	if dir == "." {
		return folder
	}
	return strings.TrimPrefix(folder, dir+"/")
}

// findSubprojects returns the folders that no build above them reaches, such as a web front end inside
// a Go module, the largest first.
func (p *project) findSubprojects() []string {
	sizes := map[string]int{}
	for _, b := range p.builds {
		if b.stack == nil || b.dir == "." {
			continue
		}
		inner := false
		for dir := range graph.Upward(graph.Dir(b.dir)) {
			inner = inner || slices.ContainsFunc(p.buildsIn[dir], func(above *build) bool { return above.stack == b.stack })
		}
		apart := b.stack == golang || b.stack == node && (p.lockedBy(b.dir, node) != "" || p.has(b.dir, "package-lock.json"))
		if !inner || apart && !isTooling(b.dir) && p.workspaceOf(b) == nil {
			sizes[b.dir] = p.folders[b.dir].lines
		}
	}
	return top(sizes, len(sizes))
}

// mainSubprojects returns those that are large enough to have their commands among the project's own.
func (p *project) mainSubprojects() []string {
	return p.subprojects[:min(len(p.subprojects), maxSubprojects)]
}
