package overview

import (
	"path"
	"slices"
	"strings"

	"github.com/tome/tome/shared/memory/code/graph"
	"github.com/tome/tome/shared/text/outline"
)

// partLines is the size at which any folder is a part of its own.
const partLines = 500

// A Part is a folder, with those below it that are too slight to stand alone.
type Part struct {
	Folder
	About   string   // the paragraph that Purpose opens
	Folders []Folder // those that have its files, in order
	Files   []int    // its source files, in order
}

// A Folder is a path, what it is said to be for, and the file that says so.
type Folder struct{ Path, Purpose, Source string }

// Parts divides the source files more finely than [Build] does, and in order of path. Whether a folder is a part
// depends on nothing beside it, so that a change in one place does not move the bounds in another.
func Parts(files []graph.File, g *graph.Graph, links map[string]string) []Part {
	p := newProject(files, g, links)
	var parts []Part
	var visit func(f *folder) (left []*folder, lines int)
	visit = func(f *folder) (left []*folder, lines int) {
		if lines = f.lines; f.direct > 0 {
			left = append(left, f)
		}
		for _, child := range f.children {
			more, moreLines := visit(child)
			left, lines = append(left, more...), lines-child.lines+moreLines
		}
		if len(left) == 0 || !p.standsAlone(f, lines) {
			return left, lines
		}
		parts = append(parts, p.part(f, left))
		return nil, 0
	}
	visit(p.folders["."])
	slices.SortFunc(parts, func(a, b Part) int { return strings.Compare(a.Path, b.Path) })
	return parts
}

// standsAlone reports whether a folder is a part, given the lines in and below it that no other part has.
func (p *project) standsAlone(f *folder, lines int) bool {
	holdsCode := func(dir string) bool { return path.Base(dir) == "src" || path.Base(dir) == "lib" } // that of the folder above
	if depth(f.path) <= 1 || p.isModule(f.path) || len(f.readmes) > 0 {
		return true
	}
	parent := f.parent.path
	if holdsCode(f.path) || holdsCode(parent) && path.Base(f.path) == "main" {
		return false
	}
	isCommand := f.isProgram() && slices.ContainsFunc(f.files, func(file *graph.File) bool { return file.Language == outline.Go && file.Main && isSource(file) })
	inTopPackage := p.has(parent, "__init__.py") && !p.has(graph.Dir(parent), "__init__.py")
	gathered := parent == "app" || gathers(parent) && (depth(parent) == 1 || !holdsCode(parent))
	return lines >= partLines || isCommand || inTopPackage || gathered
}

func (p *project) part(top *folder, folders []*folder) Part {
	part := Part{Folder: Folder{Path: top.path}}
	slices.SortFunc(folders, func(a, b *folder) int { return strings.Compare(a.path, b.path) })
	for _, f := range folders {
		folder := Folder{Path: f.path}
		if found := p.statementsOn(&component{folder: f}); len(found) > 0 {
			folder.Purpose, folder.Source = outline.Sentence(found[0].text), found[0].source
		}
		part.Folders = append(part.Folders, folder)
		for _, file := range f.files {
			if i, _ := p.graph.Find(file.Path); isSource(file) {
				part.Files = append(part.Files, i)
			}
		}
	}
	slices.Sort(part.Files)
	for _, s := range p.statementsOn(&component{folder: top, whole: true}) {
		// A comment within another part is about that part.
		if i, _ := p.graph.Find(s.source); !isSource(&p.files[i]) || slices.Contains(part.Files, i) || s.source == top.path+".rs" {
			part.Purpose, part.About, part.Source = outline.Sentence(s.text), withoutLeadIn(s.text), s.source
			break
		}
	}
	return part
}
