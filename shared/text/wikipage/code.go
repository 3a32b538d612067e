package wikipage

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/lists"
)

// Code is what pages show of a project's code. It leaves out counts, which any change would move.
type Code struct {
	Languages   []string
	Conventions []string
	ByFolder    map[string]string // see [ByFolder]
	Digests     map[string]string // of the project and its components, by key
}

// NewCode takes the digests. That of a component leaves out its commits, so that the one which brings its page does not make that stale.
func NewCode(o client.Overview, guides []client.Guide) Code {
	code := Code{ByFolder: ByFolder(guides), Digests: map[string]string{}}
	code.Languages = lists.Map(o.Languages, func(l client.Language) string { return l.Name })
	code.Conventions = Sorted(lists.Map(o.Conventions, func(c client.Convention) string { return c.Text }))
	outline := []string{o.Purpose, fmt.Sprint(SortedEntries(o.EntryPoints), o.Commands, code.Languages, code.Conventions, Sorted(o.Dependencies))}
	outline = append(outline, fmt.Sprint(o.Frameworks, len(o.OtherDependencies) > 0, len(o.OtherCommands) > 0))
	for _, c := range o.Components {
		outline = append(outline, c.Path, fmt.Sprint(MainUses(c)))
	}
	for _, c := range o.AllComponents() {
		outline = append(outline, c.Path, c.Purpose, code.ByFolder[c.Path])
	}
	for _, g := range guides {
		g.Changes = nil
		outline, code.Digests[ComponentPrefix+g.Path] = append(outline, g.Path, g.Purpose), Digest(fmt.Sprint(g))
	}
	code.Digests[ProjectKey] = Digest(outline...)
	return code
}

// ByFolder maps each guide's path, and each of its folders, to that path.
func ByFolder(guides []client.Guide) map[string]string {
	paths := map[string]string{}
	for _, g := range guides {
		paths[g.Path] = g.Path
		for _, f := range g.Folders {
			paths[f.Path] = g.Path
		}
	}
	return paths
}

// Applying returns the memories that a component's page lists: those that are anchored in it, or that are
// for one of its folders or for one above. A lesson must be in git already.
func (c Code) Applying(component string, all []client.Memory) []client.Memory {
	var folders []string
	for folder, page := range c.ByFolder {
		if page == component {
			folders = append(folders, folder)
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(m client.Memory) bool {
		inGit := len(m.Files) > 0 || strings.HasPrefix(m.ID, "r")
		if !ForEveryone(m) || m.Type != client.Decision && (m.Type != client.Lesson || !inGit) {
			return true
		}
		scope := strings.Trim(m.Scope.Component, "/")
		return !slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(folder+"/", scope+"/") }) &&
			!slices.ContainsFunc(m.Anchors, func(a client.Anchor) bool { return c.ByFolder[path.Dir(a.Path)] == component })
	})
}

// MainUses returns the components that one uses most: as many as can be drawn.
func MainUses(c client.Component) []string { return Sorted(c.DependsOn[:min(3, len(c.DependsOn))]) }

// SortedEntries returns a copy with the programs first, in an order that their sizes do not move.
func SortedEntries(entries []client.EntryPoint) []client.EntryPoint {
	return slices.SortedFunc(slices.Values(entries), func(a, b client.EntryPoint) int {
		return cmp.Or(strings.Compare(b.Kind, a.Kind), strings.Count(a.Path, "/")-strings.Count(b.Path, "/"), strings.Compare(a.Path, b.Path))
	})
}
