package overview

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory/code/graph"
	"github.com/tome/tome/shared/text/outline"
)

const (
	maxComponents = 25
	maxKeyFiles   = 3
	stubLines     = 5
)

type component struct {
	*folder
	whole   bool          // with the folders below it
	central []*graph.File // its source files, the most depended on first
	uses    map[string]int
	usedBy  int // imports of it by other components
	size    int // in lines
}

// components returns the main parts, and the rest. Every source file is in one of them.
func (p *project) components() (main, others []client.Component) {
	all := p.divide()
	byPath := map[string]*component{}
	for _, c := range all {
		byPath[c.path] = c
	}
	owners := map[string]*component{} // by folder
	for dir := range p.folders {
		for d := range graph.Upward(dir) {
			if c := byPath[d]; c != nil && (c.whole || d == dir) {
				owners[dir] = c
				break
			}
		}
	}
	for _, name := range p.graph.Central() {
		if f := p.file(name); isSource(f) {
			c := owners[graph.Dir(name)]
			c.central = append(c.central, f)
			c.size += f.Lines
		}
	}
	for i := range p.files {
		if !isSource(&p.files[i]) {
			continue
		}
		from := owners[graph.Dir(p.files[i].Path)]
		p.graph.Targets(i, func(name, target string) {
			if target == "" || OnlyForTests(&p.files[i], name) {
				return
			}
			to, isFolder := owners[target]
			if !isFolder {
				to = owners[graph.Dir(target)]
			}
			if to != nil && to != from {
				from.uses[to.path]++
				to.usedBy++
			}
		})
	}

	p.references(func(from, to string) {
		if a, b := byPath[from], byPath[to]; a != nil && b != nil && a != b {
			a.uses[to]++
			b.usedBy++
		}
	})

	isMain := p.mainComponents(all)
	slices.SortFunc(all, func(a, b *component) int { return strings.Compare(a.path, b.path) })
	main = []client.Component{}
	for _, c := range all {
		described := client.Component{Path: c.path, Purpose: p.describe(c), Files: len(c.central), KeyFiles: c.keyFiles(), DependsOn: []string{}}
		for _, used := range top(c.uses, len(c.uses)) {
			if isMain[used] {
				described.DependsOn = append(described.DependsOn, used)
			} else {
				described.DependsOnOthers = append(described.DependsOnOthers, used)
			}
		}
		if isMain[c.path] {
			main = append(main, described)
		} else {
			others = append(others, described)
		}
	}
	return main, others
}

// mainComponents returns the paths of the largest and most used.
func (p *project) mainComponents(all []*component) map[string]bool {
	// Stubs and the project's own scripts are not among its main parts.
	incidental := func(c *component) bool { return c.usedBy == 0 && c.size < stubLines || p.auxiliary(c.path) }
	parts := slices.DeleteFunc(slices.Clone(all), incidental)
	if len(parts) == 0 {
		parts = all
	}
	// When there are too many, one import of a part counts for 50 of its lines.
	slices.SortStableFunc(parts, func(a, b *component) int { return (b.size + 50*b.usedBy) - (a.size + 50*a.usedBy) })
	paths := map[string]bool{}
	for _, c := range parts[:min(len(parts), maxComponents)] {
		paths[c.path] = true
	}
	return paths
}

// auxiliary reports whether the code directly in dir only serves the work on the
// project: a small top folder of scripts or a hidden one, or loose files beside a src folder.
func (p *project) auxiliary(dir string) bool {
	root := p.folders["."]
	if dir == "." {
		src := p.folders["src"]
		return src != nil && src.lines*10 > root.lines*9
	}
	first, _, _ := strings.Cut(dir, "/")
	return (isTooling(first) || first[0] == '.' || first == "bin" && p.isRails(".")) && p.folders[first].lines*5 < root.lines
}

// divide splits the source tree, so that each source file is in one component.
// It opens a folder that holds most of the code, and then, while there is room,
// those that are large, that only gather others, or that hold a subproject.
func (p *project) divide() []*component {
	root := p.folders["."]
	var all []*component
	open := func(f *folder) {
		if f.direct > 0 {
			all = append(all, &component{folder: f, uses: map[string]int{}})
		}
		for _, child := range f.children {
			all = append(all, &component{folder: child, whole: true, uses: map[string]int{}})
		}
	}
	open(root)
	subprojects := p.mainSubprojects()
	for {
		slices.SortFunc(all, func(a, b *component) int { return cmp.Or(b.lines-a.lines, strings.Compare(a.path, b.path)) })
		next := slices.IndexFunc(all, func(c *component) bool {
			if !c.whole || len(c.children) == 0 {
				return false
			}
			share := float64(c.lines) / float64(max(root.lines, 1))
			if p.holdsModules(c.folder) || path.Base(c.path) == "app" && (p.isRails(graph.Dir(c.path)) || p.isLaravel(graph.Dir(c.path))) {
				return true
			}
			if p.isModule(c.path) {
				return share > 0.7
			}
			passage := c.direct == 0 && len(c.children) == 1
			room := len(all)+len(c.children) <= maxComponents
			mixed := slices.ContainsFunc(subprojects, func(dir string) bool { return strings.HasPrefix(dir, c.path+"/") })
			return passage || room && mixed || gathers(c.path) && (room || share > 0.5) ||
				share > 0.7 || room && share > 0.4 && depth(c.path) == 1
		})
		if next < 0 {
			return all
		}
		f := all[next].folder
		all = slices.Delete(all, next, next+1)
		open(f)
	}
}

// gathers reports whether a folder's name says nothing of what is in it.
func gathers(dir string) bool {
	return slices.Contains([]string{"src", "source", "Sources", "lib", "libs", "pkg", "internal", "packages", "apps", "crates",
		"modules", "services", "cmd"}, path.Base(dir))
}

// keyFiles prefers files near the top of the component, and of some substance.
func (c *component) keyFiles() []string {
	const substantial = 40 // lines
	var ranks [4][]string
	program := c.isProgram()
	for _, f := range c.central {
		rank := 2
		switch direct := graph.Dir(f.Path) == c.path; {
		case f.Lines < substantial:
			rank = 3
		case direct && (f.Main && f.Language == outline.Go && program || isFront(f) || stem(f.Path) == path.Base(c.path)):
			rank = 0
		case direct:
			rank = 1
		}
		if len(ranks[rank]) < maxKeyFiles {
			ranks[rank] = append(ranks[rank], f.Path)
		}
	}
	keys := slices.Concat(ranks[:]...)
	return keys[:min(len(keys), maxKeyFiles)]
}
