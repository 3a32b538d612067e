package check

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/tome/tome/shared/source/gitsource"
)

// Checkout returns the commit that dir is at, and the paths that differ from it,
// deleted ones included. Outside a repository it returns neither.
func Checkout(ctx context.Context, dir string) (commit string, changed []string, err error) {
	checkout, err := gitsource.Discover(ctx, dir)
	if errors.Is(err, gitsource.ErrNotRepository) {
		return "", nil, nil
	} else if err != nil {
		return "", nil, err
	}
	changes, err := checkout.Changes(ctx)
	if err != nil || changes.Empty() {
		return checkout.Head, nil, err
	}
	differs := map[string]bool{}
	if checkout.Head != "" {
		committed, err := checkout.At(checkout.Head).Entries(ctx)
		if err != nil {
			return "", nil, err
		}
		for _, e := range committed {
			differs[e.Path] = true
		}
	}
	present, err := changes.Tree().Entries(ctx)
	for _, e := range present {
		if differs[e.Path] = true; !e.Uncommitted {
			delete(differs, e.Path)
		}
	}
	return checkout.Head, slices.Sorted(maps.Keys(differs)), err
}
