package graph

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tome/tome/shared/text/buildfile"
	"github.com/tome/tome/shared/text/outline"
)

// A tree maps paths to the text of Go and build files, and to the imports of
// any other file, separated by commas.
type tree map[string]string

func (t tree) card(path string) (outline.Card, error) {
	language := outline.Detect(path)
	if language == outline.Go {
		return outline.Extract(language, []byte(t[path]), nil), nil
	}
	card := outline.Card{Brief: outline.Brief{Language: language}}
	if t[path] != "" && buildfile.Detect(path) == "" {
		card.Imports = strings.Split(t[path], ", ")
	}
	if language == outline.Java {
		card.Package = strings.ReplaceAll(Dir(path), "/", ".")
	}
	return card, nil
}

func (t tree) graph() *Graph {
	var files []File
	for _, path := range slices.Sorted(maps.Keys(t)) {
		card, _ := t.card(path)
		files = append(files, File{path, outline.Classify(path, card.Brief), card.Brief, buildfile.Read(buildfile.Detect(path), []byte(t[path]))})
	}
	return New(files)
}

var goTree = tree{
	"go.mod":               "module a.io/m\nreplace b.io/lib => ./fork",
	"main.go":              `package main; import ("net/http"; "a.io/m/store"; _ "b.io/lib"; _ "c.io/v"; _ "a.io/m/sub/x"); func main() { store.Open(http.A) }`,
	"store/store.go":       "package store; func Open() {}",
	"store/close.go":       "package store; func Close() {}",
	"store/gen.go":         "package main; func Open() {}",
	"store/store_test.go":  `package store; import "testing"; func TestA(t *testing.T) { Close() }`,
	"store/reopen_test.go": `package store; import "testing"; func TestB(t *testing.T) { Open() }`,
	"e2e/all_test.go":      `package e2e; import "a.io/m/store"; func f() { store.Open() }`,
	"report/report.go":     `package report; import _ "a.io/m/sub/x"`,
	"fork/lib.go":          "package lib",
	"vendor/c.io/v/v.go":   "package v",
	"sub/go.mod":           "module a.io/m/sub",
	"sub/x/x.go":           "package x",
}

var pythonTree = tree{
	"src/app/__init__.py":      "",
	"src/app/json.py":          "",
	"src/app/redis.py":         "redis",
	"src/app/net/__init__.py":  "",
	"src/app/net/url.py":       "json, redis:Redis, twisted.web:server, ..:json, .:thing, app.db.url:parse, ....x:y",
	"src/app/db/__init__.py":   "",
	"src/app/db/url.py":        "",
	"scripts/run.py":           "helper, app.net:url",
	"scripts/helper.py":        "",
	"tests/neturl/__init__.py": "",
	"tests/test_url.py":        "app.db.url",
	"tests/test_net_url.py":    "app",
	"tests/test_all.py":        "app.net.url:get",
}

func TestImports(t *testing.T) {
	script := tree{
		"tsconfig.base.json":       `{"compilerOptions": {"paths": {"@/*": ["gone/*", "app/src/*"]}}}`,
		"app/tsconfig.json":        `{"extends": ["./tsconfig.json", "../tsconfig.base"]}`,
		"app/package.json":         `{"imports": {"#db": "./src/db.js"}}`,
		"app/src/main.ts":          "./a.js, ./ui, @/b, #db, @x/lib, @x/lib/extra, ./gone, react/jsx, node:fs",
		"app/src/a.ts":             "",
		"app/src/b.tsx":            "",
		"app/src/db.ts":            "",
		"app/src/ui/index.jsx":     "",
		"lib/package.json":         `{"name": "@x/lib", "main": "dist/esm/index.js", "exports": {"./*": "./dist/parts/*.js"}}`,
		"lib/src/index.ts":         "",
		"lib/src/parts/extra.ts":   "",
		"old/jsconfig.json":        `{"compilerOptions": {"baseUrl": "src"}}`,
		"old/src/pages/page.js":    "shared/form",
		"old/src/shared/form.js":   "",
		"old/src/shared/unused.js": "",
	}
	for _, tt := range []struct {
		name                  string
		tree                  tree
		from, paths, external string
	}{
		{"Go", goTree, "main.go", "fork/lib.go store/store.go sub/x/x.go vendor/c.io/v/v.go", "net/http"},
		{"Go's own tree", tree{"go.mod": "module std", "io/io.go": "package io", "cmd/go.mod": "module cmd", "cmd/x/x.go": "package x",
			"cmd/a/a.go": `package main; import (_ "io"; _ "cmd/x")`}, "cmd/a/a.go", "cmd/x/x.go io/io.go", ""},
		{"Python package", pythonTree, "src/app/net/url.py", "src/app/db/url.py src/app/json.py src/app/net/__init__.py", "json redis twisted.web"},
		{"Python script", pythonTree, "scripts/run.py", "scripts/helper.py src/app/net/url.py", ""},
		{"TypeScript", script, "app/src/main.ts",
			"app/src/a.ts app/src/b.tsx app/src/db.ts app/src/ui/index.jsx lib/src/index.ts lib/src/parts/extra.ts", "react/jsx node:fs"},
		{"baseUrl", script, "old/src/pages/page.js", "old/src/shared/form.js", ""},
		{"Java", tree{"a/A.java": "b.B.Inner, b.*, java.util.List", "b/B.java": ""}, "a/A.java", "b/B.java", "java.util.List"},
		{"Rust", tree{"src/lib.rs": "", "src/a.rs": "mod b, crate::c::Thing, super::Root, std::io", "src/a/b.rs": "", "src/c/mod.rs": ""},
			"src/a.rs", "src/a/b.rs src/c/mod.rs src/lib.rs", "std::io"},
		{"C", tree{"src/a.c": "a.h, z/z.h, time.h", "src/a.h": "", "include/z/z.h": "", "compat/time.h": ""}, "src/a.c", "include/z/z.h src/a.h", "time.h"},
		{"unknown path", goTree, "nowhere.go", "", ""},
	} {
		paths, external, err := tt.tree.graph().Imports(tt.from, tt.tree.card)
		if err != nil || strings.Join(paths, " ") != tt.paths || strings.Join(external, " ") != tt.external {
			t.Errorf("%s: got %v and %v, %v; want [%s] and [%s]", tt.name, paths, external, err, tt.paths, tt.external)
		}
	}
}

func TestQueries(t *testing.T) {
	golang, python := goTree.graph(), pythonTree.graph()
	must := func(paths []string, err error) []string {
		if err != nil {
			t.Fatal(err)
		}
		return paths
	}
	for _, tt := range []struct {
		name string
		got  []string
		want string
	}{
		{"importers of a Go file", golang.Importers("store/close.go"), "e2e/all_test.go main.go"},
		{"importers of a Go test", golang.Importers("store/store_test.go"), ""},
		{"importers of a Go folder", golang.ImportersOf("./store/"), "e2e/all_test.go main.go"},
		{"importers of a Go library", golang.ImportersOf("net/http"), "main.go"},
		{"net is not net/http", golang.ImportersOf("net"), ""},
		{"importers of a module", python.ImportersOf("app.net.url"), "scripts/run.py tests/test_all.py"},
		{"importers of a folder", python.ImportersOf("src/app/db"), "src/app/net/url.py tests/test_url.py"},
		{"importers of a library", python.ImportersOf("twisted"), "src/app/net/url.py"},
		{"part of a name", python.ImportersOf("twist"), ""},
		{"Go tests", must(golang.Tests("store/store.go", goTree.card)), "store/store_test.go store/reopen_test.go e2e/all_test.go"},
		{"Go tests by use", must(golang.Tests("store/close.go", goTree.card)), "store/store_test.go"},
		{"tests, not a namesake's", must(python.Tests("src/app/net/url.py", pythonTree.card)), "tests/test_net_url.py tests/test_all.py"},
		{"central", golang.Central()[:1], "sub/x/x.go"},
	} {
		if got := strings.Join(tt.got, " "); got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}

func TestCardErrorsReachTheCaller(t *testing.T) {
	lost := errors.New("lost")
	cards := func(string) (outline.Card, error) { return outline.Card{}, lost }
	g := goTree.graph()
	if _, _, err := g.Imports("main.go", cards); !errors.Is(err, lost) {
		t.Errorf("Imports: got %v, want %v", err, lost)
	}
	if _, err := g.Tests("store/store.go", cards); !errors.Is(err, lost) {
		t.Errorf("Tests: got %v, want %v", err, lost)
	}
}
