package gitsource

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/platform/source"
	"github.com/tome/tome/shared/platform/source/sourcetest"
)

func discover(t *testing.T, dir string) *Checkout {
	t.Helper()
	c, err := Discover(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestConformance(t *testing.T) {
	sourcetest.RunRepo(t, func(t *testing.T, r *sourcetest.Repo) source.Repo { return discover(t, r.Dir) })
}

func TestDiscover(t *testing.T) {
	r := sourcetest.NewRepo(t)
	in := func(path string) string { return filepath.Join(r.Dir, path) }
	check := func(dir string, want Checkout) {
		t.Helper()
		got := discover(t, in(dir))
		if got.filters = nil; !reflect.DeepEqual(*got, want) {
			t.Errorf("from %q:\n got %+v\nwant %+v", dir, *got, want)
		}
	}
	// As in a hook of some other repository.
	t.Setenv("GIT_DIR", sourcetest.NewRepo(t).Dir+"/.git")
	t.Setenv("GIT_WORK_TREE", t.TempDir())

	r.Write("a/b/HEAD", "")
	want := Checkout{Root: r.Dir, CommonDir: in(".git"), Branch: "main"}
	check("", want)
	check("a/b", want)

	want.Head, want.Origin = r.Commit("Start"), "https://example.invalid/shop.git"
	r.Git("remote", "add", "origin", want.Origin)
	r.Symlink("link", "a/b")
	for _, dir := range []string{"", "a/b", "link", ".git", ".git/refs"} {
		check(dir, want)
	}

	r.Git("clone", "--bare", ".", "line\nend.git")
	bare := Checkout{Root: in("line\nend.git"), CommonDir: in("line\nend.git"), Bare: true, Branch: "main", Head: want.Head, Origin: r.Dir + "/."}
	check("line\nend.git", bare)
	check("line\nend.git/refs", bare)

	r.Git("worktree", "add", "--detach", "linked")
	check("linked/a", Checkout{Root: in("linked"), CommonDir: want.CommonDir, Head: want.Head, Origin: want.Origin})

	r.Git("update-ref", "refs/tags/HEAD", want.Head)
	check("", want)
}

func TestDiscoverFailures(t *testing.T) {
	plain, r, broken := t.TempDir(), sourcetest.NewRepo(t), sourcetest.NewRepo(t)
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(plain))
	broken.Write(".git/config", "[")
	check := func(dir string, wantNotRepository bool) {
		t.Helper()
		if _, err := Discover(t.Context(), dir); err == nil || errors.Is(err, ErrNotRepository) != wantNotRepository {
			t.Errorf("%s: got %v, want ErrNotRepository: %v", dir, err, wantNotRepository)
		}
	}
	check(plain, true)
	check(broken.Dir, false)
	check(filepath.Join(plain, "absent"), false)
	t.Setenv("PATH", plain)
	check(plain, true)
	check(r.Dir, false)
}

func TestDefaultBranch(t *testing.T) {
	r := sourcetest.NewRepo(t)
	r.Commit("Start")
	for _, step := range []struct{ command, want string }{
		{"branch --move work", "work"},
		{"branch master", "master"},
		{"branch main", "main"},
		{"update-ref refs/remotes/origin/trunk HEAD", "main"},
		{"symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/trunk", "main"},
		{"branch trunk", "trunk"},
		{"config core.bare true", "work"},
	} {
		r.Git(strings.Fields(step.command)...)
		got, err := discover(t, r.Dir).Branches(t.Context())
		testkit.NoError(t, err)
		sourcetest.Equal(t, step.command, got.Default, step.want)
	}
}

func TestAtTakesOnlyHashes(t *testing.T) {
	r := sourcetest.NewRepo(t)
	r.Commit("Start")
	c := discover(t, r.Dir)
	sourcetest.Equal(t, "empty tree", sourcetest.Contents(t, c.At("")), map[string]string{})
	for _, commit := range []string{"HEAD", "--all", strings.Repeat("1", 40)} {
		if _, err := c.At(commit).Entries(t.Context()); err == nil {
			t.Errorf("At(%q) has entries", commit)
		}
	}
}

func TestIncompleteCopies(t *testing.T) {
	r := sourcetest.NewRepo(t)
	r.Commit("Start")
	r.Write("small", "x")
	r.Write("promised", strings.Repeat("x", 2000))
	head := r.Commit("Add files")
	want := map[string]string{"small": "x", "promised": sourcetest.Missing}

	r.Git("config", "uploadpack.allowFilter", "true")
	clone := t.TempDir()
	r.Git("clone", "--no-checkout", "--depth=1", "--filter=blob:limit=1k", "file://"+r.Dir, clone)
	tree := discover(t, clone).At(head)
	sourcetest.Equal(t, "partial clone", sourcetest.Contents(t, tree), want)
	history, err := tree.History(t.Context(), 10)
	testkit.NoError(t, err)
	sourcetest.Equal(t, "commits of a shallow clone", len(history), 1)

	hash := r.Git("rev-parse", "HEAD:promised")
	testkit.NoError(t, os.Remove(filepath.Join(r.Dir, ".git/objects", hash[:2], hash[2:])))
	tree = discover(t, r.Dir).At(head)
	sourcetest.Equal(t, "lost object, but for its file", sourcetest.Contents(t, tree)["promised"], strings.Repeat("x", 2000))
	r.Write("promised", strings.Repeat("y", 2000))
	r.Write("small", "y")
	sourcetest.Equal(t, "lost object, and other files", sourcetest.Contents(t, tree), want)
}

func TestAPipeInAFoldersPlaceIsNotOpened(t *testing.T) {
	r := sourcetest.NewRepo(t)
	r.Write("folder/file", "x")
	head := r.Commit("Start")
	testkit.NoError(t, os.RemoveAll(filepath.Join(r.Dir, "folder")))
	if err := exec.Command("mkfifo", filepath.Join(r.Dir, "folder")).Run(); err != nil {
		t.Skip(err)
	}
	sourcetest.Equal(t, "contents", sourcetest.Contents(t, discover(t, r.Dir).At(head)), map[string]string{"folder/file": "x"})
}

func TestSHA256(t *testing.T) {
	sourcetest.RunTree(t, func(t *testing.T, r *sourcetest.Repo) source.Tree {
		r.Remove(".git")
		r.Git("init", "--object-format=sha256", "--initial-branch=main")
		uncommitted := sourcetest.Entries(t, changes(t, r).Tree())
		for i := range uncommitted {
			uncommitted[i].Uncommitted = false
		}
		r.Commit("Add files")
		tree := changes(t, r).Tree()
		sourcetest.Equal(t, "entries before the commit", uncommitted, sourcetest.Entries(t, tree))
		return tree
	})
}
