package buildfile

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

type sample struct {
	path, text string
	want       Facts
}

var samples = []sample{
	{"Makefile", "include base.mk\nlint := x\ncheck test: build # run\n\tfmt: no\nrelease:\nbuild:\n", Facts{
		Extends:  []string{"base.mk"},
		Commands: []Command{{Build, "make build", ""}, {Test, "make test", ""}, {Test, "make check", ""}},
	}},
	{"base.mk", "%: base-% ;\nbase-lint:\n", Facts{Commands: []Command{{Lint, "make lint", ""}}}},
	{"Justfile", "fmt := 'x'\n@test *args:\n  go test\nrun target:\n  x\n", Facts{Commands: []Command{{Test, "just test", ""}}}},
	{"package.json", `{"name": "@a/cli", "description": "Sorts  mail.", "packageManager": "pnpm@9", "bin": "cli.js", "main": false,
		"exports": {".": {"import": "./dist/i.js"}}, "dependencies": {"zod": "3"}, "prettier": {},
		"scripts": {"test": "echo \"Error: no test specified\"", "start": "x", "test:unit": "x", "prepare": "x"}}`, Facts{
		Name: "@a/cli", Description: "Sorts mail.", Manager: "pnpm", Requires: []string{"zod"}, Tools: []string{"prettier"},
		Commands: []Command{{Setup, "npm install", ""}, {Run, "npm start", ""}, {Test, "npm run test:unit", ""}},
		Entries:  []Entry{{"cli", "cli.js"}, {"", "dist/i.js"}},
		Aliases:  []Alias{{".", []string{"./dist/i.js"}}},
	}},
	{"tsconfig.app.json", `{"extends": "../base", /* c */ "compilerOptions": {"baseUrl": "./src", "paths": {"@/*": ["*"],},},} // end`, Facts{
		Extends: []string{"../base"}, Roots: []string{"src"}, Aliases: []Alias{{"@/*", []string{"*"}}},
	}},
	{"pyproject.toml", "[project]\nname='m'\ndependencies=['httpx[h2]>=1']\nscripts={m='m.cli:main'}\noptional-dependencies={dev=['x']}\n[tool.ruff.lint]\n[tool.uv]\n", Facts{
		Name: "m", Manager: "uv", Requires: []string{"httpx"}, Tools: []string{"ruff"}, Entries: []Entry{{"m", "m.cli:main"}},
		Commands: []Command{{Setup, "pip install -e '.[dev]'", ""}},
	}},
	{"setup.py", "from setuptools import setup\ninstall_requires = ['a[b]>1', # it's\n 'c']\nsetup(name='m', long_description='no', description=\"It's m\",\n" +
		"package_dir={'': 'lib'}, entry_points={'console_scripts': ['m = m:go']})", Facts{
		Name: "m", Description: "It's m", Requires: []string{"a", "c"}, Roots: []string{"lib"}, Entries: []Entry{{"m", "m:go"}},
		Commands: []Command{{Setup, "pip install -e .", ""}},
	}},
	{"setup.cfg", "[options]\ninstall_requires =\n  a>=1\n[tool:pytest]\n", Facts{Requires: []string{"a"}, Tools: []string{"pytest"}}},
	{"tox.ini", "[testenv]\n[testenv:docs]\n[testenv:old]\n", Facts{Commands: []Command{{Test, "tox -e py", ""}, {Docs, "tox -e docs", ""}}}},
	{"requirements/dev.txt", "-r base.txt\n# c\nDjango==5 ; x\ngit+https://example.com/x\n", Facts{Requires: []string{"Django"}}},
	{"go.mod", "module m\nrequire a.io/b v1.0.0\nrequire a.io/c v1.0.0 // indirect\nreplace a.io/b => ../b\n", Facts{
		Name: "m", Requires: []string{"a.io/b"}, Aliases: []Alias{{"a.io/b", []string{"../b"}}},
		Commands: []Command{{Build, "go build ./...", ""}, {Test, "go test ./...", ""}, {Lint, "go vet ./...", ""}, {Format, "go fmt ./...", ""}},
	}},
	{"Cargo.toml", "[package]\nname='c'\ndescription.workspace=true\n[dependencies]\nserde='1'\n", Facts{
		Name: "c", Requires: []string{"serde"}, Entries: []Entry{{"c", "src/main.rs"}, {"", "src/lib.rs"}},
		Commands: []Command{{Build, "cargo build", ""}, {Test, "cargo test", ""}, {Lint, "cargo clippy", ""}, {Format, "cargo fmt", ""}},
	}},
	{"pom.xml", `<?xml version="1.0" encoding="ISO-8859-1"?><project><parent><artifactId>p</artifactId></parent><artifactId>a</artifactId></project>`, Facts{
		Name: "a", Commands: []Command{{Build, "mvn package", ""}, {Test, "mvn test", ""}},
	}},
	{"build.gradle.kts", "description = \"A cache\"\ndependencies {\n  api(\"g:guava:1\")\n}\n", Facts{
		Description: "A cache", Requires: []string{"g:guava"}, Commands: []Command{{Build, "gradle build", ""}, {Test, "gradle test", ""}},
	}},
	{"CMakeLists.txt", "PROJECT(z VERSION 1\n DESCRIPTION \"A codec\")\nenable_testing()\n", Facts{
		Name: "z", Description: "A codec",
		Commands: []Command{{Build, "cmake -B build && cmake --build build", ""}, {Test, "ctest --test-dir build", ""}},
	}},
	{".github/workflows/ci.yml", "jobs:\n  a:\n    steps:\n    - run: go test ${{ matrix.x }}\n    - run: echo hi && npm ci\n      working-directory: ./ui\n", Facts{
		Commands: []Command{{Setup, "npm ci", "ui"}},
	}},
	{".gitlab-ci.yml", "stages: [a]\nunit:\n  script:\n  - cd api\n  - poetry run pytest -q\n", Facts{Commands: []Command{{Test, "poetry run pytest -q", "api"}}}},
	{"ReadMe.md", "make test first\n```sh\nnpm install m\npip install m\n$ git clone u\n$ cd m/cmd\n$ go build # fast\n```\n```js\nmake\n```\n" +
		"Then:\n\n    go test ./...\n    black is a colour.\n", Facts{Commands: []Command{{Build, "go build", "cmd"}, {Test, "go test ./...", ""}}}},
	{"CONTRIBUTING.md", "```\ngit clone https://a.io/you/m.git\n```\nThen:\n```\ncd m\nmake\n```\n```\ncd m\npytest\n```\n",
		Facts{Commands: []Command{{Build, "make", ""}, {Test, "pytest", "m"}}}},
}

func TestRead(t *testing.T) {
	for _, s := range slices.Concat(samples, stackSamples) {
		t.Run(s.path, func(t *testing.T) {
			got := Read(Detect(s.path), []byte(s.text))
			windows := Read(Detect(s.path), []byte("\ufeff"+strings.ReplaceAll(s.text, "\n", "\r\n")))
			var viaJSON, viaGob *Facts
			var buf bytes.Buffer
			for _, err := range []error{
				json.NewEncoder(&buf).Encode(got), json.Unmarshal(buf.Next(buf.Len()), &viaJSON),
				gob.NewEncoder(&buf).Encode(got), gob.NewDecoder(&buf).Decode(&viaGob),
			} {
				if err != nil {
					t.Fatal(err)
				}
			}
			for name, facts := range map[string]*Facts{"clean": got, "BOM and CRLF": windows, "JSON": viaJSON, "gob": viaGob} {
				if diff := cmp.Diff(&s.want, facts, cmpopts.EquateEmpty()); diff != "" {
					t.Errorf("%s (-want +got):\n%s", name, diff)
				}
			}
		})
	}
}

func TestReadNothing(t *testing.T) {
	for path, text := range map[string]string{"main.go": "package a", "README.md": "# Hello", "package.json": "\n", "tsconfig.json": "{}", "readme.go": "\tmake"} {
		if got := Read(Detect(path), []byte(text)); got != nil {
			t.Errorf("%s: got %+v, want nil", path, got)
		}
	}
}

func TestReadMalformed(t *testing.T) {
	for _, tt := range []struct {
		kind       Kind
		text, want string
	}{
		{PackageJSON, "{\n\"name\": ", "line"},
		{PackageJSON, "[]", "array"},
		{TSConfig, strings.Repeat("[", 100_000), "nested"},
		{PyProject, "\n[project", "line 2"},
		{GoMod, "go 1.22", "no module"},
		{Maven, "<project>", "EOF"},
		{GitHubCI, "jobs: [", "yaml"},
		{Make, "\x00", "binary"},
		{Guide, strings.Repeat("a", maxSize+1), "at most"},
	} {
		if got := Read(tt.kind, []byte(tt.text)); got == nil || !strings.Contains(got.Problem, tt.want) {
			t.Errorf("%s: got %+v, want a problem with %q", tt.kind, got, tt.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, s := range slices.Concat(samples, stackSamples) {
		f.Add(string(Detect(s.path)), s.text)
	}
	f.Fuzz(func(t *testing.T, kind, text string) {
		if diff := cmp.Diff(Read(Kind(kind), []byte(text)), Read(Kind(kind), []byte(text))); diff != "" {
			t.Errorf("two readings differ:\n%s", diff)
		}
	})
}
