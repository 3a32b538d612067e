package overview

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory/code/graph"
	"github.com/tome/tome/shared/text/buildfile"
	"github.com/tome/tome/shared/text/outline"
	"github.com/tome/tome/shared/text/outline/treesitter"
)

type tree map[string]string

func (t tree) overview() client.Overview {
	var files []graph.File
	grammar := treesitter.New()
	for _, path := range slices.Sorted(maps.Keys(t)) {
		text := []byte(t[path])
		brief := outline.Extract(outline.Detect(path), text, grammar).Brief
		files = append(files, graph.File{Path: path, Role: outline.Classify(path, brief), Brief: brief, Facts: buildfile.Read(buildfile.Detect(path), text)})
	}
	return Build(files, graph.New(files), nil)
}

// summary gives the parts of an overview a line each.
func summary(o client.Overview) []string {
	lines := []string{o.PurposeSource + ": " + o.Purpose}
	for _, c := range o.Components {
		lines = append(lines, fmt.Sprint(c.Path, ": ", c.Purpose, " ", c.DependsOn))
	}
	for _, e := range o.EntryPoints {
		lines = append(lines, e.Kind+": "+e.Path)
	}
	for _, c := range o.Commands {
		lines = append(lines, strings.TrimSpace(c.Kind+": "+c.Run+" "+c.Dir))
	}
	return append(lines, fmt.Sprint(o.Dependencies))
}

var goProject = tree{
	"README.md":                    "# Post\n\nPost delivers mail to queues.\n",
	"go.mod":                       "module a.io/post\nrequire b.io/log v1.0.0\n",
	"Makefile":                     "test:\n\tgo test ./...\n",
	".golangci.yml":                "version: 2\n",
	".github/workflows/ci.yml":     "jobs:\n  a:\n    steps:\n    - run: go test -race ./...\n",
	"cmd/post/main.go":             "// Post sends one message.\npackage main\n\nimport _ \"a.io/post/internal/queue\"\n\nfunc main() {\n\tprintln()\n}\n",
	"internal/queue/queue.go":      "// Package queue orders messages.\npackage queue\n\nimport (\n\t_ \"b.io/log/json\"\n\t_ \"os\"\n)\n",
	"internal/queue/gen.go":        "package main\nfunc main() {}\n",
	"internal/queue/queue_test.go": "package queue\n",
	"examples/a/main.go":           "package main\nfunc main() {}\n",
	"examples/a/package.json":      `{"scripts": {"test": "x"}}`,
	"ui/package.json":              `{"description": "The inbox page.", "scripts": {"test": "x"}}`,
	"ui/yarn.lock":                 "",
	"ui/app.js":                    strings.Repeat("f()\n", 9),
}

func TestBuild(t *testing.T) {
	for _, tt := range []struct {
		name string
		tree tree
		want []string
	}{
		{"Go with a front end", goProject, []string{
			"README.md: Post delivers mail to queues.",
			"cmd/post: Post sends one message. [internal/queue]",
			"internal/queue: Package queue orders messages. []",
			"ui: The inbox page. []",
			"program: cmd/post/main.go",
			"setup: yarn install ui", "build: go build ./...", "test: make test", "test: go test ./...", "test: yarn test ui",
			"lint: golangci-lint run", "format: go fmt ./...",
			"[b.io/log]",
		}},
		{"Python in src", tree{
			"pyproject.toml":          "[project]\nname='my-app'\ndescription='Add your description here'\nscripts={app='my_app.cli:main'}\n[tool.ruff]\n",
			"uv.lock":                 "",
			"src/my_app/__init__.py":  `"""Counts birds in photos."""`,
			"src/my_app/cli.py":       "import os\nimport click\nfrom .db import rows\n\ndef main():\n    pass\n",
			"src/my_app/db/README.md": "Where sightings are kept.\n",
			"src/my_app/db/rows.py":   "if __name__ == '__main__':\n    pass\n",
			"tests/test_cli.py":       "import pytest\n",
		}, []string{
			"src/my_app/__init__.py: Counts birds in photos.",
			"src/my_app: Counts birds in photos. [src/my_app/db]",
			"src/my_app/db: Where sightings are kept. []",
			"program: src/my_app/cli.py", "library: src/my_app/__init__.py",
			"setup: uv sync", "test: uv run pytest", "lint: uv run ruff check .",
			"[click]",
		}},
	} {
		if diff := cmp.Diff(tt.want, summary(tt.tree.overview())); diff != "" {
			t.Errorf("%s (-want +got):\n%s", tt.name, diff)
		}
	}
}

func TestConventionsHaveEvidence(t *testing.T) {
	want := []client.Convention{
		{Text: "Tests live beside the code that they test", Files: 1, Evidence: []string{"internal/queue/queue_test.go"}},
		{Text: "Code is checked with golangci-lint", Evidence: []string{".golangci.yml"}},
	}
	if diff := cmp.Diff(want, goProject.overview().Conventions[:2]); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestFurtherPlacesOfTestsAreNamed(t *testing.T) {
	for dirs, want := range map[string]string{"abc": "Tests live in c/", "abcdefg": "Tests live in c/, in d/, in e/ and elsewhere"} {
		files := tree{}
		for _, dir := range dirs {
			files[string(dir)+"/test_it.py"] = ""
		}
		if got := files.overview().Conventions[2].Text; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOnlyAPrevailingHabitIsNamed(t *testing.T) {
	habits := func(rules ...string) []client.Convention {
		var files []graph.File
		for i, rule := range rules {
			brief := outline.Brief{Language: outline.Python, Conventions: []outline.Convention{{Topic: "indentation", Rule: rule, Line: 3}}}
			files = append(files, graph.File{Path: fmt.Sprintf("%d.py", i), Brief: brief})
		}
		return Build(files, graph.New(files), nil).Conventions
	}
	want := []client.Convention{{Text: "Python: Tabs", Files: 2, Evidence: []string{"0.py:3", "2.py:3"}}}
	if diff := cmp.Diff(want, habits("Tabs", "Spaces", "Tabs")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if got := habits("Tabs", "Spaces", "Tabs", "Spaces"); len(got) > 0 {
		t.Errorf("an even split gave %v, want nothing", got)
	}
}

func TestATestRunnerIsNamedOnce(t *testing.T) {
	files := tree{}
	for _, name := range []string{"a.test.js", "b.test.js", "c.test.ts", "d.test.ts"} {
		files[name] = "import { it } from 'vitest'\n"
	}
	for _, want := range []string{"JavaScript: Tests with Vitest", "Tests run with Vitest"} {
		got := slices.DeleteFunc(files.overview().Conventions, func(c client.Convention) bool { return !strings.Contains(c.Text, "Vitest") })
		if len(got) != 1 || got[0].Text != want {
			t.Errorf("got %v, want only %q", got, want)
		}
		files["vitest.config.ts"] = ""
	}
}

func TestRustTestsAddNoDependency(t *testing.T) {
	body := strings.Repeat("fn f() {}\n", 9)
	o := tree{
		"Cargo.toml":   "[package]\nname = \"a\"\n[dependencies]\nlog = \"1\"\nrand = \"1\"\n",
		"src/lib.rs":   "mod a;\nmod b;\nmod c;\nmod d;\n",
		"src/a/mod.rs": "use crate::b::f;\nuse log;\n#[cfg(test)]\nuse crate::c::f as g;\n#[cfg(test)]\nmod tests { use crate::d::f; use rand; }\n",
		"src/b/mod.rs": body, "src/c/mod.rs": body, "src/d/mod.rs": body,
	}.overview()
	if got := fmt.Sprint(o.Components[0].Path, o.Components[0].Uses(), o.Dependencies); got != "src/a[src/b] [log]" {
		t.Errorf("got %s, want src/a to use src/b and log alone", got)
	}
}

func TestAGuidesScriptMustExist(t *testing.T) {
	o := tree{
		"package.json": `{"scripts": {"lint": "eslint"}}`, "index.js": "f()\n",
		"README.md": "```\nnpm run dev\nnpm start\nnpm run build -w web\n```\n",
	}.overview()
	var got []string
	for _, c := range slices.Concat(o.Commands, o.OtherCommands) {
		got = append(got, c.Run)
	}
	if want := []string{"npm install", "npm run build -w web", "npm run lint"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFrameworkIsNotBuiltOnItself(t *testing.T) {
	for name, want := range map[string]string{"shop": "[Sinatra]", "sinatra": "[]"} {
		o := tree{"Gemfile": "gem 'sinatra'\n", "a.gemspec": "Gem::Specification.new do |s|\n  s.name = '" + name + "'\nend\n", "lib/a.rb": "f()\n"}.overview()
		if got := fmt.Sprint(o.Frameworks); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestAFixtureIsNoEntryPoint(t *testing.T) {
	o := tree{"src/bin/serve.rs": "fn main() {}\n", "src/bin/echo-fixture.rs": "fn main() {}\n"}.overview()
	if len(o.EntryPoints) != 1 || o.EntryPoints[0].Path != "src/bin/serve.rs" {
		t.Errorf("got %v, want serve.rs alone", o.EntryPoints)
	}
}

func TestNoComponentOrUseIsLeftOut(t *testing.T) {
	wide, imports := tree{}, ""
	for i := range 60 {
		wide[fmt.Sprintf("packages/p%02d/index.js", i)] = strings.Repeat("f()\n", 10+i)
		imports += fmt.Sprintf("import '../p%02d'\nimport 'lib%02d'\n", i, i)
	}
	wide["packages/shell/index.js"] = imports
	o := wide.overview()
	if len(o.Components) != maxComponents || o.Components[0].Path != "packages/p36" || len(o.AllComponents()) != 61 {
		t.Fatalf("got %d main components from %s, of %d; want the largest %d of 61", len(o.Components), o.Components[0].Path, len(o.AllComponents()), maxComponents)
	}
	if shell := o.Components[maxComponents-1]; len(shell.DependsOn) != maxComponents-1 || len(shell.Uses()) != 60 {
		t.Errorf("%s uses %v and %v, want all 60", shell.Path, shell.DependsOn, shell.DependsOnOthers)
	}
	if len(o.Dependencies) != maxDependencies || len(o.AllDependencies()) != 60 {
		t.Errorf("got the libraries %v and %v, want all 60", o.Dependencies, o.OtherDependencies)
	}
}

func TestNoProgramOrSubprojectIsLeftOut(t *testing.T) {
	many := tree{}
	for i := range 20 {
		many[fmt.Sprintf("s%02d/go.mod", i)] = fmt.Sprintf("module a.io/s%02d\n", i)
		many[fmt.Sprintf("s%02d/main.go", i)] = "package main\nfunc main() {}\n"
	}
	o := many.overview()
	tests := slices.DeleteFunc(slices.Concat(o.Commands, o.OtherCommands), func(c client.Command) bool { return c.Kind != "test" })
	if len(o.EntryPoints) != 20 || len(tests) != 20 {
		t.Errorf("got %d entry points and %d test commands, want 20 of each", len(o.EntryPoints), len(tests))
	}
}

func TestNoSliceIsNil(t *testing.T) {
	for _, files := range []tree{{}, {"notes.txt": "hi"}, {"a.py": ""}, {"package.json": "{", "a/b/c.test.js": ""}, goProject} {
		data, err := json.Marshal(files.overview())
		if err != nil || strings.Contains(string(data), "null") {
			t.Errorf("got %s, %v; want no null", data, err)
		}
	}
}
