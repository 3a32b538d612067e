package guide_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tome/tome/localrun/tests/fixture"
	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/door/workflow"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/code/refresh"
	"github.com/tome/tome/shared/platform/source/dirsource"
	"github.com/tome/tome/shared/text/outline/treesitter"
)

// index takes names and contents in turn. The content "-> PATH" makes a symlink.
func index(t *testing.T, files ...string) *fixture.Installation {
	t.Helper()
	f, dir, archive := fixture.New(t), t.TempDir(), &txtar.Archive{}
	for file := range slices.Chunk(files, 2) {
		if target, ok := strings.CutPrefix(file[1], "-> "); ok {
			testkit.Check(os.MkdirAll(filepath.Join(dir, filepath.Dir(file[0])), 0o700))
			testkit.Check(os.Symlink(target, filepath.Join(dir, file[0])))
			continue
		}
		archive.Files = append(archive.Files, txtar.File{Name: file[0], Data: []byte(file[1])})
	}
	testkit.Check(txtar.Write(archive, dir))
	refresher := workflow.Refresher(f.Services)
	refresher.Grammar = treesitter.New()
	target := refresh.Target{Project: f.At.Project, Head: memory.BranchHead("main"), Branch: "main"}
	testkit.Must(refresher.Sync(t.Context(), target, func(context.Context) (refresh.Tree, error) {
		return refresh.Tree{Tree: dirsource.Open(dir), ID: "tree"}, nil
	}))
	return f
}

// check compares what is said of some guides, by their paths.
func check(t *testing.T, f *fixture.Installation, say func(client.Guide) string, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	for _, g := range testkit.Must(f.Pages.Guides(t.Context(), f.At)).Guides {
		if _, ok := want[g.Path]; ok {
			got[g.Path] = say(g)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func crate(t *testing.T, more ...string) *fixture.Installation {
	t.Helper()
	return index(t, append(more,
		"site/Cargo.toml", "[package]\nname = \"site\"\n",
		"site/src/lib.rs", `mod body;
mod route;
mod shown;

#[test]
fn plain() { body::empty(); }

#[tokio::test]
#[should_panic]
async fn awaited() { body::full(); }

pub fn serve(r: Probe) { r.test(); }
pub fn after() { route::find(); }
`,
		"site/src/body/README.md", "# Body\n\nHolds the bodies of requests.\n",
		"site/src/body/mod.rs", "pub fn empty() {}\npub fn full() {}\n\n#[test]\nfn reads() {}\n",
		"site/src/route/README.md", "# Route\n\nFinds the handler of a request.\n",
		"site/src/route/mod.rs", "pub fn find() {}\n",
		"site/src/shown/README.md", "# Shown\n\nThis module has no tests.\n",
		"site/src/shown/mod.rs", "pub fn show() {}\n",
		"site/tests/route.rs", "use site::route::find;\n\n#[test]\nfn finds() { find(); }\n",
	)...)
}

func TestARustTestIsNoUse(t *testing.T) {
	check(t, crate(t), func(g client.Guide) string { return fmt.Sprint(len(g.Symbols)) }, map[string]string{"site/src/body": "0", "site/src/route": "1"})
}

func TestAnImportForRustTestsIsNoUse(t *testing.T) {
	f := crate(t, "aid/Cargo.toml", "[package]\nname = \"aid\"\n",
		"aid/src/lib.rs", "#[cfg(test)]\nuse site::body::empty;\npub use site::shown::*;\n#[cfg(test)]\nmod tests { use site::route::*; }\n")
	check(t, f, func(g client.Guide) string { return fmt.Sprint(g.Uses) }, map[string]string{"aid": "[site/src/shown]"})
}

func TestCargoRunsACratesOwnTests(t *testing.T) {
	f := index(t, "a/Cargo.toml", "[package]\nname = \"a\"\n", "a/src/lib.rs", "pub fn f() {}\n", "a/tests/suite/main.rs", "#[test]\nfn g() {}\n",
		"b/Cargo.toml", "[package]\nname = \"b\"\n", "b/src/lib.rs", "pub fn f() {}\n", "b/benches/speed.rs", "fn main() {}\n")
	check(t, f, func(g client.Guide) string { return g.TestCommand }, map[string]string{"a": "cd ./a && cargo test", "b": ""})
}

func TestCargoRunsAModulesTests(t *testing.T) {
	check(t, crate(t), func(g client.Guide) string { return g.TestCommand }, map[string]string{
		"site":           "cd ./site && cargo test",
		"site/src/body":  "cd ./site && cargo test body::",
		"site/src/route": "cd ./site && cargo test --test=route",
		"site/src/shown": "",
	})
	check(t, crate(t, "CONTRIBUTING.md", "```\ncargo clippy --all-features\n```\n"), func(g client.Guide) string { return g.TestCommand },
		map[string]string{"site/src/body": "cd ./site && cargo test --all-features body::"})
}

func TestVitestRunsTestsThatTakeItsGlobals(t *testing.T) {
	var many []string
	for i := range 9 {
		many = append(many, fmt.Sprintf("jsx/%d.ts", i), "export const a = 1\n", fmt.Sprintf("jsx/%d.test.ts", i), "it('draws', () => {})\n")
	}
	f := index(t, append(many, "package.json", "{}", "vitest.config.ts", "export default {}\n",
		"url/url.ts", "export function join() {}\n", "url/url.test.ts", "it('joins', () => {})\n",
		"bun/bun.ts", "export function serve() {}\n", "bun/bun.test.ts", "import { it } from 'bun:test'\n",
	)...)
	check(t, f, func(g client.Guide) string { return g.TestCommand },
		map[string]string{"url": "npx vitest run url/url.test.ts", "jsx": "npx vitest run jsx", "bun": ""})
}

func TestExportsAreWaysIn(t *testing.T) {
	f := index(t,
		"package.json", `{"name": "web", "exports": {".": "./dist/index.js", "./package.json": "./package.json",
			"./cors": {"types": "./dist/types/cors/index.d.ts", "import": "./dist/cors/index.js"}, "./utils/*": "./dist/utils/*.js"}}`,
		"src/index.ts", "export class App {}\n",
		"src/context.ts", "export class Context {}\n",
		"src/cors/index.ts", "import { parse } from '../header/parse'\nexport function cors() { parse() }\n",
		"src/header/parse.ts", "export function parse() {}\n",
		"src/utils/url.ts", "export function join() {}\n",
	)
	check(t, f, func(g client.Guide) string { return fmt.Sprint(g.Starts, g.WaysIn) }, map[string]string{
		"src":        "[{src/index.ts library web}] []",
		"src/cors":   "[{src/cors/index.ts library web/cors}] []",
		"src/utils":  "[{src/utils/url.ts library web/utils/url}] []",
		"src/header": fmt.Sprint("[] ", []client.WayIn{{Files: []string{"src/cors/index.ts"}, To: client.Anchor{Path: "src/header/parse.ts", Symbol: "parse"}}}),
	})
}

func TestAReadmeThatIsASymlink(t *testing.T) {
	f := index(t, "docs/intro.md", "Sends an invoice for each order.\n", "mail/a.py", "f()\n", "mail/README.md", "-> ../docs/intro.md",
		"shop/a.py", "f()\n", "shop/README.md", "-> docs/intro.md")
	check(t, f, func(g client.Guide) string { return g.Source + ": " + g.About },
		map[string]string{"mail": "docs/intro.md: Sends an invoice for each order.", "shop": ": "})
}
