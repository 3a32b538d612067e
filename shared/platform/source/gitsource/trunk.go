package gitsource

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tome/tome/shared/platform/source"
)

// Trunk compares some paths at a commit with the same on the default branch, which is origin's unless
// the local one, or in a fork upstream's, is ahead of that. It returns nil if they are alike, which takes
// one run of git.
func (c *Checkout) Trunk(ctx context.Context, defaultBranch, commit string, paths ...string) (*source.Trunk, error) {
	var revisions []string
	for _, at := range []string{commit, "refs/remotes/origin/" + defaultBranch, "refs/remotes/upstream/" + defaultBranch, branchPrefix + defaultBranch} {
		revisions = append(revisions, at)
		for _, path := range paths {
			revisions = append(revisions, at+":"+path)
		}
	}
	found, err := c.objects(ctx, revisions...)
	if err != nil {
		return nil, err
	}
	here, tip, there := found[1:1+len(paths)], "", make([]string, len(paths))
	for other := range slices.Chunk(found[1+len(paths):], 1+len(paths)) {
		if other[0] != "" && (tip == "" || !slices.Equal(there, other[1:]) && c.isAncestor(ctx, tip, other[0])) {
			tip, there = other[0], other[1:]
		}
	}
	if slices.Equal(there, here) {
		return nil, nil
	}
	t := &source.Trunk{Tree: c.At(tip)}
	if t.Entries, err = (tree{c, tip}).entries(ctx, paths...); err != nil {
		return nil, err
	}
	base, _ := git(c.Root, "merge-base", "--end-of-options", commit, tip).output(ctx) // a shallow clone may have none
	if t.Base, err = c.BlobsAt(ctx, strings.TrimSpace(base), paths...); err != nil {
		return nil, err
	}
	if t.Head, err = c.BlobsAt(ctx, commit, paths...); err != nil || maps.Equal(t.Base, t.Head) {
		return t, err
	}
	t.Own, err = c.ownChanges(ctx, paths)
	return t, err
}

// objects returns the hash that each revision names, or "".
func (c *Checkout) objects(ctx context.Context, revisions ...string) (hashes []string, _ error) {
	check := git(c.Root, "cat-file", "--batch-check=%(objectname)")
	check.stdin = strings.Join(revisions, "\n") + "\n"
	err := check.records(ctx, '\n', func(line string) error {
		if !isHash(line) {
			line = ""
		}
		hashes = append(hashes, line)
		return nil
	})
	if err == nil && len(hashes) != len(revisions) {
		err = fmt.Errorf("git cat-file gave %d answers for %d revisions", len(hashes), len(revisions))
	}
	return hashes, err
}

func (c *Checkout) isAncestor(ctx context.Context, ancestor, of string) bool {
	_, err := git(c.Root, "merge-base", "--is-ancestor", ancestor, of).output(ctx)
	return err == nil
}

// BlobsAt returns the hashes of a commit's files under some paths, by path.
func (c *Checkout) BlobsAt(ctx context.Context, commit string, paths ...string) (map[string]string, error) {
	entries, err := tree{c, commit}.entries(ctx, paths...)
	blobs := make(map[string]string, len(entries))
	for _, e := range entries {
		blobs[e.Path] = e.Hash
	}
	return blobs, err
}

// ownChanges returns what the commits that were made in this clone did under some paths. The reflogs
// tell which those are, since anyone can put a name on a commit. An amended commit may have been
// another's, so only what the amendment changed counts.
func (c *Checkout) ownChanges(ctx context.Context, paths []string) (map[string][]string, error) {
	logs, err := c.readReflogs(ctx)
	if err != nil {
		return nil, err
	}
	made := map[string]bool{} // a commit, and what to compare it with unless that is its parent
	for _, entries := range logs {
		for i, e := range entries {
			if action, _, _ := strings.Cut(e.message, ": "); action == "commit (amend)" && i > 0 {
				made[e.commit+" "+entries[i-1].commit] = true
			} else if action == "commit" || action == "commit (initial)" || action == "revert" {
				made[e.commit] = true
			}
		}
	}
	own := map[string][]string{}
	if len(made) == 0 {
		return own, nil
	}
	args := []string{"diff-tree", "--stdin", "-r", "-z", "--root", "--no-commit-id", "--no-renames", "--no-ext-diff", "--no-abbrev", "--"}
	diff := git(c.Root, append(args, paths...)...)
	diff.stdin = strings.Join(slices.Sorted(maps.Keys(made)), "\n") + "\n"
	return own, diff.records(ctx, 0, eachChange(func(path string, now source.Entry) error {
		own[path] = append(own[path], now.Hash)
		return nil
	}))
}

// Ignores reports whether git would leave a new file at a path out of a commit.
func (c *Checkout) Ignores(ctx context.Context, path string) bool {
	_, err := git(c.Root, "check-ignore", "--quiet", "--", path).output(ctx)
	return err == nil
}

// EverHad reports whether a commit of any branch has had a file at one of some paths.
func (c *Checkout) EverHad(ctx context.Context, paths []string) (bool, error) {
	list := git(c.Root, append([]string{"rev-list", "--max-count=1", "--full-history", "--branches", "--remotes", "--ignore-missing", "HEAD", "--"}, paths...)...)
	list.options = []string{"--literal-pathspecs"}
	out, err := list.output(ctx)
	return out != "", err
}
