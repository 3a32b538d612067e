package gitsource

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tome/tome/shared/platform/source"
	"github.com/tome/tome/shared/platform/source/internal/workdir"
)

// Changes is how a worktree differed from its commit at one moment.
type Changes struct {
	base    tree
	changed map[string]source.Entry // by path; the zero Entry for a deletion
}

// Changes compares the worktree with HEAD: files that are modified, staged,
// deleted, renamed, conflicted, or untracked and not ignored. What counts is
// the file on disk, not the staged copy. Nested repositories are left out.
//
// If HEAD has moved since [Discover], the result is based on the new commit,
// which its tree names.
func (c *Checkout) Changes(ctx context.Context) (Changes, error) {
	if c.Bare {
		return Changes{base: tree{c, c.Head}}, nil
	}
	seen := &momentOf(ctx).changes
	if ch, ok := seen.Load(c.Root); ok {
		return Changes{tree{c, ch.(Changes).base.commit}, ch.(Changes).changed}, nil
	}
	head, suspects, err := c.status(ctx)
	if err != nil {
		return Changes{}, err
	}
	dir, err := workdir.Open(c.Root, c.sha256)
	if err != nil {
		return Changes{}, err
	}
	defer dir.Close()
	changed := map[string]source.Entry{}
	for path, s := range suspects {
		if err := ctx.Err(); err != nil {
			return Changes{}, err
		}
		now := s.submodule
		if s.onDisk {
			now, _ = dir.Entry(path)
		}
		if now != s.committed || s.conflicted {
			now.Uncommitted = now.Path != ""
			changed[path] = now
		}
	}
	ch := Changes{tree{c, head}, changed}
	seen.Store(c.Root, ch)
	return ch, nil
}

// A suspect is a path that git status names. Entries that do not apply are zero.
type suspect struct {
	committed  source.Entry
	submodule  source.Entry // as staged
	onDisk     bool         // and not ignored
	conflicted bool
}

func (c *Checkout) status(ctx context.Context) (head string, suspects map[string]suspect, err error) {
	// Finding renames would read blobs, and looking into a submodule would
	// run git under that one's configuration.
	status := git(c.Root, "status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind",
		"--untracked-files=all", "--no-renames", "--ignore-submodules=dirty")
	for _, key := range c.filters {
		// Unlike -c, this copes with "=" in a filter's name.
		status.options = append(status.options, "--config-env="+key+"="+emptyVariable)
	}
	if index, began := c.copyIndex(), time.Now(); index != "" {
		head, suspects, err = readStatus(ctx, index.applyTo(status))
		if err = errors.Join(err, index.backdate(began)); err == nil {
			return head, suspects, nil
		}
		index.remove()
	}
	return readStatus(ctx, status)
}

func readStatus(ctx context.Context, status command) (head string, suspects map[string]suspect, err error) {
	suspects = map[string]suspect{}
	err = status.records(ctx, 0, func(record string) error {
		switch kind, rest, _ := strings.Cut(record, " "); kind {
		case "#":
			if hash, ok := strings.CutPrefix(rest, "branch.oid "); ok && isHash(hash) {
				head = hash
			}
		case "?":
			if !strings.HasSuffix(rest, "/") { // that would be a nested repository
				suspects[rest] = suspect{committed: suspects[rest].committed, onDisk: true}
			}
		case "1": // states, submodule states, modes in HEAD, index and worktree, hashes in HEAD and index, path
			if f := strings.SplitN(rest, " ", 8); len(f) == 8 {
				suspects[f[7]] = trackedSuspect(f[7], f[2], f[5], f[4], f[6])
			}
		case "u": // the same, with three stages in place of HEAD and index
			if f := strings.SplitN(rest, " ", 10); len(f) == 10 {
				s := trackedSuspect(f[9], modeAbsent, "", f[5], f[7])
				s.conflicted = true
				suspects[f[9]] = s
			}
		}
		return nil
	})
	return head, suspects, err
}

func trackedSuspect(path, headMode, headHash, workMode, stagedHash string) suspect {
	s := suspect{onDisk: workMode != modeAbsent && workMode != modeSubmodule}
	if headMode != modeAbsent {
		s.committed = source.Entry{Path: path, Hash: headHash, Kind: kindOf(headMode)}
	}
	if workMode == modeSubmodule {
		s.submodule = source.Entry{Path: path, Hash: stagedHash, Kind: source.Submodule}
	}
	return s
}

// Empty reports whether the worktree holds just what its commit does.
func (ch Changes) Empty() bool { return len(ch.changed) == 0 }

// Paths returns the paths that differ, deleted ones included, in order.
func (ch Changes) Paths() []string { return slices.Sorted(maps.Keys(ch.changed)) }

// Hashes returns the blob's hash of each of those paths, or "" if it is deleted.
func (ch Changes) Hashes() map[string]string {
	hashes := make(map[string]string, len(ch.changed))
	for path, e := range ch.changed {
		hashes[path] = e.Hash
	}
	return hashes
}

// Digest names the commit, the changed paths and their content, in hexadecimal.
func (ch Changes) Digest() string {
	h := sha256.New()
	fmt.Fprintf(h, "%s\x00", ch.base.commit)
	for _, path := range ch.Paths() {
		fmt.Fprintf(h, "%d %s %s\x00", ch.changed[path].Kind, ch.changed[path].Hash, path)
	}
	return hex.EncodeToString(h.Sum(nil))
}

// Tree returns the commit's tree with the changes laid over it and marked
// Uncommitted. A file that has changed once more reads as [source.ErrMissing].
func (ch Changes) Tree() source.Tree { return overlay{ch.base, ch.changed} }
