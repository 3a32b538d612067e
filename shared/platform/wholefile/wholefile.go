// Package wholefile writes a file so that a reader, or a crash, finds all of its
// old content or all of the new.
package wholefile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Write replaces a file, or makes it. Its folder must exist.
func Write(path string, data []byte, mode fs.FileMode) error {
	root, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer root.Close()
	return WriteIn(root, filepath.Base(path), data, mode)
}

// WriteIn is [Write] for a file that no link may lead out of a folder. It makes the folders between.
func WriteIn(root *os.Root, name string, data []byte, mode fs.FileMode) error {
	dir, base := filepath.Split(name)
	if err := root.MkdirAll(filepath.Clean(dir), 0o755); err != nil {
		return err
	}
	temporary := dir + "." + strings.TrimPrefix(base, ".") + ".new-" + rand.Text()[:8]
	temp, err := root.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer func() { _ = root.Remove(temporary) }() // unless it has been renamed
	_, err = temp.Write(data)
	if err := errors.Join(err, temp.Chmod(mode), temp.Sync(), temp.Close()); err != nil {
		return err
	}
	return root.Rename(temporary, name)
}
