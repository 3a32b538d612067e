package gitsource

import (
	"context"
	"maps"
	"slices"

	"github.com/tome/tome/shared/platform/source"
)

// An overlay is a commit's tree with some paths taken from the worktree.
type overlay struct {
	tree
	changed map[string]source.Entry
}

func (o overlay) Entries(ctx context.Context) ([]source.Entry, error) {
	entries, err := o.tree.Entries(ctx)
	if err != nil {
		return nil, err
	}
	entries = slices.DeleteFunc(entries, func(entry source.Entry) bool {
		_, changed := o.changed[entry.Path]
		return changed
	})
	for _, entry := range o.changed {
		if entry.Path != "" {
			entries = append(entries, entry)
		}
	}
	source.Sort(entries)
	return entries, nil
}

func (o overlay) Since(ctx context.Context, commit string) (map[string]source.Entry, error) {
	changed, err := o.tree.Since(ctx, commit)
	if err == nil {
		maps.Copy(changed, o.changed)
	}
	return changed, err
}
