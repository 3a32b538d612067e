// Package workdir hashes and reads the files of a folder as git would see them.
// It follows no symbolic link and waits on no pipe.
package workdir

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/platform/source"
)

// maxHashed is the size past which a file is named by its size and time. A document
// needs the hash of its source, to tell that it is unchanged.
const maxHashed = client.MaxDocumentBytes

// A Dir is an open folder, for one goroutine. Paths are relative to it and cannot leave it.
type Dir struct {
	root   *os.Root
	sha256 bool

	// The folder of the last path is kept open, as a root opens each folder on a path in turn.
	folder     *os.Root
	folderName string
}

// Open opens a folder whose blobs are named by SHA-1, or else by SHA-256.
func Open(path string, sha256 bool) (*Dir, error) {
	root, err := os.OpenRoot(path)
	if err != nil {
		return nil, err
	}
	return &Dir{root: root, sha256: sha256}, nil
}

// Close releases the folder.
func (d *Dir) Close() error {
	d.leaveFolder()
	return d.root.Close()
}

func (d *Dir) leaveFolder() {
	if d.folder != nil {
		_ = d.folder.Close() // it was only read
		d.folder = nil
	}
}

// lstat also makes the path's folder the open one.
func (d *Dir) lstat(path string) (_ fs.FileInfo, err error) {
	if name := filepath.Dir(path); d.folder == nil || name != d.folderName {
		d.leaveFolder()
		if d.folder, err = d.root.OpenRoot(name + "/."); err != nil { // with the dot, it opens only a folder, and no pipe
			return nil, err
		}
		d.folderName = name
	}
	return d.folder.Lstat(filepath.Base(path))
}

// Entry describes the file or link at path; ok is false if there is neither.
// A file that is huge or unreadable gets a stand-in for its hash.
func (d *Dir) Entry(path string) (entry source.Entry, ok bool) {
	info, err := d.lstat(path)
	if errors.Is(err, fs.ErrPermission) {
		return d.Unreadable(path), true
	}
	if err != nil || info.Mode().Type()&^fs.ModeSymlink != 0 {
		return source.Entry{}, false
	}
	entry.Path = path
	if info.Mode().Type() == fs.ModeSymlink {
		entry.Kind = source.Symlink
	}
	if data, err := d.content(info, maxHashed); err == nil {
		entry.Hash = d.hash("blob", data)
	} else {
		entry.Hash = d.standIn(path, info)
	}
	return entry, true
}

// Unreadable returns an entry that [Dir.Read] reports as missing, so that a
// path that cannot be looked into is not passed over in silence.
func (d *Dir) Unreadable(path string) source.Entry {
	return source.Entry{Path: path, Hash: d.hash("unreadable", []byte(path))}
}

// Content returns what a file holds, or where a link points. Its error is
// [source.ErrTooLarge] or [source.ErrMissing].
func (d *Dir) Content(path string, limit int64) ([]byte, error) {
	data, _, err := d.load(path, limit)
	return data, err
}

// Read is [source.Tree.Read]. A file that has changed since its entry was made
// is missing: its new content must not be taken for that of the old hash.
func (d *Dir) Read(ctx context.Context, entries []source.Entry, limit int64, each func(source.Blob) error) error {
	for _, entry := range entries {
		if err := ctx.Err(); err != nil {
			return err
		}
		data, info, err := d.load(entry.Path, limit)
		if err == nil && entry.Hash != d.hash("blob", data) && entry.Hash != d.standIn(entry.Path, info) {
			data, err = nil, source.ErrMissing
		}
		if err := each(source.Blob{Entry: entry, Data: data, Err: err}); err != nil {
			return err
		}
	}
	return nil
}

func (d *Dir) load(path string, limit int64) ([]byte, fs.FileInfo, error) {
	info, err := d.lstat(path)
	if err != nil {
		return nil, nil, source.ErrMissing
	}
	data, err := d.content(info, limit)
	return data, info, err
}

// content reads what [Dir.lstat] last described.
func (d *Dir) content(info fs.FileInfo, limit int64) ([]byte, error) {
	switch {
	case info.Mode().Type()&^fs.ModeSymlink != 0:
		return nil, source.ErrMissing
	case info.Size() > limit:
		return nil, source.ErrTooLarge
	case info.Mode().Type() == fs.ModeSymlink:
		target, err := d.folder.Readlink(info.Name())
		if err != nil {
			return nil, source.ErrMissing
		}
		return []byte(filepath.ToSlash(target)), nil
	}
	// A pipe or a link may have taken the file's place since it was examined.
	file, err := d.folder.OpenFile(info.Name(), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, source.ErrMissing
	}
	defer file.Close()
	if opened, err := file.Stat(); err != nil || !os.SameFile(info, opened) {
		return nil, source.ErrMissing
	}
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, source.ErrMissing
	}
	return data, nil
}

func (d *Dir) standIn(path string, info fs.FileInfo) string {
	return d.hash("stand-in", fmt.Appendf(nil, "%d %d %s", info.Size(), info.ModTime().UnixNano(), path))
}

func (d *Dir) hash(kind string, data []byte) string {
	h := sha1.New()
	if d.sha256 {
		h = sha256.New()
	}
	fmt.Fprintf(h, "%s %d\x00", kind, len(data))
	h.Write(data)
	return hex.EncodeToString(h.Sum(nil))
}
