package source

import "context"

// An Archive holds the recent commits of several branches, so that they can be
// compared. It is not safe for concurrent use.
type Archive interface {
	// At returns the tree of a commit, given by its full hash. The tree is valid
	// until the archive is closed. Its History is empty if the commit is not held.
	At(commit string) Tree

	Close() error
}

// A Journal is a repository that remembers where its branches have been, as a
// local one does.
type Journal interface {
	// Moves returns the commits that a branch lately pointed to, as far as any
	// reflog tells, also after it was deleted. branches is the present list.
	Moves(ctx context.Context, branch string, branches Branches) ([]Move, error)

	// Shared reports whether a branch of another name, local or remote, has
	// the commit in its history.
	Shared(ctx context.Context, branch, commit string) (bool, error)
}

// A Move is a commit that a branch pointed to.
type Move struct {
	Commit string
	Own    bool // it was made on the branch, or the default branch took it from there
}
