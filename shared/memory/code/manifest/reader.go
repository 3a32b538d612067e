package manifest

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tome/tome/shared/text/decisionfile"
	"github.com/tome/tome/shared/text/index/container"
	"github.com/tome/tome/shared/text/memoryfile"
)

// A Reader reads a manifest in place. It is safe for concurrent use.
type Reader struct {
	Files []File // sorted by path; not to be changed
	blob  *container.File

	decompressed atomic.Pointer[[]run]
}

// Open reads the list of files, and leaves the rest until it is asked for.
func Open(r io.ReaderAt, size int64) (*Reader, error) {
	blob, err := container.Open(r, size)
	if err != nil {
		return nil, err
	}
	reader := &Reader{blob: blob}
	if blob.Has(sectionListing) {
		reader.Files, err = readListing(blob)
	} else {
		reader.Files, err = container.Value[[]File](blob, "files")
	}
	return reader, err
}

// Find returns the position of a path in Files.
func (r *Reader) Find(path string) (int, bool) { return find(r.Files, path) }

// Find returns the position of a path in Files.
func (m *Manifest) Find(path string) (int, bool) { return find(m.Files, path) }

// HasFolder reports whether any file is below a path.
func (r *Reader) HasFolder(path string) bool {
	i, _ := find(r.Files, path+"/")
	return i < len(r.Files) && strings.HasPrefix(r.Files[i].Path, path+"/")
}

// Skip returns why a path has no card, if it was skipped.
func (l Ledger) Skip(path string) (Skip, bool) {
	if i, ok := slices.BinarySearchFunc(l.Skipped, path, func(s Skip, path string) int { return strings.Compare(s.Path, path) }); ok {
		return l.Skipped[i], true
	}
	return Skip{}, false
}

func find(files []File, path string) (int, bool) {
	return slices.BinarySearchFunc(files, path, func(f File, path string) int { return strings.Compare(f.Path, path) })
}

// Details decodes the detail of each of Files.
func (r *Reader) Details() (details []Detail, err error) {
	if r.blob.Has(sectionBriefs) {
		details, err = r.readDetails()
	} else {
		details, err = container.Value[[]Detail](r.blob, "details")
	}
	if err == nil && len(details) != len(r.Files) {
		err = fmt.Errorf("manifest has %d details for %d files: %w", len(details), len(r.Files), container.ErrCorrupt)
	}
	return details, err
}

// Ledger decodes what is skipped and retired.
func (r *Reader) Ledger() (Ledger, error) { return container.Value[Ledger](r.blob, "ledger") }

// Shared decodes the files of the shared memories.
func (r *Reader) Shared() ([]memoryfile.Placed, error) {
	if !r.blob.Has(sectionShared) {
		return nil, nil
	}
	return container.Value[[]memoryfile.Placed](r.blob, sectionShared)
}

// Records decodes the decisions that the files state.
func (r *Reader) Records() ([]decisionfile.Record, error) {
	return container.Value[[]decisionfile.Record](r.blob, "records")
}

// Past decodes what is kept of earlier commits and snapshots.
func (r *Reader) Past() (Past, error) { return container.Value[Past](r.blob, "past") }

// Load decodes the whole manifest into a copy that may be changed.
func (r *Reader) Load() (*Manifest, error) {
	m := &Manifest{Files: slices.Clone(r.Files)}
	var errs [5]error
	m.Details, errs[0] = r.Details()
	m.Ledger, errs[1] = r.Ledger()
	m.Records, errs[2] = r.Records()
	m.Past, errs[3] = r.Past()
	m.Log, errs[4] = r.Log()
	return m, errors.Join(errs[:]...)
}
