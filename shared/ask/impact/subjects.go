package impact

import (
	"path"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/code/refs"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/outline"
)

// addTarget takes a file, a folder, PATH#SYMBOL or SYMBOL.
func (w *walk) addTarget(target string) error {
	if err := memory.CheckText("target", target); err != nil {
		return err
	}
	if folder, files := w.inFolder(target); len(files) > 0 {
		w.subjects = append(w.subjects, client.Anchor{Path: folder})
		for _, file := range files {
			w.addWhole(file)
		}
		return nil
	}
	_, exact := w.snap.Manifest.Find(target)
	if isPath := strings.Contains(target, "/") || outline.Detect(target) != outline.Text && len(w.Named(target, refs.AnyFile)) == 0; exact ||
		!strings.Contains(target, "#") && (isPath || strings.Contains(target, ".") && len(w.snap.FilesNamed(target)) > 0) {
		file, err := w.snap.Resolve(target)
		if err == nil && !w.whole[file] {
			w.subjects = append(w.subjects, client.Anchor{Path: w.path(file)})
			w.addWhole(file)
		}
		return err
	}
	t, err := w.Target(target)
	switch {
	case err != nil:
		return err
	case len(t.Symbols) > 1:
		return client.Errorf(client.CodeNotFound, "%s", w.HowToNarrow(t))
	case len(t.Symbols) == 1:
		w.addSymbol(t.Symbols[0].File(), t.Symbols[0])
	}
	for _, d := range t.Unread { // so any user of its file may use it
		w.subjects = append(w.subjects, client.Anchor{Path: w.path(d.File), Symbol: d.FullName()})
		w.addWhole(d.File)
		for _, file := range w.Mentions(d.Name) {
			w.record(file, finding{sure: byName, depth: 1, why: "holds the name " + d.Name})
		}
		w.notKnown(w.WhyUnread(d.File), w.path(d.File))
	}
	return nil
}

// inFolder returns the files of a folder at any depth, and its path with a final slash.
func (w *walk) inFolder(name string) (folder string, files []int) {
	folder = path.Clean(name) + "/"
	prefix, all := strings.TrimPrefix(folder, "./"), w.snap.Manifest.Files
	for i, _ := w.snap.Manifest.Find(prefix); i < len(all) && strings.HasPrefix(all[i].Path, prefix); i++ {
		files = append(files, i)
	}
	return folder, files
}

func (w *walk) addSymbol(file int, sym *refs.Symbol) {
	if w.touched[file] = true; !w.changed[sym] {
		w.changed[sym] = true
		w.subjects = append(w.subjects, client.Anchor{Path: w.path(file), Symbol: sym.String()})
		w.push(step{symbol: sym, depth: 1, origin: sym.String()})
	}
}

func (w *walk) addWhole(file int) {
	w.whole[file], w.touched[file] = true, true
	w.push(step{file: file, depth: 1, origin: path.Base(w.path(file))})
	for _, sym := range w.Declared(file) {
		if !w.isWrapper(sym, file) {
			w.push(step{symbol: sym, depth: 1, origin: sym.String()})
		}
	}
	switch role := w.role(file); {
	case role == outline.Doc || role.IsTomes() || w.Reads(file):
	case w.language(file).IsCode():
		w.notKnown(w.WhyUnread(file), w.path(file))
	default:
		w.notKnown("what reads a file that is not code is not followed", w.path(file))
	}
}

// isWrapper reports whether a file only reopens a type, as most of Ruby's do to name a module.
func (w *walk) isWrapper(sym *refs.Symbol, file int) bool {
	if !sym.IsType() || stem(w.path(file)) == strings.ToLower(sym.Name()) {
		return false
	}
	spread := slices.ContainsFunc(w.Definitions(sym), func(s refs.Site) bool { return s.File != file })
	if !spread && w.language(file) != outline.Ruby {
		return false
	}
	members := slices.DeleteFunc(w.Declared(file), func(member *refs.Symbol) bool { return member.Owner() != sym })
	return !slices.ContainsFunc(members, (*refs.Symbol).IsFunction) && (spread || slices.ContainsFunc(members, (*refs.Symbol).IsType))
}

// addChanges takes what a diff changes or adds.
func (w *walk) addChanges(changes []client.ChangedFile) error {
	ledger, err := w.snap.Manifest.Ledger()
	if err != nil {
		return err
	}
	const otherwise = "the index is of other code than the diff ends at, so uses that the diff adds or drops are not seen in"
	for _, c := range changes {
		file, indexed := w.snap.Manifest.Find(c.Path)
		if indexed {
			w.touched[file], w.inDiff[file] = true, true
			if w.stale[file] = c.Deleted || c.Blob != "" && c.Blob != w.details[file].Hash; w.stale[file] {
				w.notKnown(otherwise, c.Path)
			}
		} else if _, skipped := ledger.Skip(c.Path); skipped {
			w.notKnown("what uses a file that is not indexed is not followed", c.Path)
		} else if !c.Deleted {
			w.notKnown(otherwise, c.Path)
		}
		switch whole := c.Whole || len(c.Changed)+len(c.Removed) == 0 && !c.Trivial; {
		case c.Deleted:
		case c.Trivial:
			w.trivial = append(w.trivial, client.Anchor{Path: c.Path})
		case !indexed:
			w.subjects = append(w.subjects, client.Anchor{Path: c.Path})
		case whole || !w.Reads(file):
			w.subjects = append(w.subjects, client.Anchor{Path: c.Path})
			w.addWhole(file)
		default:
			w.addChanged(file, c.Changed)
		}
	}
	return nil
}

// addChanged takes the symbols of a file that a diff names.
func (w *walk) addChanged(file int, names []string) {
	for _, name := range names {
		found := w.exactly(name, file)
		for _, sym := range found {
			if w.isWrapper(sym, file) { // so the change is to this file's own code within it
				w.subjects = lists.With(w.subjects, client.Anchor{Path: w.path(file)})
				w.addWhole(file)
			} else {
				w.addSymbol(file, sym)
			}
		}
		if len(found) == 0 { // it is a name that the file takes from another, or one that this snapshot lacks
			w.subjects = append(w.subjects, client.Anchor{Path: w.path(file), Symbol: name})
			w.addImportersOf(file, name)
		}
	}
}

// exactly returns the symbols that a file declares under a name, as a diff spells it.
func (w *walk) exactly(name string, file int) []*refs.Symbol {
	return slices.DeleteFunc(w.Named(name, file), func(sym *refs.Symbol) bool {
		return !strings.HasSuffix("."+name, "."+sym.Name()) ||
			!slices.ContainsFunc(w.Definitions(sym), func(s refs.Site) bool { return s.File == file }) && sym.String() != name
	})
}

// addImportersOf finds the files that may take a name from a file which does not declare it.
func (w *walk) addImportersOf(file int, name string) {
	if w.stale[file] || w.language(file) == outline.Go {
		return
	}
	holders := w.Mentions(name)
	for _, importer := range w.importers(file) {
		if slices.Contains(holders, importer) {
			w.record(importer, finding{sure: byName, depth: 1, why: "may take " + name + " from " + w.path(file)})
		}
	}
}
