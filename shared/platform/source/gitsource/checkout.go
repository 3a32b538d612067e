// Package gitsource reads a local repository through the git program, version
// 2.31 or later.
//
// The repository need not be trusted. Nothing is written to it, nothing is
// fetched, and no program that its configuration names is run.
package gitsource

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tome/tome/shared/platform/birth"
)

// ErrNotRepository means that a folder is in no git repository.
var ErrNotRepository = errors.New("not a git repository")

const branchPrefix = "refs/heads/"

// A Checkout is a worktree or a bare repository, as [Discover] found it.
type Checkout struct {
	Root      string // the worktree's top, or the git folder if bare
	CommonDir string // absolute, links resolved, shared by all worktrees
	Bare      bool
	Branch    string // empty if detached
	Rebasing  string // the branch for whose rebase HEAD is detached
	Head      string // empty before the first commit
	Origin    string // origin's URL as configured, credentials included, or empty

	// Usual, if the caller sets it, is the branch that was the default so far.
	Usual string
	// CacheDir, if the caller sets it, is the absolute path of a folder for what
	// makes the next [Checkout.Changes] quicker.
	CacheDir string

	sha256  bool
	partial bool     // some objects are only promised
	filters []string // the keys that configure content filters

	reflogs map[string][]logEntry // by branch, once they have been read

	noIndexCopy bool // the configuration rules out an [indexCopy]
}

// Discover finds the repository that holds dir. It returns [ErrNotRepository]
// if there is none, also when git is not installed and no folder looks like one.
func Discover(ctx context.Context, dir string) (*Checkout, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return nil, err
	}
	seen := &momentOf(ctx).checkouts
	if c, ok := seen.Load(dir); ok {
		return new(c.(Checkout)), nil
	}
	c := new(Checkout)
	configured := make(chan error, 1)
	go func() { configured <- c.readConfig(ctx, dir) }()
	err = c.locate(ctx, dir)
	configErr := <-configured
	switch {
	case errors.Is(err, exec.ErrNotFound) && !looksLikeRepository(dir),
		err != nil && strings.Contains(err.Error(), "fatal: not a git repository (or any"):
		return nil, fmt.Errorf("%s: %w", dir, ErrNotRepository)
	case err != nil:
		return nil, err
	case configErr != nil:
		return nil, configErr
	}
	c.findRebase()
	seen.Store(dir, *c)
	seen.Store(c.Root, *c)
	return c, nil
}

// On returns the branch that is being worked on, or "" if there is none.
func (c *Checkout) On() string { return cmp.Or(c.Branch, c.Rebasing) }

// ID implements [source.Journal]. It stays the same when the repository is moved
// within its file system. Where that keeps no time of birth, it also changes with
// the repository's configuration.
func (c *Checkout) ID() string {
	born := birth.Of(c.CommonDir)
	if info, err := os.Stat(filepath.Join(c.CommonDir, "config")); err == nil && born.Time.IsZero() {
		born.Time = info.ModTime()
	}
	return fmt.Sprintf("%x-%x", born.Time.UnixNano(), born.Inode)
}

// HasAny reports whether the repository holds any of the commits.
func (c *Checkout) HasAny(ctx context.Context, commits []string) (bool, error) {
	commits = slices.DeleteFunc(slices.Clone(commits), func(commit string) bool { return !isHash(commit) })
	if len(commits) == 0 {
		return false, nil
	}
	found, err := c.log(ctx, 1, commits...)
	return len(found) > 0, err
}

// Shallow reports whether the repository lacks the older part of its history.
func (c *Checkout) Shallow() bool {
	_, err := os.Stat(filepath.Join(c.CommonDir, "shallow"))
	return err == nil
}

// findRebase fills in Rebasing.
func (c *Checkout) findRebase() {
	if c.Branch != "" {
		return
	}
	for _, state := range []string{"rebase-merge", "rebase-apply"} {
		if branch, ok := strings.CutPrefix(readEnd(filepath.Join(c.gitDir(), state, "head-name")), branchPrefix); ok {
			c.Rebasing = strings.TrimSpace(branch)
		}
	}
}

// locate fills in all that does not come from the configuration.
func (c *Checkout) locate(ctx context.Context, dir string) error {
	out, err := git(dir, "rev-parse", "--revs-only", "--is-bare-repository", "--is-inside-work-tree",
		"--show-object-format", "--show-cdup", "--git-common-dir", "HEAD", "--symbolic-full-name", "HEAD").output(ctx)
	if err != nil {
		return err
	}
	lines := strings.Split(strings.TrimSuffix(out, "\n"), "\n")
	if len(lines) < 4 {
		return fmt.Errorf("git rev-parse printed %q; is git older than 2.31?", out)
	}
	bare, inside, format, lines := lines[0] == "true", lines[1] == "true", lines[2], lines[3:]
	if !bare && !inside {
		if parent := filepath.Dir(dir); strings.Contains(filepath.ToSlash(dir)+"/", "/.git/") {
			return c.locate(ctx, parent)
		}
		return fmt.Errorf("%s is outside its repository's worktree", dir)
	}
	c.Bare, c.sha256 = bare, format == "sha256"
	if inside {
		c.Root, lines = filepath.Join(dir, lines[0]), lines[1:]
	}

	// The common folder's name may hold line ends, so HEAD is read from the
	// back. Before the first commit git prints nothing for it.
	var ref string
	if n := len(lines); n > 2 && isHash(lines[n-2]) {
		c.Head, ref, lines = lines[n-2], lines[n-1], lines[:n-2]
	} else {
		if n > 1 && isHash(lines[n-1]) { // a tag called HEAD made the name ambiguous
			c.Head, lines = lines[n-1], lines[:n-1]
		}
		if ref, err = git(dir, "symbolic-ref", "--quiet", "HEAD").output(ctx); err != nil && !exitedWithOne(err) {
			return err
		}
	}
	if branch, ok := strings.CutPrefix(strings.TrimSuffix(ref, "\n"), branchPrefix); ok {
		c.Branch = branch
	}

	common := strings.Join(lines, "\n")
	if !filepath.IsAbs(common) {
		common = filepath.Join(dir, common)
	}
	c.CommonDir, err = filepath.EvalSymlinks(common)
	if bare {
		c.Root = c.CommonDir
	}
	return err
}

func (c *Checkout) readConfig(ctx context.Context, dir string) error {
	const keys = `^(remote\.origin\.url$|remote\..*\.(promisor|partialclonefilter)$|extensions\.partialclone$|filter\.|` +
		`core\.untrackedcache$|index\.sparse$)`
	err := git(dir, "config", "--null", "--get-regexp", keys).records(ctx, 0, func(record string) error {
		switch key, value, _ := strings.Cut(record, "\n"); {
		case strings.HasPrefix(key, "filter."):
			c.filters = append(c.filters, key)
		case key == "core.untrackedcache":
			c.noIndexCopy = c.noIndexCopy || value != "true"
		case key == "index.sparse": // writing such an index may write trees too
			c.noIndexCopy = c.noIndexCopy || value != "false"
		case key != "remote.origin.url":
			c.partial = true
		case c.Origin == "": // git fetches from the first
			c.Origin = value
		}
		return nil
	})
	if exitedWithOne(err) {
		return nil
	}
	return err
}

// looksLikeRepository reports whether dir or a folder above it looks like a
// worktree's top or a bare repository.
func looksLikeRepository(dir string) bool {
	has := func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	}
	if has(".git") || has("HEAD") && has("objects") && has("refs") {
		return true
	}
	parent := filepath.Dir(dir)
	return parent != dir && looksLikeRepository(parent)
}
