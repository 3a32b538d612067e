package impact_test

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tome/tome/localrun/tests/fixture"
	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/ask/impact"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/door/workflow"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/code/refresh"
	"github.com/tome/tome/shared/platform/source"
	"github.com/tome/tome/shared/platform/source/dirsource"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/outline/treesitter"
)

var grammar = sync.OnceValue(treesitter.New)

// files are contents by path.
type files map[string]string

func stacks() files {
	all := files{}
	for _, f := range testkit.Must(txtar.ParseFile("testdata/stacks.txtar")).Files {
		all[f.Name] = string(f.Data)
	}
	return all
}

// An edit replaces a text in a file. With no old text it writes the file, and with neither it deletes it.
type edit struct{ path, old, new string }

func (f files) with(edits ...edit) files {
	f = maps.Clone(f)
	for _, e := range edits {
		switch {
		case e.old != "":
			f[e.path] = strings.Replace(f[e.path], e.old, e.new, 1)
		case e.new != "":
			f[e.path] = e.new
		default:
			delete(f, e.path)
		}
	}
	maps.DeleteFunc(f, func(_, text string) bool { return text == "" })
	return f
}

func (f files) tree(t *testing.T) source.Tree {
	dir, archive := t.TempDir(), new(txtar.Archive)
	for name, text := range f {
		archive.Files = append(archive.Files, txtar.File{Name: name, Data: []byte(text)})
	}
	testkit.Check(txtar.Write(archive, dir))
	return dirsource.Open(dir)
}

func (f files) indexIn(t *testing.T, w *fixture.Installation) *fixture.Installation {
	refresher := workflow.Refresher(w.Services)
	refresher.Grammar = grammar()
	target := refresh.Target{Project: w.At.Project, Head: memory.BranchHead("main"), Branch: "main"}
	testkit.Must(refresher.Sync(t.Context(), target, func(context.Context) (refresh.Tree, error) {
		return refresh.Tree{Tree: f.tree(t), ID: fmt.Sprint(f)}, nil
	}))
	return w
}

func diff(t *testing.T, before, after files) []client.ChangedFile {
	changes, _, err := impact.Diff(t.Context(), before.tree(t), after.tree(t), grammar())
	return testkit.Must(changes, err)
}

func find(t *testing.T, w *fixture.Installation, req client.ImpactRequest) client.Impact {
	return testkit.Must(impact.Find(t.Context(), w.Decisions, w.At, req))
}

// brief lists a reply's files with "!" before a broken one, "?" before a possible one and "+" before a test.
func brief(r client.Impact) string {
	var all []string
	for _, d := range r.Files {
		all = append(all, map[bool]string{true: "!"}[d.Broken]+d.Path)
	}
	all = append(all, lists.Map(r.Possible, func(d client.Dependent) string { return "?" + d.Path })...)
	return strings.Join(append(all, lists.Map(r.Tests, func(path string) string { return "+" + path })...), " ")
}

func TestTargets(t *testing.T) {
	w := stacks().indexIn(t, fixture.New(t))
	for _, tt := range []struct {
		target, want, notKnown string
		depth                  int
	}{
		{target: "pay/pay.go#Retry", want: "cart/cart.go cmd/main.go +cart/cart_test.go"},
		{target: "Retry", depth: 1, want: "cart/cart.go +cart/cart_test.go"},
		{target: "Refund", want: "desk/desk.go +pay/refund_test.go"},
		{target: "Bank.Send", want: "?desk/desk.go"},
		{target: "pay.go", want: "desk/desk.go cart/cart.go cmd/main.go +pay/refund_test.go +cart/cart_test.go"},
		{target: "cart/", want: "cmd/main.go +cart/cart_test.go"},
		{target: "web/money.ts#format", want: "web/page.ts web/index.ts"},
		{target: "Shape.area", want: "web/page.ts"},
		{target: "web/setup.ts", want: "web/boot.ts"},
		{target: "push", want: "worker.py jobs/__init__.py"},
		{target: "lib/app/clock.rb", want: "lib/app/timer.rb", notKnown: "Ruby"},
		{target: "Mail.deliver", notKnown: "Ruby"},
		{target: "init.lua", notKnown: "not read in lua"},
		{target: "go.mod", notKnown: "not code"},
		{target: "MAX_ROWS", notKnown: "report.py"},
		{target: "tax"},
	} {
		got := find(t, w, client.ImpactRequest{Targets: []string{tt.target}, Depth: tt.depth})
		notKnown := strings.Join(got.NotKnown, "; ")
		if brief(got) != tt.want || !strings.Contains(notKnown, tt.notKnown) || (notKnown == "") != (tt.notKnown == "") {
			t.Errorf("%s: got %q, and %q not known; want %q, and %q", tt.target, brief(got), notKnown, tt.want, tt.notKnown)
		}
	}
	if got := find(t, w, client.ImpactRequest{Targets: []string{"pay"}, Limit: 1}); len(got.Files) != 1 || got.Totals.Files != 3 {
		t.Errorf("a list that is cut has %d of %d files, want 1 of 3", len(got.Files), got.Totals.Files)
	}
	for code, req := range map[client.ErrorCode]client.ImpactRequest{
		client.CodeNotFound: {Targets: []string{"Send"}}, // two have the name
		client.CodeInvalid:  {Depth: impact.MaxDepth + 1},
		client.CodeTooLarge: {Changes: make([]client.ChangedFile, 5001)},
	} {
		if _, err := impact.Find(t.Context(), w.Decisions, w.At, req); client.CodeOf(err) != code {
			t.Errorf("got %v, want %s", err, code)
		}
	}
}

type change struct {
	name           string
	edits          []edit
	subjects, want string
}

func changes() []change {
	return []change{
		{"a body", []edit{{"pay/pay.go", "return 2", "return 3"}}, "pay/pay.go#Refund", "desk/desk.go +pay/refund_test.go"},
		{"a comment", []edit{{"pay/pay.go", "money", "cash"}}, "", ""},
		{"a docstring and an import", []edit{{"jobs/queue.py", "Holds", "Keeps"}, {"jobs/queue.py", "import os", "import os\nimport re"}}, "", ""},
		{"a decorator", []edit{{"jobs/queue.py", "@staticmethod", "@cache"}}, "jobs/queue.py#Queue.size", ""},
		{"what an import stands for", []edit{{"jobs/queue.py", "import os", "import nt as os"}},
			"jobs/queue.py#os jobs/queue.py#push", "worker.py jobs/__init__.py"},
		{"a statement at the top", []edit{{"web/setup.ts", "ready", "set"}}, "web/setup.ts", "web/boot.ts"},
		{"a renamed function", []edit{{"pay/pay.go", "func Retry", "func Again"}}, "pay/pay.go#Again", "!cart/cart.go cmd/main.go +cart/cart_test.go"},
		{"a rename with its caller", []edit{{"web/money.ts", "round", "floor"}, {"web/tax.ts", "{ round }", "{ floor }"}, {"web/tax.ts", "round", "floor"}},
			"web/money.ts#floor web/tax.ts#tax", ""},
		{"a function moved within its package", []edit{
			{"pay/pay.go", "func Refund() int { return 2 }", ""}, {"pay/back.go", "", "package pay\n\nfunc Refund() int { return 2 }\n"},
		}, "pay/back.go", "desk/desk.go +pay/refund_test.go"},
		{"a renamed file", []edit{{"web/setup.ts", "", ""}, {"web/start.ts", "", "console.log('ready');\n"}}, "web/start.ts", "!web/boot.ts"},
		{"a file that became a folder", []edit{{"web/setup.ts", "", ""}, {"web/setup/index.ts", "", "console.log('ready');\n"}},
			"web/setup/index.ts", "web/boot.ts"},
		{"a deleted package", []edit{{"cart/cart.go", "", ""}, {"cart/cart_test.go", "", ""}}, "", "!cmd/main.go"},
		{"a dropped re-export", []edit{{"jobs/__init__.py", "from .queue import push", "import os"}}, "", "!worker.py"},
		{"a deleted class that nothing imports", []edit{{"lib/app/clock.rb", "", ""}}, "", "!lib/app/timer.rb"},
		{"a method that a library's class has too", []edit{{"table.py", "    def keys(self): pass\n", ""}}, "", "?report.py"},
		{"an excluded file", []edit{{".tomeignore", "", "secret/\n"}, {"secret/key.go", "", "package secret\n\nfunc Key() {}\n"}}, ".tomeignore", ""},
	}
}

func TestDiffs(t *testing.T) {
	before := stacks()
	behind := before.indexIn(t, fixture.New(t))
	for _, tt := range changes() {
		t.Run(tt.name, func(t *testing.T) {
			after := before.with(tt.edits...)
			req := client.ImpactRequest{Changes: diff(t, before, after)}
			got := find(t, after.indexIn(t, fixture.New(t)), req)
			if subjects := strings.Join(got.Subjects, " "); subjects != tt.subjects || brief(got) != tt.want {
				t.Errorf("got %q of %q, want %q of %q\n%+v", brief(got), subjects, tt.want, tt.subjects, req.Changes)
			}
			// An envoy that the change has not reached says so, and calls nothing broken that is not.
			stale := find(t, behind, req)
			if len(stale.NotKnown) == 0 || stale.Totals.Broken > got.Totals.Broken {
				t.Errorf("from the old snapshot, got %q and %q not known", brief(stale), stale.NotKnown)
			}
			if stale.Totals.Broken < got.Totals.Broken && tt.name != "a dropped re-export" {
				t.Errorf("from the old snapshot, got %q, want %q", brief(stale), tt.want)
			}
		})
	}
}

func TestIncrementalEqualsFresh(t *testing.T) {
	base, all := stacks(), changes()
	w, random := base.indexIn(t, fixture.New(t)), rand.New(rand.NewPCG(1, 2))
	for range 14 { // enough for segments to be merged
		now := base
		for _, i := range random.Perm(len(all))[:4] {
			now = now.with(all[i].edits...)
		}
		now.indexIn(t, w)
		fresh := now.indexIn(t, fixture.New(t))
		for _, req := range []client.ImpactRequest{{Changes: diff(t, base, now)}, {Targets: []string{"pay", "web", "jobs", "lib"}, Depth: 3}} {
			got, want := find(t, w, req), find(t, fresh, req)
			got.Memories, want.Memories = nil, nil // a rule's date is when it appeared
			if !reflect.DeepEqual(got, want) || len(got.Subjects)+len(got.Removed) == 0 {
				t.Fatalf("after refreshes:\n%+v\nafresh:\n%+v", got, want)
			}
		}
	}
}

func TestMemories(t *testing.T) {
	w := stacks().indexIn(t, fixture.New(t))
	old := w.Decide("`Retry` gives up after 3 attempts")
	w.Decide("`Retry` gives up after 5 attempts", old)
	w.Decide("`Refund` needs an approval")
	w.Decide("`Checkout` must be idempotent")
	w.Decide("Retry a failed charge at night")
	w.Decide("Flaky builds get one retry")
	w.Decide("Nothing in pay/ may import the cart")
	got := lists.Map(find(t, w, client.ImpactRequest{Targets: []string{"Retry"}}).Memories, func(b client.Bearing) string { return b.Text })
	want := []string{"after 5 attempts", "Nothing in pay/", "idempotent", "at night", "card number"}
	if !slices.EqualFunc(got, want, strings.Contains) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestARustFileMayHoldItsOwnTests(t *testing.T) {
	w := files{
		"Cargo.toml": "[package]\nname = \"a\"\n",
		"src/lib.rs": "pub fn parse_size() {}\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn reads() {\n        super::parse_size();\n    }\n}\n",
	}.indexIn(t, fixture.New(t))
	if got := find(t, w, client.ImpactRequest{Targets: []string{"parse_size"}}).Tests; !slices.Equal(got, []string{"src/lib.rs"}) {
		t.Errorf("got %q", got)
	}
	pack := testkit.Must(w.Packs.Compile(t.Context(), w.At, client.CompileRequest{Goal: "parse_size is slow", BudgetTokens: 500}))
	if !strings.Contains(pack.Text, "tests.reads") {
		t.Errorf("want the test in:\n%s", pack.Text)
	}
}
