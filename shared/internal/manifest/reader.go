package manifest

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tome/tome/shared/index"
	"github.com/tome/tome/shared/index/container"
)

// A Reader reads a manifest in place. It is safe for concurrent use.
type Reader struct {
	Files []File // sorted by path; not to be changed
	blob  *container.File
}

// Open reads the list of files, and leaves the rest until it is asked for.
func Open(r io.ReaderAt, size int64) (*Reader, error) {
	blob, err := container.Open(r, size)
	if err != nil {
		return nil, err
	}
	files, err := section[[]File](blob, "files")
	return &Reader{Files: files, blob: blob}, err
}

// Find returns the position of a path in Files.
func (r *Reader) Find(path string) (int, bool) {
	return slices.BinarySearchFunc(r.Files, path, func(f File, path string) int { return strings.Compare(f.Path, path) })
}

// Details decodes the detail of each of Files.
func (r *Reader) Details() ([]Detail, error) {
	details, err := section[[]Detail](r.blob, "details")
	if err == nil && len(details) != len(r.Files) {
		err = fmt.Errorf("manifest has %d details for %d files: %w", len(details), len(r.Files), container.ErrCorrupt)
	}
	return details, err
}

// Ledger decodes what is skipped and retired.
func (r *Reader) Ledger() (Ledger, error) { return section[Ledger](r.blob, "ledger") }

// Paths returns an index whose items are Files, with each path as its names.
func (r *Reader) Paths() (*index.Corpus, error) {
	data, err := r.blob.Section("paths")
	if err != nil {
		return nil, err
	}
	segment, err := index.Open(data, data.Size())
	if err != nil {
		return nil, err
	}
	live := make([]index.Ref, len(r.Files))
	for i := range live {
		live[i].Doc = i
	}
	return index.NewCorpus([]*index.Segment{segment}, live)
}

// Load decodes the whole manifest into a copy that may be changed.
func (r *Reader) Load() (*Manifest, error) {
	details, err := r.Details()
	if err != nil {
		return nil, err
	}
	ledger, err := r.Ledger()
	return &Manifest{Files: slices.Clone(r.Files), Details: details, Ledger: ledger}, err
}

func section[T any](blob *container.File, name string) (value T, err error) {
	data, err := blob.Bytes(name)
	if err == nil {
		data, err = container.Decompress(data)
	}
	if err != nil {
		return value, fmt.Errorf("read the manifest's %s: %w", name, err)
	}
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&value); err != nil {
		return value, fmt.Errorf("decode the manifest's %s: %w: %w", name, container.ErrCorrupt, err)
	}
	return value, nil
}
