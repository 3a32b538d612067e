package code

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/code/manifest"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/platform/blob"
	"github.com/tome/tome/shared/platform/record"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/outline"
)

const (
	// transientDays is the lifetime of the head of a worktree or a folder.
	transientDays = 30
	// deletedDays is that of a deleted branch's head, which every listing of the heads has to read.
	// If a writer is slower than that, the sweep finds the branch gone again.
	deletedDays = 1
)

// A Head points at the latest snapshot of a branch or a worktree.
type Head struct {
	Name       memory.HeadName `json:"name"`
	Generation int64           `json:"generation"` // only grows
	SavedAt    time.Time       `json:"saved_at"`

	Branch string `json:"branch,omitempty"`
	Commit string `json:"commit,omitempty"`
	Dirty  bool   `json:"dirty,omitempty"`
	// Tree identifies what was indexed: the commit, or a digest of the files.
	Tree string `json:"tree,omitempty"`
	// Extractor is the version of the code that made the cards.
	Extractor int `json:"extractor,omitempty"`

	// Rules is the digest of the tree's .tomeignore files, and Borrowed that of the
	// project's [Exclusions] which were applied besides.
	Rules    string `json:"rules,omitempty"`
	Borrowed string `json:"borrowed,omitempty"`
	// Unpurged says that its rules have changed, and what they exclude may still be stored.
	Unpurged bool `json:"unpurged,omitempty"`

	Manifest blob.Ref   `json:"manifest,omitzero"`
	Segments []blob.Ref `json:"segments,omitempty"`
	Summary  Summary    `json:"summary,omitzero"`

	Files     int `json:"files,omitempty"`
	Extracted int `json:"extracted,omitempty"` // by the refresh that made the snapshot
}

// Summary points at a snapshot's project memory, which expires by itself.
type Summary struct {
	blob.Ref
	SavedAt time.Time `json:"saved_at"`
	TTLDays int       `json:"ttl_days"`
}

// Indexed reports whether the head has a snapshot. That of a deleted branch has
// none, and is kept so that a slow writer cannot bring the branch back.
func (h Head) Indexed() bool { return h.Manifest.Name != "" }

// Blobs returns the blobs that the head names.
func (h Head) Blobs() []blob.Ref {
	refs := append([]blob.Ref{h.Manifest, h.Summary.Ref}, h.Segments...)
	return slices.DeleteFunc(refs, func(ref blob.Ref) bool { return ref.Name == "" })
}

// Basis returns what an answer from this head rests on.
func (h Head) Basis(p project.Project) client.Basis {
	return client.Basis{ProjectID: p.Name, Branch: h.Branch, Commit: h.Commit, Dirty: h.Dirty}
}

// Report describes the last refresh of the head, given its snapshot's ledger.
func (h Head) Report(p project.Project, ledger manifest.Ledger) client.Refresh {
	describe := func(skips []manifest.Skip) (described []client.Skip) {
		for _, skip := range skips {
			described = append(described, client.Skip{Path: skip.Path, Reason: skip.Reason})
		}
		return described
	}
	return client.Refresh{
		Basis: h.Basis(p), Files: h.Files, Extracted: h.Extracted, Reused: h.Files - h.Extracted,
		Skipped: lists.NonNil(describe(ledger.Skipped)), Warnings: describe(ledger.Warnings),
	}
}

func (s *Service) heads(p project.Project) record.Table[Head] {
	return record.NewTable[Head](s.DB, p.ID, "head")
}

// Head returns a head. One that was never published has generation 0.
func (s *Service) Head(ctx context.Context, p project.Project, name memory.HeadName) (Head, error) {
	r, err := s.heads(p).Get(ctx, string(name))
	r.Value.Name = name
	return r.Value, err
}

// Heads returns the project's indexed heads: the default branch's, and then the
// most recently published first.
func (s *Service) Heads(ctx context.Context, p project.Project) ([]Head, error) {
	heads, err := s.heads(p).Values(ctx, "")
	heads = slices.DeleteFunc(heads, func(h Head) bool { return !h.Indexed() })
	main := memory.BranchHead(p.DefaultBranch)
	slices.SortStableFunc(heads, func(a, b Head) int {
		return cmp.Or(lists.TrueFirst(a.Name == main, b.Name == main), b.SavedAt.Compare(a.SavedAt))
	})
	return heads, err
}

// Publish makes next the head, if the stored head still has next's generation,
// and returns it with the generation after. Otherwise it returns [ErrMoved].
// The blobs that next names must be stored already.
func (s *Service) Publish(ctx context.Context, p project.Project, next Head) (Head, error) {
	return s.updateHead(ctx, p, next, func(h *Head) {
		*h = next
		h.Generation++
		h.SavedAt = s.Now()
	})
}

// Republish is [Service.Publish] for a snapshot of the same tree, which keeps its age.
func (s *Service) Republish(ctx context.Context, p project.Project, next Head) error {
	_, err := s.updateHead(ctx, p, next, func(h *Head) {
		*h = next
		h.Generation++
	})
	return err
}

// Confirm records that h is still right, by moving its generation on, so that
// a writer who began before now must start again. It may return [ErrMoved].
func (s *Service) Confirm(ctx context.Context, p project.Project, h Head) error {
	_, err := s.updateHead(ctx, p, h, func(h *Head) {
		h.Generation++
		h.Extracted = 0
	})
	return err
}

// Unpublish takes the snapshot off a head whose branch is gone. It may return
// [ErrMoved].
func (s *Service) Unpublish(ctx context.Context, p project.Project, h Head) error {
	_, err := s.Publish(ctx, p, Head{Name: h.Name, Generation: h.Generation})
	return err
}

// updateHead edits the stored head if it still has from's generation.
func (s *Service) updateHead(ctx context.Context, p project.Project, from Head, edit func(*Head)) (Head, error) {
	r, err := s.heads(p).Update(ctx, string(from.Name), func(r *record.Record[Head]) error {
		if r.Value.Generation != from.Generation {
			return ErrMoved
		}
		edit(&r.Value)
		switch _, ofBranch := from.Name.Branch(); {
		case !ofBranch:
			r.TTLDays = transientDays
		case r.Value.Indexed():
			r.TTLDays = record.Forever
		default:
			r.TTLDays = deletedDays
		}
		return nil
	})
	return r.Value, err
}

// Release deletes at once the blobs of a snapshot that has just been replaced, but for
// those that a head names. A branch's segments are left to garbage collection, since
// another worktree's refresh may be building on them, unless an earlier extractor made them.
func (s *Service) Release(ctx context.Context, p project.Project, replaced Head) error {
	if _, ok := replaced.Name.Branch(); ok && replaced.Extractor == outline.Version {
		replaced.Segments = nil
	}
	heads, err := s.Heads(ctx, p)
	for _, ref := range replaced.Blobs() {
		if err == nil && !slices.ContainsFunc(heads, func(h Head) bool { return slices.Contains(h.Blobs(), ref) }) {
			err = s.Blobs.Delete(ctx, ref.Name)
		}
	}
	return err
}

// HeadAt returns the head that a read of the place uses, or [ErrNotIndexed].
func (s *Service) HeadAt(ctx context.Context, at memory.Place) (Head, error) {
	for _, name := range slices.Compact([]memory.HeadName{at.Head, memory.BranchHead(at.Project.DefaultBranch)}) {
		if name == "" {
			continue
		}
		if h, err := s.Head(ctx, at.Project, name); err != nil || h.Indexed() {
			return h, err
		}
	}
	heads, err := s.Heads(ctx, at.Project)
	if err != nil {
		return Head{}, err
	}
	// Uncommitted work is the last resort: only a repository that has no
	// commit yet has nothing else.
	if i := slices.IndexFunc(heads, func(h Head) bool { return !h.Dirty || h.Commit == "" }); i >= 0 {
		return heads[i], nil
	}
	s.Projects.Uncache(at.Project.Name) // it may have been removed
	return Head{}, ErrNotIndexed
}

// Sound reports whether a head has a whole snapshot, and belongs under a name.
func (h Head) Sound(name string) bool {
	return string(h.Name) == name && h.Manifest.IsKind("manifest") && h.Summary.IsKind("summary") && (h.Files == 0 || len(h.Segments) > 0) &&
		!slices.ContainsFunc(h.Segments, func(ref blob.Ref) bool { return !ref.IsKind("segment") })
}
