package gitsource

import (
	"context"
	"fmt"
	"strings"

	"github.com/tome/tome/shared/source"
)

// Branches lists the local branches. The default is origin's if it exists
// here, else main, master, the usual one, trunk or develop, and failing those the
// one in the first worktree; in a bare repository, its HEAD.
func (c *Checkout) Branches(ctx context.Context) (source.Branches, error) {
	const origin = "refs/remotes/origin/"
	tips := map[string]string{}
	var originHead string
	list := git(c.Root, "for-each-ref", "--format=%(objectname) %(refname) %(symref)", branchPrefix, origin+"HEAD")
	err := list.records(ctx, '\n', func(line string) error {
		hash, rest, _ := strings.Cut(line, " ")
		ref, target, _ := strings.Cut(rest, " ")
		if branch, ok := strings.CutPrefix(ref, branchPrefix); ok {
			tips[branch] = hash
		} else {
			originHead = strings.TrimPrefix(target, origin)
		}
		return nil
	})
	if err != nil {
		return source.Branches{}, err
	}
	candidates := []string{originHead, "main", "master", c.Usual, "trunk", "develop"}
	if c.Bare {
		candidates[0] = c.Branch
	}
	for _, branch := range candidates {
		if tips[branch] != "" {
			return source.Branches{Default: branch, Tips: tips}, nil
		}
	}
	first, err := git(c.Root, "rev-parse", "--revs-only", "--symbolic-full-name", "main-worktree/HEAD").output(ctx)
	if branch := strings.TrimPrefix(strings.TrimSpace(first), branchPrefix); err == nil && tips[branch] != "" {
		return source.Branches{Default: branch, Tips: tips}, nil
	}
	return source.Branches{Default: c.Branch, Tips: tips}, ctx.Err()
}

// Open returns the tree at a local branch's present tip. The name is looked up
// in the list of branches and never shown to git.
func (c *Checkout) Open(ctx context.Context, branch string) (source.Tree, error) {
	branches, err := c.Branches(ctx)
	if err != nil {
		return nil, err
	}
	tip, ok := branches.Tips[branch]
	if !ok {
		return nil, fmt.Errorf("%w: %q", source.ErrNoBranch, branch)
	}
	return c.At(tip), nil
}
