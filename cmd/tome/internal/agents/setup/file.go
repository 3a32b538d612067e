package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/tome/tome/shared/platform/wholefile"
	"github.com/tome/tome/shared/text/plaintext"
)

const (
	maxFileBytes = 64 << 20
	bom          = "\uFEFF"
)

// errForeign means that the name of Tome's server is in use.
var errForeign = errors.New(`its server called "tome" does not run 'tome mcp'`)

// An edit is the planned content of a file. No content means no file.
type edit struct {
	path          string // with no link in it, if the file exists
	exists        bool
	linked        bool // a link leads to it, so it must not go
	mode          fs.FileMode
	before, after string
}

// open returns the edit of a file, which is written with the plan.
func (r *run) open(path string, newMode fs.FileMode) (*edit, error) {
	e := &edit{path: path, mode: newMode}
	if link, err := os.Lstat(path); err == nil {
		if e.path, err = filepath.EvalSymlinks(path); err != nil {
			return nil, fmt.Errorf("%s is a link that leads nowhere: %w", path, err)
		}
		e.exists, e.linked = true, link.Mode()&fs.ModeSymlink != 0
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if known := r.edits[e.path]; known != nil {
		return known, nil
	}
	if e.exists {
		var err error
		if e.before, e.mode, err = read(e.path); err != nil {
			return nil, err
		}
	}
	e.after, r.edits[e.path] = e.before, e
	r.steps = append(r.steps, e.apply)
	return e, nil
}

func read(path string) (string, fs.FileMode, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", 0, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return "", 0, fmt.Errorf("%s is not a plain file of at most %d MiB", path, maxFileBytes>>20)
	}
	data, err := os.ReadFile(path)
	return string(data), info.Mode().Perm(), err
}

// configure plans a change to an agent's file. The change sees the text with its
// own line ends and no byte order mark, and returns "" if nothing is left.
func (r *run) configure(client, path, entry string, change func(string) (string, error)) error {
	mode := fs.FileMode(0o644)
	if r.Global {
		mode = 0o600 // clients go on to keep credentials there
	}
	e, err := r.open(path, mode)
	if err != nil {
		return err
	}
	if _, err := plaintext.Decode([]byte(e.after)); err != nil || !utf8.ValidString(e.after) {
		return fmt.Errorf("%s is not UTF-8 text: save it as that", path)
	}
	text, marked := strings.CutPrefix(e.after, bom)
	changed, err := change(text)
	if errors.Is(err, errForeign) || errors.Is(err, errForeignPlugin) {
		r.note("In %s, %v, and was left as it is.", path, err)
		return nil
	} else if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if changed != text {
		switch e.after = changed; {
		case changed == "" && e.linked && filepath.Ext(path) == ".json":
			e.after = "{}\n"
		case changed == "" && !e.linked && !r.Global && filepath.Dir(path) != r.report.Root:
			r.steps = append(r.steps, func() error {
				r.removeEmpty(filepath.Dir(path))
				return nil
			})
		case changed != "" && marked:
			e.after = bom + changed
		}
	}
	r.record(client, path, e.action(), entry)
	return nil
}

// removeEmpty removes a folder that holds nothing, and then those above it in the repository.
func (r *run) removeEmpty(folder string) {
	for ; folder != r.report.Root; folder = filepath.Dir(folder) {
		if info, err := os.Lstat(folder); err != nil || !info.IsDir() || os.Remove(folder) != nil {
			return
		}
	}
}

// record adds a file to the report, once for each client.
func (r *run) record(client, path string, action Action, entry string) {
	files := r.report.Files
	if n := len(files); n == 0 || files[n-1].Path != path {
		if r.Remove && action == Unchanged {
			return
		}
		files = append(files, File{Client: client, Path: path, Entries: []string{}})
	}
	last := &files[len(files)-1]
	if last.Action = action; !r.Remove {
		last.Entries = append(last.Entries, entry)
	}
	r.report.Files = files
}

func (e *edit) action() Action {
	switch {
	case e.after == e.before:
		return Unchanged
	case !e.exists:
		return Create
	case e.after == "" && !e.linked:
		return Delete
	}
	return Update
}

func (e *edit) apply() error {
	action := e.action()
	if action == Unchanged {
		return nil
	}
	// A client that is running may write its own file at any time.
	if now, _, _ := read(e.path); now != e.before {
		return fmt.Errorf("another program is writing %s", e.path)
	}
	if action == Delete {
		return os.Remove(e.path)
	}
	return write(e.path, e.after, e.mode)
}

// write replaces a file in one step.
func write(path, text string, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := wholefile.Write(path, []byte(text), mode); err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	return nil
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// lineEnd returns the line end of a text's first line.
func lineEnd(text string) string {
	if first, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(first, "\r") {
		return "\r\n"
	}
	return "\n"
}
