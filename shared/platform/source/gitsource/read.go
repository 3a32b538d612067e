package gitsource

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/tome/tome/shared/platform/source"
	"github.com/tome/tome/shared/platform/source/internal/workdir"
)

// Read takes a blob from the worktree if the file there has its hash, which costs less than unpacking it.
// One that is uncommitted is nowhere else.
func (t tree) Read(ctx context.Context, entries []source.Entry, limit int64, each func(source.Blob) error) error {
	dir, err := workdir.Open(t.checkout.Root, t.checkout.sha256)
	if err != nil {
		return err
	}
	defer dir.Close()
	var stored []source.Entry
	err = dir.Read(ctx, entries, limit, func(b source.Blob) error {
		if b.Err == nil || b.Uncommitted {
			return each(b)
		}
		stored = append(stored, b.Entry)
		return nil
	})
	if err != nil {
		return err
	}
	return t.unpack(ctx, stored, limit, each)
}

// unpack is Read from git's own objects.
func (t tree) unpack(ctx context.Context, entries []source.Entry, limit int64, each func(source.Blob) error) error {
	sizes, err := t.checkout.blobSizes(ctx, entries)
	if err != nil {
		return err
	}
	var wanted []source.Entry
	for _, entry := range entries {
		switch size, ok := sizes[entry.Hash]; {
		case !ok:
			err = each(source.Blob{Entry: entry, Err: source.ErrMissing})
		case size > limit:
			err = each(source.Blob{Entry: entry, Err: source.ErrTooLarge})
		default:
			wanted = append(wanted, entry)
		}
		if err != nil {
			return err
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	cat := git(t.checkout.Root, "cat-file", "--batch", "--buffer")
	cat.stdin = hashLines(wanted)
	return cat.stream(ctx, func(r *bufio.Reader) error {
		for _, entry := range wanted {
			blob, err := nextBlob(r, entry)
			if err != nil {
				return fmt.Errorf("git cat-file: read %q: %w", entry.Path, err)
			}
			if err := each(blob); err != nil {
				return err
			}
		}
		return nil
	})
}

// blobSizes returns the size of each of the entries' blobs that is present.
func (c *Checkout) blobSizes(ctx context.Context, entries []source.Entry) (map[string]int64, error) {
	hashes := hashLines(entries)
	if c.partial && hashes != "" {
		// Asked about a promised object, cat-file fetches it or dies.
		// rev-list can be told to pass over it.
		present := git(c.Root, "rev-list", "--objects", "--no-object-names", "--no-walk",
			"--missing=allow-any", "--ignore-missing", "--stdin")
		present.stdin = hashes
		var err error
		if hashes, err = present.output(ctx); err != nil {
			return nil, err
		}
	}
	if hashes == "" {
		return nil, nil
	}
	sizes := make(map[string]int64, len(entries))
	check := git(c.Root, "cat-file", "--batch-check", "--buffer")
	check.stdin = hashes
	return sizes, check.records(ctx, '\n', func(line string) error {
		if hash, size, ok := parseBlobHeader(line); ok {
			sizes[hash] = size
		}
		return nil
	})
}

func hashLines(entries []source.Entry) string {
	var lines strings.Builder
	for _, entry := range entries {
		if entry.Kind != source.Submodule && isHash(entry.Hash) {
			lines.WriteString(entry.Hash)
			lines.WriteByte('\n')
		}
	}
	return lines.String()
}

func nextBlob(r *bufio.Reader, entry source.Entry) (source.Blob, error) {
	header, err := r.ReadString('\n')
	if err != nil {
		return source.Blob{}, err
	}
	_, size, ok := parseBlobHeader(strings.TrimSuffix(header, "\n"))
	if !ok { // pruned since its size was taken
		return source.Blob{Entry: entry, Err: source.ErrMissing}, nil
	}
	data := make([]byte, size+1) // a line end follows
	_, err = io.ReadFull(r, data)
	return source.Blob{Entry: entry, Data: data[:size]}, err
}

// parseBlobHeader reads cat-file's "HASH blob SIZE".
func parseBlobHeader(line string) (hash string, size int64, ok bool) {
	hash, digits, _ := strings.Cut(line, " blob ")
	size, err := strconv.ParseInt(digits, 10, 64)
	return hash, size, err == nil
}
