package year

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/tome/tome/shared/platform/store"
)

// A Size is a number of rows or blobs, and their bytes. Those of a row include its key.
type Size struct {
	Count int
	Bytes int64
}

// Storage is what a project holds, by kind.
type Storage struct {
	Rows, Blobs map[string]Size
	File        int64 // the bytes of SQLite's, with its indexes and its free space
}

// Sum adds the sizes of all kinds.
func Sum(kinds map[string]Size) (sum Size) {
	for _, size := range kinds {
		sum = Size{sum.Count + size.Count, sum.Bytes + size.Bytes}
	}
	return sum
}

func kindOf(name string) string {
	kind, _, _ := strings.Cut(name, "/")
	return kind
}

func (s *site) storage(ctx context.Context) (Storage, error) {
	held := Storage{Rows: map[string]Size{}, Blobs: map[string]Size{}}
	if s.table == nil {
		info, err := os.Stat(filepath.Join(s.dir, "tome.db"))
		if err != nil {
			return held, err
		}
		held.File = info.Size()
	}
	add := func(kinds map[string]Size, kind string, bytes int64) {
		kinds[kind] = Size{kinds[kind].Count + 1, kinds[kind].Bytes + bytes}
	}
	p, err := s.project(ctx)
	if err != nil {
		return held, err
	}
	for row, err := range s.Store.Scan(ctx, store.Range{Partition: p.ID}) {
		if err != nil {
			return held, err
		}
		add(held.Rows, kindOf(row.Name), int64(len(row.Partition)+len(row.Name)+len(row.Value)))
	}
	for info, err := range s.Blobs.List(ctx, "") {
		if err != nil {
			return held, err
		}
		kind := kindOf(info.Name)
		if kind == "index" {
			kind = strings.TrimPrefix(path.Ext(info.Name), ".")
		}
		add(held.Blobs, kind, info.Size)
	}
	return held, nil
}
