package decision

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/code"
	"github.com/tome/tome/shared/memory/code/manifest"
	"github.com/tome/tome/shared/memory/log/logindex"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/outline"
	"github.com/tome/tome/shared/text/prose"
	"github.com/tome/tome/shared/text/question"
)

// maxAnchors bounds the anchors of one memory.
const maxAnchors = 16

// An anchor is code as it was when a memory was written or last confirmed. Where
// it is now, and whether it has changed, is worked out from each snapshot, so a
// revert clears a review by itself.
type anchor struct {
	Path   string `json:"path"`
	Blob   string `json:"blob,omitempty"`
	Symbol string `json:"symbol,omitempty"`
	Hash   string `json:"hash,omitempty"` // of the symbol
}

func describeAnchors(anchors []anchor) []client.Anchor {
	described := make([]client.Anchor, len(anchors))
	for i, a := range anchors {
		described[i] = client.Anchor{Path: a.Path, Symbol: a.Symbol}
	}
	return described
}

// anchorsIn ties a memory to the code that was given, and to what its text names
// beyond doubt.
func anchorsIn(snap *code.Snapshot, text string, given []client.Anchor) ([]anchor, error) {
	if len(given) > maxAnchors {
		return nil, client.Errorf(client.CodeTooLarge, "a memory has at most %d anchors", maxAnchors)
	}
	var anchors []anchor
	for _, g := range given {
		a, err := givenAnchor(snap, g)
		if err != nil {
			return nil, err
		}
		anchors = append(anchors, a)
	}
	var files []int
	var symbols []string
	for _, name := range question.Names(text) {
		name, symbol, _ := strings.Cut(name, "#")
		if named := snap.FilesNamed(name); len(named) == 1 && strings.ContainsAny(name, "./") {
			files, symbols = append(files, named[0]), append(symbols, symbol)
		} else if !strings.Contains(name, "/") {
			symbols = append(symbols, name)
		}
	}
	for _, name := range symbols[:min(2*maxAnchors, len(symbols))] {
		found, err := snap.Definitions(name)
		if err != nil {
			return nil, err
		}
		qualifier, bare := code.SplitName(name)
		found = slices.DeleteFunc(found, func(d code.Definition) bool {
			return d.Name != bare || qualifier != "" && d.Parent != qualifier && !snap.InPath(d.File, qualifier)
		})
		found = lists.Narrow(found, func(d code.Definition) bool { return slices.Contains(files, d.File) })
		found = lists.Narrow(found, func(d code.Definition) bool { return snap.Manifest.Files[d.File].Role == outline.Source })
		if found = lists.Narrow(found, func(d code.Definition) bool { return d.Parent == "" }); len(found) == 1 {
			a, err := anchorTo(snap, found[0].File, &found[0].Symbol)
			if err != nil {
				return nil, err
			}
			anchors = lists.With(anchors, a)
		}
	}
	for _, file := range files {
		a, err := anchorTo(snap, file, nil)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(anchors, func(other anchor) bool { return other.Path == a.Path }) {
			anchors = append(anchors, a)
		}
	}
	return anchors[:min(maxAnchors, len(anchors))], nil
}

func givenAnchor(snap *code.Snapshot, g client.Anchor) (anchor, error) {
	if !snap.Head.Indexed() { // there is nothing to check it against
		return anchor{Path: path.Clean(g.Path), Symbol: g.Symbol}, memory.CheckText("anchor's path", g.Path)
	}
	file, err := snap.Resolve(g.Path)
	if err != nil {
		return anchor{}, err
	}
	if g.Symbol == "" {
		return anchorTo(snap, file, nil)
	}
	declared, err := symbolsNamed(snap, file, g.Symbol)
	if err != nil {
		return anchor{}, err
	}
	if len(declared) == 0 {
		return anchor{}, client.Errorf(client.CodeNotFound,
			"%s declares no %.100q; `tome recall-file` lists its symbols", snap.Manifest.Files[file].Path, g.Symbol)
	}
	return anchorTo(snap, file, &declared[0])
}

func anchorTo(snap *code.Snapshot, file int, sym *outline.Symbol) (anchor, error) {
	details, err := snap.Details()
	if err != nil {
		return anchor{}, err
	}
	a := anchor{Path: snap.Manifest.Files[file].Path, Blob: details[file].Hash}
	if sym != nil {
		a.Symbol, a.Hash = prose.Join(".", sym.Parent, sym.Name), sym.Hash
	}
	return a, nil
}

// symbolsNamed returns a file's symbols that have a name, with or without a parent.
func symbolsNamed(snap *code.Snapshot, file int, name string) ([]outline.Symbol, error) {
	card, err := snap.Card(file)
	full := func(sym outline.Symbol) bool { return prose.Join(".", sym.Parent, sym.Name) == name }
	return lists.Narrow(slices.DeleteFunc(card.Symbols, func(sym outline.Symbol) bool { return sym.Name != name && !full(sym) }), full), err
}

// followAnchors returns the anchors as they are in this snapshot, without those that
// are gone, and what about them needs review.
func followAnchors(snap *code.Snapshot, anchors []anchor) (present []anchor, reviews []client.Review, err error) {
	if !snap.Head.Indexed() {
		return anchors, nil, nil
	}
	for _, was := range anchors {
		now, review, err := followAnchor(snap, was)
		if err != nil {
			return nil, nil, err
		}
		if now.Path != "" {
			present = append(present, now)
		}
		if review.Reason != "" {
			reviews = append(reviews, review)
		}
	}
	return present, reviews, nil
}

func followAnchor(snap *code.Snapshot, was anchor) (now anchor, review client.Review, err error) {
	file, removedIn, err := snap.WhereIs(was.Path, was.Blob)
	if err != nil {
		return now, review, err
	}
	if was.Symbol == "" {
		if file < 0 && was.Blob == "" && snap.Manifest.HasFolder(was.Path) { // as a person may write in a shared file
			return was, review, nil
		} else if file < 0 {
			return now, client.Review{Reason: "a file that it is about was deleted", Commit: removedIn}, nil
		}
		now, err = anchorTo(snap, file, nil)
		return now, review, err
	}

	same := func(sym outline.Symbol) bool { return sym.Hash == was.Hash || was.Hash == "" }
	var declared []outline.Symbol
	if file >= 0 {
		if declared, err = symbolsNamed(snap, file, was.Symbol); err != nil {
			return now, review, err
		}
	}
	if declared = lists.Narrow(declared, same); len(declared) > 0 && same(declared[0]) {
		now, err = anchorTo(snap, file, &declared[0])
		return now, review, err
	}
	past, err := snap.Past()
	if err != nil {
		return now, review, err
	}
	review.Commit = removedIn
	if i := slices.IndexFunc(past.Edits, func(e manifest.Edit) bool { return e.Hash == was.Hash }); i >= 0 {
		edit := past.Edits[i]
		if review.Commit = edit.Commit; len(declared) == 0 { // it may have moved before it changed
			if file, _, err = snap.WhereIs(edit.Path, ""); err == nil && file >= 0 {
				declared, err = symbolsNamed(snap, file, was.Symbol)
			}
			if err != nil {
				return now, review, err
			}
		}
	} else if len(declared) == 0 {
		// No refresh saw it go, so it may have moved to another file.
		elsewhere, err := snap.Definitions(was.Symbol)
		if err != nil {
			return now, review, err
		}
		if i := slices.IndexFunc(elsewhere, func(d code.Definition) bool { return same(d.Symbol) }); i >= 0 {
			file, declared = elsewhere[i].File, []outline.Symbol{elsewhere[i].Symbol}
		}
	}
	review.Reason = was.Symbol + " was deleted"
	if len(declared) > 0 {
		if now, err = anchorTo(snap, file, &declared[0]); err != nil || same(declared[0]) {
			return now, client.Review{}, err
		}
		review.Reason = was.Symbol + " changed"
	}
	return now, review, nil
}

// mayBeAbout reports whether following the anchors could lead to a file, or to any if file is "".
// It reads only that file's card, where [followAnchors] reads one for each anchor.
func mayBeAbout(snap *code.Snapshot, anchors []anchor, file string) (bool, error) {
	if file == "" || slices.ContainsFunc(anchors, func(a anchor) bool { return a.Path == file }) {
		return true, nil
	}
	wanted, ok := snap.Manifest.Find(file)
	if !ok {
		return false, nil
	}
	for _, a := range anchors {
		if now, _, err := snap.WhereIs(a.Path, a.Blob); err != nil || now == wanted {
			return true, err
		} else if a.Symbol == "" {
			continue
		}
		if moved, err := symbolsNamed(snap, wanted, a.Symbol); err != nil || len(moved) > 0 {
			return true, err
		}
	}
	return false, nil
}

// Anchorable returns an anchor for each of the first paths that the place's code
// has, up to as many as a memory may be given.
func (s *Service) Anchorable(ctx context.Context, at memory.Place, paths []string) ([]client.Anchor, error) {
	return code.ReadAt(ctx, s.Code, at, func(snap *code.Snapshot, _ *logindex.Index) (anchors []client.Anchor, _ error) {
		for _, path := range paths {
			if _, ok := snap.Manifest.Find(path); (ok || !snap.Head.Indexed()) && len(anchors) < maxAnchors {
				anchors = append(anchors, client.Anchor{Path: path})
			}
		}
		return anchors, nil
	})
}
