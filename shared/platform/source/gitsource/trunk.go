package gitsource

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tome/tome/shared/platform/source"
)

// Trunk compares a folder at a commit with the same on the default branch, which is origin's unless
// the local one, or in a fork upstream's, is ahead of that. It returns nil if they are alike, which takes
// one run of git. The trunk's entries are those under the folder, and any of the other paths.
func (c *Checkout) Trunk(ctx context.Context, defaultBranch, commit, folder string, others ...string) (*source.Trunk, error) {
	revisions := []string{commit + ":" + folder}
	for _, prefix := range []string{"refs/remotes/origin/", "refs/remotes/upstream/", branchPrefix} {
		revisions = append(revisions, prefix+defaultBranch, prefix+defaultBranch+":"+folder)
	}
	found, err := c.objects(ctx, revisions...)
	if err != nil {
		return nil, err
	}
	here, tip, there := found[0], "", ""
	for other := range slices.Chunk(found[1:], 2) {
		if other[0] != "" && (tip == "" || there != other[1] && c.isAncestor(ctx, tip, other[0])) {
			tip, there = other[0], other[1]
		}
	}
	if there == here {
		return nil, nil
	}
	t := &source.Trunk{Tree: c.At(tip)}
	if t.Entries, err = (tree{c, tip}).entries(ctx, append(others, folder)...); err != nil {
		return nil, err
	}
	base, _ := git(c.Root, "merge-base", "--end-of-options", commit, tip).output(ctx) // a shallow clone may have none
	if t.Base, err = c.BlobsAt(ctx, strings.TrimSpace(base), folder); err != nil {
		return nil, err
	}
	if t.Head, err = c.BlobsAt(ctx, commit, folder); err != nil || maps.Equal(t.Base, t.Head) {
		return t, err
	}
	t.Own, err = c.ownChanges(ctx, folder)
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

// BlobsAt returns the hashes of a commit's files under a folder, by path.
func (c *Checkout) BlobsAt(ctx context.Context, commit, folder string) (map[string]string, error) {
	entries, err := tree{c, commit}.entries(ctx, folder)
	blobs := make(map[string]string, len(entries))
	for _, e := range entries {
		blobs[e.Path] = e.Hash
	}
	return blobs, err
}

// ownChanges returns what the commits that were made in this clone did under a folder. The reflogs
// tell which those are, since anyone can put a name on a commit. An amended commit may have been
// another's, so only what the amendment changed counts.
func (c *Checkout) ownChanges(ctx context.Context, folder string) (map[string][]string, error) {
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
	diff := git(c.Root, "diff-tree", "--stdin", "-r", "-z", "--root", "--no-commit-id", "--no-renames", "--no-ext-diff", "--no-abbrev", "--", folder)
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
