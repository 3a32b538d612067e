// Package overview describes a project to a newcomer: what it is for, its
// parts, where it starts, how it is built and tested, and its habits. Every
// statement comes from the files' briefs and build files, with no model.
package overview

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory/code/graph"
	"github.com/tome/tome/shared/text/buildfile"
	"github.com/tome/tome/shared/text/outline"
)

// Build describes a project, given the files from which g was drawn, and the targets of the READMEs that
// are symlinks. It leaves Basis and Provenance empty, and no slice nil that JSON would show.
func Build(files []graph.File, g *graph.Graph, links map[string]string) client.Overview {
	p := newProject(files, g, links)
	o := client.Overview{
		Files:       len(files),
		Languages:   p.languages(),
		Frameworks:  p.frameworks(),
		EntryPoints: p.entryPoints(),
		Conventions: p.conventions(),
	}
	o.Components, o.OtherComponents = p.components()
	o.Commands, o.OtherCommands = p.commands()
	o.Dependencies, o.OtherDependencies = p.dependencies()
	o.Purpose, o.PurposeSource = p.purpose()
	return o
}

type project struct {
	files   []graph.File
	graph   *graph.Graph
	folders map[string]*folder
	pages   map[string][]*graph.File // the documents, by the [term] of their name

	// builds are the project's own build files, the shallowest first. Those of
	// examples, fixtures and vendored code are left out.
	builds   []build
	buildsIn map[string][]*build // by folder

	stacks      []*stack // the main one first
	subprojects []string
	catalogs    map[string]map[string][]string // Gradle's, by the folder of their build and by entry
	android     bool                           // it has an Android app
}

type folder struct {
	path     string
	files    []*graph.File // directly in it
	readmes  []statement   // for one that is a symlink, that of the document which it leads to
	parent   *folder       // set if it has source code
	children []*folder     // those with source code
	sources  int           // source files in and below it
	lines    int           // and their lines
	direct   int           // source files directly in it
}

type build struct {
	*graph.File
	kind  buildfile.Kind
	dir   string
	stack *stack // if it is a manifest
}

func newProject(files []graph.File, g *graph.Graph, links map[string]string) *project {
	p := &project{files: files, graph: g, folders: map[string]*folder{}, pages: map[string][]*graph.File{},
		buildsIn: map[string][]*build{}, catalogs: map[string]map[string][]string{}}
	in := p.folder(".")
	for i := range files {
		f := &files[i]
		if dir := graph.Dir(f.Path); dir != in.path {
			in = p.folder(dir)
		}
		in.files = append(in.files, f)
		if f.About != "" && IsReadme(f.Path) {
			in.readmes = append(in.readmes, statement{f.About, f.Path})
		}
		if f.Role == outline.Doc {
			name := term(stem(f.Path))
			p.pages[name] = append(p.pages[name], f)
		}
		if isSource(f) {
			p.addSource(in, f)
		}
	}
	for _, link := range slices.Sorted(maps.Keys(links)) {
		if in, f := p.folder(graph.Dir(link)), p.file(links[link]); f != nil && f.Role == outline.Doc && f.About != "" {
			in.readmes = append(in.readmes, statement{f.About, f.Path})
		}
	}
	for i := range files {
		f := &files[i]
		if f.Facts == nil || f.Facts.Problem != "" {
			continue
		}
		b := build{File: f, kind: buildfile.Detect(f.Path), dir: graph.Dir(f.Path)}
		if b.kind == buildfile.GitHubCI || b.kind == buildfile.Guide && isGuideFolder(b.dir) && !IsReadme(f.Path) {
			b.dir = "."
		}
		b.stack = stackOf(b.kind)
		if b.kind == buildfile.GradleCatalog {
			p.addCatalog(b)
		}
		if b.dir == "." || p.folders[b.dir].sources > 0 {
			p.builds = append(p.builds, b)
		}
	}
	slices.SortStableFunc(p.builds, func(a, b build) int { return depth(a.dir) - depth(b.dir) })
	for i := range p.builds {
		b := &p.builds[i]
		p.buildsIn[b.dir] = append(p.buildsIn[b.dir], b)
		p.android = p.android || b.kind == buildfile.AndroidManifest
	}
	p.stacks, p.subprojects = p.rankStacks(), p.findSubprojects()
	return p
}

// addCatalog keeps a version catalog for the build whose gradle folder holds it.
func (p *project) addCatalog(b build) {
	entries := map[string][]string{}
	for _, alias := range b.Facts.Aliases {
		entries[alias.Pattern] = alias.Targets
	}
	p.catalogs[graph.Dir(b.dir)] = entries
}

// addSource counts a source file in its folder and in those above.
func (p *project) addSource(in *folder, f *graph.File) {
	in.direct++
	for d := in; d != nil; d = d.parent {
		if d.sources == 0 && d.path != "." {
			d.parent = p.folder(graph.Dir(d.path))
			d.parent.children = append(d.parent.children, d)
		}
		d.sources++
		d.lines += f.Lines
	}
}

func (p *project) folder(dir string) *folder {
	f := p.folders[dir]
	if f == nil {
		f = &folder{path: dir}
		p.folders[dir] = f
	}
	return f
}

// file returns the file at a path, or nil.
func (p *project) file(name string) *graph.File {
	i, ok := p.graph.Find(name)
	if !ok {
		return nil
	}
	return &p.files[i]
}

// isSource leaves out a build script, such as Package.swift.
func isSource(f *graph.File) bool {
	return f.Role == outline.Source && f.Language.IsCode() && f.Facts == nil
}

// isGuideFolder reports whether a guide in dir speaks for the whole project.
func isGuideFolder(dir string) bool { return dir == ".github" || dir == "docs" || dir == "doc" }

func depth(dir string) int {
	if dir == "." {
		return 0
	}
	return strings.Count(dir, "/") + 1
}

// stem returns a file's name in lower case, without its extension.
func stem(file string) string {
	name := path.Base(file)
	return strings.ToLower(strings.TrimSuffix(name, path.Ext(name)))
}

// top returns at most n keys, those with the highest counts first.
func top(counts map[string]int, n int) []string {
	keys := slices.AppendSeq([]string{}, maps.Keys(counts))
	slices.SortFunc(keys, func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	return keys[:min(len(keys), n)]
}

// languages counts source and test code, the largest share first.
func (p *project) languages() []client.Language {
	files, lines := map[string]int{}, map[string]int{}
	for i := range p.files {
		if f := &p.files[i]; (f.Role == outline.Source || f.Role == outline.Test) && f.Language.IsCode() {
			name := languageName(f.Language)
			files[name]++
			lines[name] += f.Lines
		}
	}
	languages := []client.Language{}
	for _, name := range top(lines, len(lines)) {
		languages = append(languages, client.Language{Name: name, Files: files[name], Lines: lines[name]})
	}
	return languages
}

func languageName(l outline.Language) string {
	if l == outline.TSX {
		l = outline.TypeScript
	}
	return l.Title()
}

// list writes out items as in "a, b and c".
func list(items []string) string {
	last := len(items) - 1
	if last == 0 {
		return items[0]
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}
