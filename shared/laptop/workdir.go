package laptop

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/tome/tome/shared/origin"
	"github.com/tome/tome/shared/source/gitsource"
)

// A workdir is a checkout, or a folder with no git.
type workdir struct {
	root     string
	checkout *gitsource.Checkout // nil for a folder
}

func discover(ctx context.Context, dir string) (*workdir, error) {
	checkout, err := gitsource.Discover(ctx, dir)
	if errors.Is(err, gitsource.ErrNotRepository) {
		return &workdir{root: dir}, nil
	} else if err != nil {
		return nil, err
	}
	return &workdir{root: checkout.Root, checkout: checkout}, nil
}

// A Checkout says what a working folder is a checkout of.
type Checkout struct {
	Project, Branch, Head string
}

// Here describes the checkout that dir is in, without opening any memory. All
// is empty outside a repository.
func Here(ctx context.Context, dir string) (Checkout, error) {
	w, err := discover(ctx, dir)
	if err != nil || w.checkout == nil {
		return Checkout{}, err
	}
	return Checkout{Project: cmp.Or(w.originName(), w.pathName()), Branch: w.checkout.Branch, Head: w.checkout.Head}, nil
}

// home returns the path that all of a repository's worktrees share.
func (w *workdir) home() string {
	if w.checkout == nil {
		return w.root
	}
	// A submodule's git folder lies inside its parent's, and works as a bare one.
	return strings.TrimSuffix(w.checkout.CommonDir, string(filepath.Separator)+".git")
}

// pathName is the project's name while the repository has no origin.
func (w *workdir) pathName() string { return origin.LocalName(w.home()) }

// originName is the project's name by the repository's origin, or "".
func (w *workdir) originName() string {
	if w.checkout == nil || w.checkout.Origin == "" {
		return ""
	}
	if remote, ok := origin.ParseRemote(w.checkout.Origin); ok {
		return remote.Name
	}
	path := localPath(w.home(), w.checkout.Origin)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	return origin.LocalName(path)
}
