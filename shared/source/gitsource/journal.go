package gitsource

import (
	"context"
	"slices"
	"strings"

	"github.com/tome/tome/shared/source"
)

// Archive fetches nothing: every commit of a local repository is at hand.
func (c *Checkout) Archive(context.Context, []string, int) (source.Archive, error) {
	return archive{c}, nil
}

type archive struct{ *Checkout }

func (archive) Close() error { return nil }

// Moves implements [source.Journal].
func (c *Checkout) Moves(ctx context.Context, branch string, branches source.Branches) ([]source.Move, error) {
	var moves []source.Move
	add := func(commit, message string) {
		moves = append(moves, source.Move{Commit: commit, Own: makes(commit, message)})
	}
	if branches.Tips[branch] != "" {
		err := c.reflog(ctx, branchPrefix+branch, add)
		return moves, err
	}
	// A branch's reflog is deleted with it. HEAD's tells what was done while it
	// was checked out here, and the default branch's what was taken from it.
	if c.Head != "" {
		on := false
		err := c.reflog(ctx, "HEAD", func(commit, message string) {
			if names, ok := strings.CutPrefix(message, "checkout: moving from "); ok {
				on = strings.HasSuffix(names, " to "+branch)
			} else if on && !strings.Contains(message, "rebase") { // which moves HEAD through others' commits
				add(commit, message)
			}
		})
		if err != nil {
			return nil, err
		}
	}
	if branches.Tips[branches.Default] == "" {
		return moves, nil
	}
	err := c.reflog(ctx, branchPrefix+branches.Default, func(commit, message string) {
		for _, prefix := range []string{"", branchPrefix, "origin/"} {
			if strings.HasPrefix(message, "merge "+prefix+branch+": Fast-forward") {
				moves = append(moves, source.Move{Commit: commit, Own: true})
			}
		}
	})
	return moves, err
}

// reflog calls each with the latest entries of an existing ref, the oldest first.
func (c *Checkout) reflog(ctx context.Context, ref string, each func(commit, message string)) error {
	out, err := git(c.Root, "log", "--walk-reflogs", "--no-show-signature", "--max-count=200", "--format=%H %gs", ref, "--").output(ctx)
	for _, line := range slices.Backward(strings.Split(out, "\n")) {
		if commit, message, _ := strings.Cut(line, " "); isHash(commit) {
			each(commit, message)
		}
	}
	return err
}

// makes reports whether a reflog's entry tells of a new commit, and not of a
// move to one that existed.
func makes(commit, message string) bool {
	action, detail, _ := strings.Cut(message, ": ")
	if strings.HasSuffix(action, "(finish)") { // of a rebase: "REF onto COMMIT"
		return !strings.HasSuffix(detail, commit)
	}
	verb, _, _ := strings.Cut(action, " ")
	return slices.Contains([]string{"commit", "cherry-pick", "revert", "am"}, verb) && detail != "fast-forward" ||
		strings.HasPrefix(detail, "Merge made by")
}

// Shared implements [source.Journal].
func (c *Checkout) Shared(ctx context.Context, branch, commit string) (shared bool, err error) {
	err = git(c.Root, "for-each-ref", "--format=%(refname)", "--contains="+commit, branchPrefix, "refs/remotes/").records(ctx, '\n', func(ref string) error {
		name, local := strings.CutPrefix(ref, branchPrefix)
		if !local {
			_, name, _ = strings.Cut(strings.TrimPrefix(ref, "refs/remotes/"), "/")
		}
		shared = shared || name != branch
		return nil
	})
	return shared, err
}
