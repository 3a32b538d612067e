package replay

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/platform/source/sourcetest"
)

const testdata = "../../testdata"

// expect runs the replay, and checks its status and what it printed. As on
// make's command line, an argument NAME=value sets a variable.
func expect(t *testing.T, args []string, status int, texts ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	env, flags := map[string]string{}, []string{"-testdata", testdata}
	for _, arg := range args {
		if name, value, _ := strings.Cut(arg, "="); name == "CHAOS" || name == "SEED" {
			env[name] = value
		} else {
			flags = append(flags, arg)
		}
	}
	got := Main(t.Context(), flags, func(name string) string { return env[name] }, &stdout, &stderr)
	output := stdout.String() + stderr.String()
	if got != status || strings.Contains(output, "All is well") != (status == 0) || status == 0 && stderr.Len() > 0 {
		t.Fatalf("got status %d, want %d, after:\n%s", got, status, output)
	}
	for _, text := range texts {
		if !strings.Contains(output, text) {
			t.Errorf("%q is not in:\n%s", text, output)
		}
	}
	return output
}

func TestSample(t *testing.T) {
	t.Parallel()
	expect(t, nil, 0, "Nothing known", "defined at internal/retry/breaker.go", "defined at internal/payment/breaker.go", "7 answers", "11 deliveries",
		"retry.go: [mock] Package retry", "[mock] See internal/retry/retry.go", "the sweep's timer fires", "row writes",
		"per webhook delivery.  (superseded by m", "patch from pack", "an illustration, not evidence",
		"repeats no tool", "holds that denial", "gets that draft, once")
}

func TestChaos(t *testing.T) {
	for _, seed := range []string{"SEED=1", "SEED=2"} {
		t.Run(seed, func(t *testing.T) {
			t.Parallel()
			if output := expect(t, []string{"CHAOS=1", seed}, 0, seed); !regexp.MustCompile(`Injected \d\d+ faults`).MatchString(output) {
				t.Errorf("too few faults were injected:\n%s", output)
			}
		})
	}
}

func TestChangedMemoryIsNoticed(t *testing.T) {
	clean := fingerprint{"the heads: 1", "the summary: 2"}
	for _, faulty := range []fingerprint{{"the heads: 1", "the summary: 3"}, {"the heads: 1"}} {
		if clean.compare(faulty) == nil || clean.digest() == faulty.digest() {
			t.Errorf("%q passes for %q", faulty, clean)
		}
	}
}

func TestWrongOutcomeFails(t *testing.T) {
	for _, tc := range []struct{ name, file, from, to, want string }{
		{"answer", "repo/1-start.txtar", "ParseCookie", "ReadCookie", `wrong answer to "Where is ParseCookie defined?"`},
		{"reversal", "handoff/courier.txtar", "Change of plan: allow 4 attempts per webhook delivery instead of 8.", "Thanks.", "no decision of courier was superseded"},
		{"reply", "events/push.http", "refs/heads/main", "refs/heads/other", "push: the webhook answered 200, not 202"},
		{"snapshot", "events/push.http", "refs/heads/main", "refs/heads/release/2.0", "wrong snapshots after push"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			testkit.NoError(t, os.CopyFS(dir, os.DirFS(testdata)))
			data, err := os.ReadFile(filepath.Join(dir, tc.file))
			testkit.NoError(t, err)
			testkit.NoError(t, os.WriteFile(filepath.Join(dir, tc.file), []byte(strings.ReplaceAll(string(data), tc.from, tc.to)), 0o644))
			expect(t, []string{"-testdata", dir}, 1, tc.want)
		})
	}
}

func TestFault(t *testing.T) {
	answer := client.Answer{
		Basis: client.Basis{Commit: "new"}, Answer: "Open is defined at a.go:3",
		Sources: []client.Source{{Path: "a.go", Lines: []int{3, 5}}},
	}
	for _, tc := range []struct {
		q            question
		commit, want string
	}{
		{definedIn("Open", "a.go:3"), "new", ""},
		{definedIn("Open", "a.go:3"), "old", "it rests on commit new, not old"},
		{definedIn("Open", "b.go"), "new", `it does not say "is defined at b.go"`},
		{question{cites: []string{"a.go", "b.go"}}, "new", "it does not cite b.go"},
		{undefined("Open"), "new", "it points at a declaration, and there is none"},
	} {
		if got := tc.q.fault(answer, tc.commit); got != tc.want {
			t.Errorf("%+v: got %q, want %q", tc.q, got, tc.want)
		}
	}
}

// describeFolder describes everything under dir, the .git folder included.
func describeFolder(t *testing.T, dir string) (lines []string) {
	t.Helper()
	testkit.NoError(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			lines = append(lines, path+" "+fs.FormatFileInfo(info)+" "+info.ModTime().String())
		}
		return err
	}))
	return lines
}

func TestOwnRepository(t *testing.T) {
	const defined = "parse_invoice_total (function) is defined at billing/invoice.py:1"
	for _, tc := range []struct {
		name    string
		prepare func(*sourcetest.Repo) (subfolder string)
		want    []string
	}{
		{"subfolder of a dirty worktree", func(r *sourcetest.Repo) string {
			r.Write("billing/invoice.py", "def uncommitted(): pass\n")
			return "billing"
		}, []string{defined, "Who imports billing/invoice.py?", "make test", "handle parse invoice total?"}},
		{"shallow clone", func(r *sourcetest.Repo) string {
			r.Commit("Second")
			r.Git("clone", "--quiet", "--depth=1", "file://"+r.Dir, "shallow")
			return "shallow"
		}, []string{defined}},
		{"missing blob", func(r *sourcetest.Repo) string {
			hash := r.Git("rev-parse", "HEAD:Makefile")
			r.Remove(".git/objects/" + hash[:2] + "/" + hash[2:])
			r.Remove("Makefile")
			return ""
		}, []string{defined, "leaves out 1 entry"}},
		{"no git", func(r *sourcetest.Repo) string {
			r.Remove(".git")
			return ""
		}, []string{defined, "a folder with no git"}},
		{"no code", func(r *sourcetest.Repo) string {
			r.Git("rm", "-r", "--quiet", "billing", "main.py", "Makefile")
			r.Commit("Keep the notes")
			return ""
		}, []string{"Indexed 1 file", "3 answers"}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			t.Parallel()
			r := sourcetest.NewRepo(t)
			r.Write("Makefile", "test:\n\tpytest\n")
			r.Write(`a "note" \ on café.txt`, "No line end")
			r.Write("billing/invoice.py", "def parse_invoice_total(text):\n    return int(text)\n")
			r.Write("main.py", "from billing.invoice import parse_invoice_total\n")
			r.Commit("First")
			dir := filepath.Join(r.Dir, tc.prepare(r))
			before := describeFolder(t, r.Dir)
			expect(t, []string{"-repo", dir}, 0, tc.want...)
			if diff := cmp.Diff(before, describeFolder(t, r.Dir)); diff != "" {
				t.Errorf("the repository was written to:\n%s", diff)
			}
		})
	}
}

func TestUnusableInput(t *testing.T) {
	empty := t.TempDir()
	expect(t, []string{"-repo", filepath.Join(empty, "absent")}, 1, "is not a folder")
	expect(t, []string{"-repo", empty}, 1, "has no file to index")
	expect(t, []string{"-repo", sourcetest.NewRepo(t).Dir}, 1, "has no file to index")
	expect(t, []string{"-testdata", empty}, 1, "read the sample")
	expect(t, []string{"CHAOS=lots"}, 2, "CHAOS is 1 or 0")
	expect(t, []string{"CHAOS=1", "SEED=-1"}, 2, "SEED is a whole number")
	expect(t, []string{empty}, 2, "name a repository with -repo")
}
