// Package worktree finds which files an agent edited: [Take] a snapshot of the
// checkout before and after, and compare the two with [Edits].
package worktree

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tome/tome/shared/platform/source"
	"github.com/tome/tome/shared/platform/source/gitsource"
)

// maxDirtyFiles bounds a snapshot. More than that is a build's output.
const maxDirtyFiles = 5000

// A Snapshot is a checkout at one moment. It is stored in a hook's queue.
type Snapshot struct {
	At     time.Time `json:"at"`
	Commit string    `json:"commit"`
	Dirty  files     `json:"dirty,omitempty"` // what differs from the commit
	Digest string    `json:"-"`               // of Commit and Dirty, if anything is dirty
}

// files gives each path its blob's hash, or "" if it has been deleted.
type files map[string]string

// Take returns a snapshot of a checkout, dated now.
func Take(ctx context.Context, checkout *gitsource.Checkout, now time.Time) (*Snapshot, error) {
	changes, err := checkout.Changes(ctx)
	if err != nil {
		return nil, err
	}
	s := &Snapshot{At: now, Commit: changes.Tree().Commit(), Dirty: files{}}
	if changes.Empty() {
		return s, nil
	}
	for path, hash := range changes.Hashes() {
		s.Dirty[strings.ToValidUTF8(path, "\uFFFD")] = hash
	}
	if s.Digest = changes.Digest(); len(s.Dirty) > maxDirtyFiles {
		return nil, fmt.Errorf("more than %d files are uncommitted", maxDirtyFiles)
	}
	return s, nil
}

// Edits returns the paths whose content differs between two snapshots, whether
// or not it was committed in between. Moving to a commit that existed already,
// by a checkout or a pull, edits nothing. It returns none if a snapshot is nil.
func Edits(ctx context.Context, checkout *gitsource.Checkout, before, after *Snapshot) ([]string, error) {
	if before == nil || after == nil {
		return nil, nil
	}
	if before.Commit == after.Commit {
		return differing(before.Dirty, after.Dirty), nil
	}
	tip, err := checkout.At(after.Commit).History(ctx, 1)
	if err != nil || len(tip) == 0 || tip[0].Time.Before(before.At.Truncate(time.Second)) {
		return differing(before.Dirty, after.Dirty), err
	}
	var whole [2]files
	for i, s := range []*Snapshot{before, after} {
		if whole[i], err = filesOf(ctx, checkout.At(s.Commit)); err != nil {
			return nil, err
		}
		maps.Copy(whole[i], s.Dirty)
		maps.DeleteFunc(whole[i], func(_, hash string) bool { return hash == "" })
	}
	return differing(whole[0], whole[1]), nil
}

func filesOf(ctx context.Context, tree source.Tree) (files, error) {
	entries, err := tree.Entries(ctx)
	all := make(files, len(entries))
	for _, e := range entries {
		all[strings.ToValidUTF8(e.Path, "\uFFFD")] = e.Hash
	}
	return all, err
}

// differing returns, in order, the paths that a and b do not have alike.
func differing(a, b files) (paths []string) {
	for path, hash := range a {
		if other, ok := b[path]; !ok || other != hash {
			paths = append(paths, path)
		}
	}
	for path := range b {
		if _, ok := a[path]; !ok {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}
