package code

import (
	"context"
	"path"
	"slices"

	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/code/filetext"
	"github.com/tome/tome/shared/platform/source"
	"github.com/tome/tome/shared/text/ignore"
	"github.com/tome/tome/shared/text/memoryfile"
)

// A trunk is the default branch's shared memories, and what is known of a side branch's.
type trunk struct {
	files []memoryfile.Placed
	// inherited reports whether the side branch had a file from the default one.
	inherited func(memoryfile.Placed) bool
	// own reports whether the person at this checkout gave a path its content, or for "" deleted it.
	own func(path, blob string) bool
}

// SharedFiles returns the files of shared memories that hold for a snapshot. Off the default branch
// those are the default branch's as they are now, with what the branch has changed. A change that is not
// the reader's own replaces and removes nothing, and comes as an unreviewed file.
func (s *Service) SharedFiles(ctx context.Context, at memory.Place, snap *Snapshot) ([]memoryfile.Placed, error) {
	here, err := snap.Shared()
	if h := snap.Head; err != nil || h.Commit == "" || at.Project.DefaultBranch == "" || h.Branch == at.Project.DefaultBranch {
		return here, err
	}
	var t *trunk
	if at.Trunk != nil {
		t, err = trunkInGit(ctx, at, snap, here)
	} else {
		t, err = s.indexedTrunk(ctx, at, snap, here)
	}
	if err != nil || t == nil {
		return here, err
	}
	var files []memoryfile.Placed
	onTrunk, onBranch, replaced := blobsOf(t.files), blobsOf(here), map[string]bool{}
	for _, p := range here {
		if onTrunk[p.Path] != p.Blob && !t.inherited(p) {
			replaced[p.Path] = t.own(p.Path, p.Blob)
			p.Unreviewed = !replaced[p.Path]
			files = append(files, p)
		}
	}
	for _, p := range t.files {
		if !replaced[p.Path] && (onBranch[p.Path] != "" || !t.own(p.Path, "")) {
			files = append(files, p)
		}
	}
	return files, nil
}

func blobsOf(files []memoryfile.Placed) map[string]string {
	blobs := make(map[string]string, len(files))
	for _, p := range files {
		blobs[p.Path] = p.Blob
	}
	return blobs
}

// trunkInGit reads the default branch from the checkout, where it may never have been indexed.
func trunkInGit(ctx context.Context, at memory.Place, snap *Snapshot, here []memoryfile.Placed) (*trunk, error) {
	found, err := at.Trunk(ctx, at.Project.DefaultBranch, snap.Head.Commit, memoryfile.Folder, filetext.IgnoreFile, ".tome/"+filetext.IgnoreFile)
	if err != nil || found == nil {
		return nil, err
	}
	rules, err := filetext.Rules(ctx, found.Tree, found.Entries)
	if err != nil {
		return nil, err
	}
	ledger, err := snap.Manifest.Ledger()
	if err != nil {
		return nil, err
	}
	// Somebody else's rule would end a memory on this branch, with no review.
	own := slices.DeleteFunc(slices.Clone(ledger.Rules), func(f ignore.File) bool {
		name := path.Join(f.Dir, filetext.IgnoreFile)
		return found.Head[name] != found.Base[name] && !slices.Contains(found.Own[name], found.Head[name])
	})
	excluded, err := ignore.UnionOf(rules, own)
	if err != nil {
		return nil, err
	}
	unread, err := ignore.UnionOf(ledger.Rules)
	if err != nil {
		return nil, err
	}
	t := &trunk{
		inherited: func(p memoryfile.Placed) bool { return found.Base[p.Path] == p.Blob },
		own: func(path, blob string) bool {
			committed := found.Head[path]
			_, skipped := ledger.Skip(path)
			return blob != committed && !skipped && !unread.Has(path) || committed != found.Base[path] && slices.Contains(found.Own[path], blob)
		},
	}
	read := map[string]*memoryfile.File{} // by blob
	for _, p := range here {
		read[p.Blob] = p.File
	}
	entries := slices.DeleteFunc(found.Entries, func(e source.Entry) bool {
		return e.Kind != source.File || !memoryfile.IsPath(e.Path) || excluded.Has(e.Path)
	})
	texts, err := filetext.Read(ctx, found.Tree, slices.DeleteFunc(slices.Clone(entries), func(e source.Entry) bool { return read[e.Hash] != nil }))
	for hash, text := range texts {
		read[hash] = memoryfile.Read(text)
	}
	for _, e := range entries {
		if read[e.Hash] != nil {
			t.files = append(t.files, memoryfile.Placed{Path: e.Path, Blob: e.Hash, File: read[e.Hash]})
		}
	}
	return t, err
}

// indexedTrunk reads the default branch's snapshot. A file was inherited if that branch has the last commit that changed it.
func (s *Service) indexedTrunk(ctx context.Context, at memory.Place, snap *Snapshot, here []memoryfile.Placed) (*trunk, error) {
	h, err := s.Head(ctx, at.Project, memory.BranchHead(at.Project.DefaultBranch))
	if err != nil {
		return nil, err
	}
	main, err := s.openManifest(ctx, at.Project, h)
	if err != nil {
		return nil, h.Blame(err)
	}
	inherited := map[string]bool{}
	t := &trunk{inherited: func(p memoryfile.Placed) bool { return inherited[p.Path] }, own: func(string, string) bool { return false }}
	t.files, err = main.Shared()
	onTrunk := blobsOf(t.files)
	if err != nil || !slices.ContainsFunc(here, func(p memoryfile.Placed) bool { return onTrunk[p.Path] != p.Blob }) {
		return t, h.Blame(err)
	}
	past, err := main.Past()
	if err != nil {
		return nil, h.Blame(err)
	}
	merged := map[string]bool{}
	for _, c := range past.Commits {
		merged[c.Hash] = true
	}
	commits, err := snap.Commits()
	for _, c := range slices.Backward(commits) {
		for _, path := range c.Entry.Files {
			inherited[path] = merged[c.Hash]
		}
	}
	return t, err
}
