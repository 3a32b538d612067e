package wiki

import (
	"context"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/wikipage"
)

// A builder drafts the pages about a project.
type builder struct {
	*operation
	*project
	architecturePath, decisionsPath string
	componentPaths                  map[string]string // the page of each component
}

// Build writes the pages on the architecture, on each component and on the
// decisions that hold for everyone, and removes those of components that are gone.
func (w *Wiki) Build(ctx context.Context) (Report, error) {
	op, err := w.begin()
	if err != nil {
		return Report{}, err
	}
	p, err := w.loadProject(ctx)
	if err != nil {
		return Report{}, err
	}
	if p.digests[wikipage.ProjectKey] == "" {
		return Report{}, client.Errorf(client.CodeNotIndexed, "nothing is indexed to build a wiki from; `tome refresh` reads the repository")
	}
	b := builder{op, p, op.pathFor(wikipage.Architecture, "", ".", "architecture"), op.pathFor(wikipage.Decisions, "", ".", "decisions"), map[string]string{}}
	for _, g := range p.guides.Guides {
		b.componentPaths[g.Path] = op.pathFor(wikipage.Component, oneLine(g.Path), "components", lastFolders(componentName(g.Path)))
	}
	decisions, err := b.decisionsPage()
	if err != nil {
		return Report{}, err
	}
	drafts := []draft{b.architecture(), decisions}
	for _, g := range p.guides.Guides {
		d, err := b.component(g)
		if err != nil {
			return Report{}, err
		}
		drafts = append(drafts, d)
	}
	if err := op.replace(ctx, drafts, wikipage.Component); err != nil {
		return Report{}, err
	}
	return op.finish(ctx, "build")
}

func componentName(path string) string {
	if path == "." {
		return "top level"
	}
	return oneLine(path)
}

// lastFolders returns as much of the end of a path as a file's name has room for.
func lastFolders(path string) string {
	for len(path) > slugLength && strings.Contains(path, "/") {
		_, path, _ = strings.Cut(path, "/")
	}
	return path
}

// componentLink names a folder, and links to the page that has it, if one does.
func (b builder) componentLink(from, folder string) string {
	return link(from, text(componentName(folder)), b.componentPaths[b.code.ByFolder[folder]])
}

func (b builder) componentLinks(from string, folders []string) []string {
	return lists.Map(folders, func(folder string) string { return b.componentLink(from, folder) })
}

func (b builder) fileLink(from, file string) string {
	return link(from, code(file), b.fileTarget(file))
}

func labelled(label string, items ...string) string {
	if list := strings.Join(items, ", "); list != "" {
		return label + " " + list + "."
	}
	return ""
}
