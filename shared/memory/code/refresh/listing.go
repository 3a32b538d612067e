package refresh

import (
	"context"
	"path"
	"slices"

	"github.com/tome/tome/shared/memory/code/filetext"
	"github.com/tome/tome/shared/memory/code/manifest"
	"github.com/tome/tome/shared/platform/source"
)

// list returns a tree's entries with the verdicts that carry over from the base.
// Those that may become files are in order of path.
func (k *known) list(ctx context.Context, tree source.Tree) ([]source.Entry, []verdict, error) {
	changed, ok := k.edits(ctx, tree)
	if !ok {
		entries, rules, err := listFiles(ctx, tree, k.borrowed...)
		if err != nil {
			return nil, nil, err
		}
		k.rules = rules
		verdicts := k.carry(entries)
		return entries, verdicts, readLinks(ctx, tree, entries, verdicts)
	}
	k.rules = k.base.Rules
	entries := make([]source.Entry, 0, len(k.base.Files)+len(k.base.Skipped))
	for i, f := range k.base.Files {
		if e, ok := changed[f.Path]; !ok {
			entries = append(entries, source.Entry{Path: f.Path, Hash: k.base.Details[i].Hash})
		} else if e.Path != "" {
			entries = append(entries, e)
		}
	}
	verdicts := k.carry(entries)
	for _, s := range k.base.Skipped {
		entries = append(entries, source.Entry{Path: s.Path})
		verdicts = append(verdicts, verdict{noFile, &outcome{skip: s.Reason, hash: s.Hash, target: s.Target}})
	}
	return entries, verdicts, nil
}

// edits returns how a tree differs from the base, if that is only in files that the
// base has. Any other path might be excluded.
func (k *known) edits(ctx context.Context, tree source.Tree) (map[string]source.Entry, bool) {
	differ, ok := tree.(source.Differ)
	if h := k.base.head; !ok || h.Dirty || h.Commit == "" || h.Tree == "" ||
		h.Borrowed != digestOf(k.borrowed, h.Rules) || slices.ContainsFunc(k.base.Skipped, wasMissing) {
		return nil, false
	}
	changed, err := differ.Since(ctx, k.base.head.Commit)
	for name, e := range changed {
		_, had := k.base.Find(name)
		if !had || e.Kind != source.File || path.Base(name) == filetext.IgnoreFile {
			return nil, false
		}
	}
	return changed, err == nil // a fault that matters shows again when the tree is listed
}

// wasMissing reports a blob that a partial clone lacked, and that may have arrived since.
func wasMissing(s manifest.Skip) bool { return s.Hash == "" }
