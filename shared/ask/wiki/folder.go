package wiki

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/tome/tome/shared/platform/wholefile"
	"github.com/tome/tome/shared/text/plaintext"
	"github.com/tome/tome/shared/text/wikipage"
)

// begin reads the folder, which need not exist. Like every other access to it,
// this goes through an [os.Root], which no name or symlink can lead out of.
func (w *Wiki) begin() (*operation, error) {
	op := &operation{
		Wiki: w, attemptsLeft: 3, report: Report{Written: []string{}, Removed: []string{}, Kept: []string{}},
		pages: map[string]wikipage.Page{}, names: map[string]bool{}, foreign: map[string]bool{}, pending: map[string][]byte{},
		reserved: map[string]bool{},
	}
	root, err := os.OpenRoot(w.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return op, nil
	} else if err != nil {
		return nil, fmt.Errorf("open the wiki: %w", err)
	}
	defer root.Close()
	return op, fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if entry.IsDir() && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		op.names[strings.ToLower(name)] = true
		if !strings.EqualFold(path.Ext(name), ".md") || strings.HasPrefix(name, wikipage.RawFolder+"/") {
			return nil
		}
		if !entry.Type().IsRegular() {
			op.foreign[name] = true
			return nil
		}
		data, err := root.ReadFile(name)
		if text, undecoded := plaintext.Decode(data); undecoded != nil {
			op.foreign[name] = true
		} else {
			op.pages[name] = wikipage.Parse(text)
		}
		return err
	})
}

// read returns a file as it will be once the operation is saved.
func (op *operation) read(name string) ([]byte, error) {
	if data := op.pending[name]; data != nil {
		return data, nil
	}
	return readIn(op.Dir, name)
}

// readIn reads a file that must lie within dir.
func readIn(dir, name string) ([]byte, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.ReadFile(name)
}

// paths returns, in order, the pages of some kinds.
func (op *operation) paths(kinds ...wikipage.Kind) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(op.pages)), func(name string) bool {
		return !slices.Contains(kinds, op.pages[name].Kind)
	})
}

// pathFor returns where the page on a subject is, or else reserves it a place.
func (op *operation) pathFor(kind wikipage.Kind, subject, folder, name string) string {
	for _, known := range op.paths(kind) {
		if op.pages[known].Subject == subject {
			return known
		}
	}
	stem := path.Join(folder, slug(name))
	if op.pages[stem+".md"].Kind != "" || op.reserved[stem] {
		stem += "-" + wikipage.Digest(subject)[:6]
	}
	op.reserved[stem] = true
	return stem + ".md"
}

const slugLength = 56

// slug makes of any text a name that every file system and git host takes.
func slug(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	s := cmp.Or(strings.TrimRight(fmt.Sprintf("%.*s", slugLength, strings.Join(words, "-")), "-"), "page")
	device := strings.TrimRight(s, "0123456789")
	if slices.Contains([]string{"con", "prn", "aux", "nul", "com", "lpt", "agents", "claude", "gemini"}, device) {
		s += "-page" // Windows keeps some names for devices, and coding agents read others as orders
	}
	return s
}

// save writes the changes, each file whole or not at all, and the log last.
func (op *operation) save() error {
	if len(op.pending) == 0 {
		return nil
	}
	if err := os.MkdirAll(op.Dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(op.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	names := slices.Sorted(maps.Keys(op.pending))
	if i := slices.Index(names, wikipage.LogPath); i >= 0 {
		names = append(slices.Delete(names, i, i+1), wikipage.LogPath)
	}
	for _, name := range names {
		if data := op.pending[name]; data == nil {
			err, op.report.Removed = root.Remove(name), append(op.report.Removed, name)
		} else {
			err, op.report.Written = wholefile.WriteIn(root, name, data, 0o644), append(op.report.Written, name)
		}
		if err != nil {
			return fmt.Errorf("change %s in %s: %w", name, op.Dir, err)
		}
	}
	return nil
}
