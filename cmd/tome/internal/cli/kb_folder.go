package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tome/tome/cmd/tome/internal/cli/render"
	"github.com/tome/tome/shared/door/laptop"
	"github.com/tome/tome/shared/text/ignore"
)

const maxFolderDocuments = 5000

// A documentFolder finds the documents below a folder. Its paths are from root, which is the
// repository's if it lies in one and otherwise its parent, so they are the documents' names.
type documentFolder struct {
	root, path string
	inside     bool
	git, tome  ignore.Matcher // apart, so that neither brings back what the other excludes

	documents []string
	skipped   []render.Skipped
}

func readDocumentFolder(dir, folder string) (*documentFolder, error) {
	full, err := filepath.Abs(folder)
	if err == nil {
		full, err = filepath.EvalSymlinks(full)
	}
	if err != nil {
		return nil, err
	}
	f := &documentFolder{root: filepath.Dir(full), path: filepath.Base(full)}
	if rel, err := filepath.Rel(laptop.Root(dir), full); err == nil && filepath.IsLocal(rel) {
		f.root, f.path, f.inside = laptop.Root(dir), filepath.ToSlash(rel), true
	}
	for above := f.path; f.inside && above != "."; {
		above = path.Dir(above)
		if err := f.addRules(above); err != nil {
			return nil, err
		}
	}
	if f.path != "." && f.git.Ignored(f.path, true) { // it was named all the same
		f.git = ignore.Matcher{}
	}
	return f, f.walk(f.path)
}

func (f *documentFolder) file(name string) string {
	return filepath.Join(f.root, filepath.FromSlash(name))
}

func (f *documentFolder) addRules(folder string) error {
	for name, matcher := range map[string]*ignore.Matcher{".gitignore": &f.git, ".tomeignore": &f.tome} {
		file := f.file(path.Join(folder, name))
		if info, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
			continue
		}
		rules, err := readUpload(file)
		if err == nil {
			err = matcher.Add(strings.TrimPrefix(path.Clean("/"+folder), "/"), rules)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
	}
	return nil
}

func (f *documentFolder) walk(folder string) error {
	children, err := os.ReadDir(f.file(folder))
	if err == nil {
		err = f.addRules(folder)
	}
	for i := 0; err == nil && i < len(children); i++ {
		name := path.Join(folder, children[i].Name())
		switch why := f.whyNot(name, children[i]); {
		case why != "":
			f.skipped = append(f.skipped, render.Skipped{Name: name, Reason: why})
		case children[i].IsDir():
			err = f.walk(name)
		case len(f.documents) == maxFolderDocuments:
			err = fmt.Errorf("%s holds more than %d documents; name smaller folders", f.file(f.path), maxFolderDocuments)
		default:
			f.documents = append(f.documents, name)
		}
	}
	return err
}

// whyNot says why a file or a folder is left out, or "" if it is not.
func (f *documentFolder) whyNot(name string, child fs.DirEntry) string {
	endings := []string{".md", ".markdown", ".mdx", ".html", ".htm", ".xhtml", ".pdf", ".docx", ".txt", ".rst", ".adoc"}
	switch {
	case strings.HasPrefix(child.Name(), "."), strings.HasPrefix(child.Name(), "~$"), child.Name() == "__MACOSX": // "~$" is Word's lock
		return "hidden"
	case f.git.Ignored(name, child.IsDir()), f.tome.Ignored(name, child.IsDir()), child.Name() == "node_modules":
		return "ignored"
	case child.IsDir():
		return ""
	case !child.Type().IsRegular():
		return "a link or no plain file"
	case !slices.Contains(endings, strings.ToLower(path.Ext(name))):
		return "not a document by its ending"
	}
	if info, err := child.Info(); err == nil && info.Size() == 0 {
		return "empty"
	}
	return ""
}

// lacks reports whether a document has a name from this folder, but no file that would be added now.
func (f *documentFolder) lacks(name string) bool {
	return f.path != "." && strings.HasPrefix(name, f.path+"/") && !slices.Contains(f.documents, name)
}
