package memory

import (
	"context"
	"errors"
	"fmt"

	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/platform/blob"
	"github.com/tome/tome/shared/platform/cache"
	"github.com/tome/tome/shared/platform/record"
	"github.com/tome/tome/shared/platform/store"
	"github.com/tome/tome/shared/text/index"
	"github.com/tome/tome/shared/text/index/container"
)

// PutBlob stores an index blob under a new name that ends in "." and kind.
func (s *Core) PutBlob(ctx context.Context, p project.Project, kind string, data []byte) (blob.Ref, error) {
	ref := blob.Ref{Name: project.Folder(p) + record.NewID() + "." + kind, Size: int64(len(data)), Digest: blob.Digest(data)}
	if err := s.Blobs.Put(ctx, ref.Name, data); err != nil {
		return blob.Ref{}, fmt.Errorf("store a %s: %w", kind, err)
	}
	return ref, nil
}

// OpenSegment opens an index segment, or returns the one that is open.
func (s *Core) OpenSegment(ctx context.Context, ref blob.Ref) (*index.Segment, error) {
	const weight = 1. / 8 // its keys and lengths stay in memory
	return cache.Open(ctx, s.Cache, ref.Name, weight, index.Open)
}

// ReadBlob returns a whole blob, checked against its digest. [IsDamage] tells if it is gone
// or corrupt.
func (s *Core) ReadBlob(ctx context.Context, ref blob.Ref) ([]byte, error) {
	data, err := blob.ReadAll(ctx, s.Blobs, ref.Name)
	if err == nil && blob.Digest(data) != ref.Digest {
		err = fmt.Errorf("%s does not match its digest: %w", ref.Name, container.ErrCorrupt)
	}
	return data, err
}

// IsDamage reports whether err comes of an index blob that is gone or corrupt.
func IsDamage(err error) bool {
	return errors.Is(err, blob.ErrNotFound) || errors.Is(err, container.ErrCorrupt)
}

// ScrubDrivers ends an erasure. It deletes the project's expired rows, which no reader sees and so no
// erasure has changed, and has the drivers drop the bytes that no row or blob leads to any more.
func (s *Core) ScrubDrivers(ctx context.Context, p project.Project) error {
	if _, err := record.Purge(ctx, s.DB, p.ID); err != nil {
		return err
	}
	for _, driver := range []any{s.Cache.Bucket, s.DB.Store} {
		if files, ok := driver.(store.Scrubber); ok {
			if err := files.Scrub(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// BlobNames returns the names of the blobs that begin with a prefix.
func (s *Core) BlobNames(ctx context.Context, prefix string) (map[string]bool, error) {
	names := map[string]bool{}
	for info, err := range s.Blobs.List(ctx, prefix) {
		if err != nil {
			return nil, err
		}
		names[info.Name] = true
	}
	return names, nil
}
