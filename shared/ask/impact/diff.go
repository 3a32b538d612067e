package impact

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory/code/filetext"
	"github.com/tome/tome/shared/platform/source"
	"github.com/tome/tome/shared/text/ignore"
	"github.com/tome/tome/shared/text/outline"
	"github.com/tome/tome/shared/text/outline/usage"
)

// filesAtOnce bounds the texts that are held while a diff is read.
const filesAtOnce = 100

// A pair is one path before and after a change. The side that lacks it is zero.
type pair struct{ before, after source.Entry }

// Diff says which files and symbols differ between two trees. Those that a .tomeignore of either excludes are only counted.
func Diff(ctx context.Context, before, after source.Tree, g outline.Grammar) (changes []client.ChangedFile, excluded int, _ error) {
	pairs, excluded, err := differing(ctx, before, after)
	if err != nil {
		return nil, 0, err
	}
	if len(pairs) > maxFiles {
		return nil, 0, client.Errorf(client.CodeTooLarge,
			"the diff has %d files, and at most %d are looked into; compare with a nearer commit", len(pairs), maxFiles)
	}
	for some := range slices.Chunk(slices.Sorted(maps.Keys(pairs)), filesAtOnce) {
		var old, now []source.Entry
		for _, name := range some {
			if p := pairs[name]; outline.Detect(name).IsCode() {
				old, now = withFile(old, p.before), withFile(now, p.after)
			}
		}
		oldTexts, err := filetext.Read(ctx, before, old)
		if err != nil {
			return nil, 0, err
		}
		texts, err := filetext.Read(ctx, after, now)
		if err != nil {
			return nil, 0, err
		}
		for _, name := range some {
			p, language := pairs[name], outline.Detect(name)
			c := client.ChangedFile{Path: name, Blob: p.after.Hash, Deleted: p.after.Path == ""}
			compare(&c, readVersion(language, oldTexts[p.before.Hash], g), readVersion(language, texts[p.after.Hash], g))
			changes = append(changes, c)
		}
	}
	return changes, excluded, nil
}

func withFile(entries []source.Entry, e source.Entry) []source.Entry {
	if e.Path == "" || e.Kind != source.File {
		return entries
	}
	return append(entries, e)
}

// differing returns the paths whose content differs, and that are not excluded, with the number that are.
func differing(ctx context.Context, before, after source.Tree) (_ map[string]pair, excluded int, _ error) {
	old, oldRules, err := list(ctx, before)
	if err != nil {
		return nil, 0, err
	}
	now, rules, err := list(ctx, after)
	if err != nil {
		return nil, 0, err
	}
	ignored, err := ignore.UnionOf(oldRules, rules)
	if err != nil {
		return nil, 0, err
	}
	pairs := make(map[string]pair, len(now))
	for _, e := range old {
		pairs[e.Path] = pair{before: e}
	}
	for _, e := range now {
		pairs[e.Path] = pair{pairs[e.Path].before, e}
	}
	maps.DeleteFunc(pairs, func(_ string, p pair) bool { return p.before.Hash == p.after.Hash })
	all := len(pairs)
	maps.DeleteFunc(pairs, func(name string, _ pair) bool { return ignored.Has(name) })
	return pairs, all - len(pairs), nil
}

// list returns a tree's entries, and the rules of its .tomeignore files.
func list(ctx context.Context, tree source.Tree) ([]source.Entry, ignore.Files, error) {
	entries, err := tree.Entries(ctx)
	if err != nil {
		return nil, nil, err
	}
	rules, err := filetext.Rules(ctx, tree, entries)
	return entries, rules, err
}

// compare fills in how a file's symbols changed. A version is nil if there is none, or if its symbols are not known.
func compare(c *client.ChangedFile, old, now *version) {
	switch {
	case c.Deleted && old != nil:
		c.Package, c.Removed = old.pkg, slices.DeleteFunc(slices.Sorted(maps.Keys(old.code)), func(name string) bool { return name == "" })
		return
	case old == nil && now != nil:
		c.Package, c.Changed = now.pkg, slices.DeleteFunc(slices.Sorted(maps.Keys(now.code)), func(name string) bool { return name == "" })
		fallthrough
	case old == nil || now == nil || now.Partial && !old.Partial: // a syntax error hides symbols that were not removed
		c.Whole = !c.Deleted
		return
	}
	changed := map[string]bool{}
	for name, lines := range now.code {
		changed[name] = !slices.Equal(lines, old.code[name])
	}
	users := now.users()
	for name, from := range old.imports {
		switch _, declared := now.code[name]; {
		case now.imports[name] == "" && !declared:
			if now.reexports() {
				c.Dropped = append(c.Dropped, name)
			}
			for _, user := range users[name] {
				changed[user] = true
			}
		case now.imports[name] != from:
			for _, user := range users[name] {
				changed[user] = true
			}
			changed[name] = changed[name] || now.reexports()
		}
	}
	moved := old.pkg != now.pkg && now.Family != usage.Go // each symbol has another full name
	for name := range old.code {
		imported := now.imports[name] != "" || now.Family == usage.JVM && now.imports[strings.TrimPrefix(path.Ext(name), ".")] != ""
		if _, declared := now.code[name]; !declared && imported { // it has moved, and is still had here
			changed[name] = true
		} else if !declared || moved && name != "" {
			c.Removed = append(c.Removed, name)
		}
	}
	withdrawn := slices.ContainsFunc(old.offered, func(module string) bool { return !slices.Contains(now.offered, module) })
	c.Whole, changed[""] = changed[""] || withdrawn || old.pkg != now.pkg, false
	maps.DeleteFunc(changed, func(_ string, is bool) bool { return !is })
	c.Changed = slices.Sorted(maps.Keys(changed))
	slices.Sort(c.Removed)
	slices.Sort(c.Dropped)
	c.Trivial = !c.Whole && len(c.Changed)+len(c.Removed) == 0
}
