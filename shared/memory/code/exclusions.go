package code

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tome/tome/shared/memory/log"
	"github.com/tome/tome/shared/memory/log/logindex"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/platform/blob"
	"github.com/tome/tome/shared/platform/record"
	"github.com/tome/tome/shared/text/ignore"
)

// Exclusions are the .tomeignore files that hold for all of a project's heads.
type Exclusions struct {
	Default  ignore.Files `json:"default,omitempty"`  // the default branch's
	Checkout ignore.Files `json:"checkout,omitempty"` // those of the working folder that was refreshed last

	// Due counts the purges that have been called for, and Done is the last that was finished.
	Due  int `json:"due,omitempty"`
	Done int `json:"done,omitempty"`
}

func (s *Service) exclusions(p project.Project) record.Table[Exclusions] {
	return record.NewTable[Exclusions](s.DB, p.ID, "exclusions")
}

// Exclusions returns a project's.
func (s *Service) Exclusions(ctx context.Context, p project.Project) (Exclusions, error) {
	r, err := s.exclusions(p).Get(ctx, "all")
	return r.Value, err
}

// EditExclusions stores what edit changes, if it reports a change. It may run more than once.
func (s *Service) EditExclusions(ctx context.Context, p project.Project, edit func(*Exclusions) bool) (Exclusions, error) {
	r, err := s.exclusions(p).Update(ctx, "all", func(r *record.Record[Exclusions]) error {
		if r.TTLDays = record.Forever; !edit(&r.Value) {
			return record.ErrUnchanged
		}
		return nil
	})
	return r.Value, err
}

// Excluded is what is to leave a project's snapshots.
type Excluded struct {
	Paths   ignore.Union
	Records map[string]bool // the ids of what those files state, and no other does
	// Kept has the hash of each file that stays.
	Kept map[string]bool
}

// RecheckNotes follows an enrichment, which may have brought back notes that a purge has
// dropped since the project had the given exclusions.
func (s *Service) RecheckNotes(ctx context.Context, p project.Project, began Exclusions) error {
	if now, err := s.Exclusions(ctx, p); err != nil || now.Due == began.Done {
		return err
	}
	blobs, err := s.SnapshotBlobs(ctx, p)
	if err != nil {
		return err
	}
	heads, err := s.Heads(ctx, p)
	if err != nil {
		return err
	}
	hashes := map[string]bool{}
	for _, h := range heads {
		m, err := s.Manifest(ctx, h)
		if err != nil {
			return err
		}
		for _, detail := range m.Details {
			hashes[detail.Hash] = true
		}
	}
	if err := s.DropNotes(ctx, p, hashes); err != nil {
		return err
	}
	maps.DeleteFunc(blobs, func(name string, _ bool) bool { return path.Ext(name) != ".notes" })
	return s.DeleteUnused(ctx, p, blobs)
}

// DropNotes keeps only the notes on some contents. With any other goes the note on the
// project, which may have drawn on it.
func (s *Service) DropNotes(ctx context.Context, p project.Project, hashes map[string]bool) error {
	for r, err := range s.Journal(p).All(ctx, "") {
		if err == nil && !hashes[r.Value.Hash] {
			err = s.Journal(p).Delete(ctx, r.Value.Hash)
		}
		if err != nil {
			return err
		}
	}
	notes, err := s.Notes(ctx, p)
	if err != nil {
		return err
	}
	kept := &Notes{Files: maps.Clone(notes.Files)}
	maps.DeleteFunc(kept.Files, func(hash string, _ Note) bool { return !hashes[hash] })
	if len(kept.Files) == len(notes.Files) {
		return nil
	}
	if err := s.PublishNotes(ctx, p, kept); err != nil {
		return err
	}
	return s.Logs.Scrub(ctx, p, NotesKey) // a blob's name is the key to its cached copies
}

// SnapshotBlobs returns the names of the blobs, in use or not, that derive from a project's files.
func (s *Service) SnapshotBlobs(ctx context.Context, p project.Project) (map[string]bool, error) {
	names, err := s.BlobNames(ctx, project.Folder(p))
	maps.DeleteFunc(names, func(name string, _ bool) bool {
		return !slices.Contains([]string{"segment", "manifest", "summary", "notes"}, strings.TrimPrefix(path.Ext(name), "."))
	})
	return names, err
}

// DeleteUnused deletes at once those of some [Service.SnapshotBlobs] that nothing names, and has the
// drivers drop the bytes of what is gone.
func (s *Service) DeleteUnused(ctx context.Context, p project.Project, names map[string]bool) error {
	used, err := s.BlobsInUse(ctx, p)
	if err != nil {
		return err
	}
	for _, ref := range used {
		delete(names, ref.Name)
	}
	for name := range names {
		if err := s.Blobs.Delete(ctx, name); err != nil {
			return err
		}
	}
	return s.ScrubDrivers(ctx, p)
}

// BlobsInUse returns the blobs that a project's heads name, and that of a model's notes.
func (s *Service) BlobsInUse(ctx context.Context, p project.Project) ([]blob.Ref, error) {
	refs, err := log.Read(ctx, s.Logs, p, func(idx *logindex.Index) ([]blob.Ref, error) {
		notes, _, err := logindex.Value[blob.Ref](idx, NotesKey)
		return []blob.Ref{notes}, err
	})
	if err != nil {
		return nil, err
	}
	heads, err := s.Heads(ctx, p)
	for _, h := range heads {
		refs = append(refs, h.Blobs()...)
	}
	return refs, err
}
