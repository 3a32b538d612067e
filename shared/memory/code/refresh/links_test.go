package refresh

import (
	"context"
	"path/filepath"
	"testing"

	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/platform/source"
	"github.com/tome/tome/shared/platform/source/gitsource"
	"github.com/tome/tome/shared/platform/source/sourcetest"
)

func TestAReadmeThatIsASymlink(t *testing.T) {
	const invoices, bills, orders = "Sends an invoice for each order.", "Sends a bill for each order.", "Takes orders from the web."
	laptop, cloud, repo := newWorld(t), newWorld(t), sourcetest.NewRepo(t)
	cloud.Repo = func(ctx context.Context, _ project.Project) (source.Repo, error) {
		return gitsource.Discover(ctx, repo.Dir)
	}
	write := func(path, content string) func() { return func() { repo.Write(path, content) } }
	link := func(target string) func() {
		return func() {
			repo.Remove("README.md")
			repo.Symlink("README.md", target)
		}
	}
	repo.Write("a/README.md", invoices)
	repo.Write("b/intro.md", orders)
	repo.Write("main.go", "package main\n")
	for _, step := range []struct {
		name            string
		do              func()
		purpose, target string
	}{
		{"a link", link("a/README.md"), invoices, "a/README.md"},
		{"an edit elsewhere", write("main.go", "package main\n\n"), invoices, "a/README.md"},
		{"an edit of the target", write("a/README.md", bills), bills, "a/README.md"},
		{"another target", link("./a/../b/intro.md"), orders, "b/intro.md"},
		{"the target is excluded", write(".tomeignore", "b/\n"), "", ""},
		{"and allowed again", write(".tomeignore", ""), orders, "b/intro.md"},
		{"the target is deleted", func() { repo.Remove("b") }, "", ""},
		{"and comes back", write("b/intro.md", orders), orders, "b/intro.md"},
		{"an absolute target", link("/a/README.md"), "", ""},
		{"a way out and in again", link("../" + filepath.Base(repo.Dir) + "/a/README.md"), "", ""},
		{"a link to itself", link("README.md"), "", ""},
	} {
		step.do()
		repo.Commit(step.name)
		laptop.syncWorktree(repo)
		cloud.ask("main")
		cloud.drain()
		for name, w := range map[string]*world{"laptop": laptop, "cloud": cloud} {
			o, err := w.Code.RecallProject(t.Context(), w.at("main"))
			w.check(err)
			if kept := w.draft("main").Links()["README.md"]; o.Purpose != step.purpose || o.PurposeSource != step.target || kept != step.target {
				t.Errorf("%s, %s: got %q from %q with a link to %q, want %q from %q", step.name, name, o.Purpose, o.PurposeSource, kept, step.purpose, step.target)
			}
		}
	}
}

func TestAPurgeTakesALinksTarget(t *testing.T) {
	w, repo := newWorld(t), sourcetest.NewRepo(t)
	repo.Write(vault, "Sails to Zanzibar for each of the shops.\n")
	repo.Symlink("README.md", vault)
	repo.Commit("first")
	repo.Git("branch", "old")
	checkout, err := gitsource.Discover(t.Context(), repo.Dir)
	w.check(err)
	w.sync(checkout, "old")
	if got := w.draft("old").Links()["README.md"]; got != vault {
		t.Fatalf("got a link to %q, want %q", got, vault)
	}
	repo.Write(".tomeignore", "vault/\n")
	repo.Commit("second")
	w.syncGit(repo)
	o, err := w.Code.RecallProject(t.Context(), w.at("old"))
	w.check(err)
	if links := w.draft("old").Links(); len(links) > 0 || o.Purpose != "" {
		t.Errorf("got the links %v and the purpose %q, want neither", links, o.Purpose)
	}
}
