package wiki

import (
	"context"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/internal/wikipage"
)

// The keys, or their beginnings, of what a page may rest on.
const (
	projectKey      = "project"
	decisionsKey    = "decisions"
	componentPrefix = "component:"
	filePrefix      = "file:"
	sourcePrefix    = "source:"
	pagePrefix      = "page:"
)

// A project is what memory knows now.
type project struct {
	client.Overview
	files     map[string][]client.ListedFile // the code of each component
	decisions []client.Memory                // everyone's, the oldest first
	digests   map[string]string              // by key
}

// survey asks memory for the project. One that has no code may have memories.
func (w *Wiki) survey(ctx context.Context) (*project, error) {
	p := &project{files: map[string][]client.ListedFile{}, digests: map[string]string{}}
	held, err := w.Tome.ListMemories(ctx, client.ListMemoriesRequest{Scope: w.Scope, Limit: math.MaxInt32})
	if err != nil {
		return nil, err
	}
	for _, m := range slices.Backward(held.Memories) {
		if m.Scope.Person != "" || m.Scope.Branch != "" {
			continue
		}
		p.digests[wikipage.MemoryPrefix+m.ID] = wikipage.Digest(m.Text)
		if m.Type == client.Decision {
			p.decisions = append(p.decisions, m)
		}
	}
	p.digests[decisionsKey] = wikipage.Digest(each(p.decisions, func(m client.Memory) string {
		return fmt.Sprint(m.ID, m.Text, m.Scope, m.Anchors, m.NeedsReview, len(m.ConflictsWith) > 0)
	})...)

	list, err := w.Tome.ListFiles(ctx, client.ListFilesRequest{Scope: w.Scope})
	if client.CodeOf(err) == client.CodeNotIndexed {
		return p, nil
	} else if err != nil {
		return nil, err
	}
	if p.Overview, err = w.Tome.RecallProject(ctx, client.RecallProjectRequest{Scope: w.Scope}); err != nil {
		return nil, err
	}
	p.assign(list.Files)
	return p, nil
}

// assign gives each file of code to its component, and takes the digests.
func (p *project) assign(files []client.ListedFile) {
	// A component with others below it has only the files that are directly in it.
	whole := map[string]bool{}
	for _, c := range p.Components {
		whole[c.Path] = c.Path != "." && !slices.ContainsFunc(p.Components, func(o client.Component) bool { return strings.HasPrefix(o.Path, c.Path+"/") })
	}
	for _, f := range files {
		p.digests[filePrefix+f.Path] = fmt.Sprintf("%.12s", f.Hash)
		dir := path.Dir(f.Path)
		for _, direct := whole[dir]; !direct && !whole[dir] && dir != "."; {
			dir = path.Dir(dir)
		}
		if f.Code && (whole[dir] || dir == path.Dir(f.Path)) {
			p.files[dir] = append(p.files[dir], f)
		}
	}
	outline := []string{p.Purpose, fmt.Sprint(p.EntryPoints, p.Commands, p.languages(), p.conventions(), sorted(p.Dependencies))}
	for _, c := range p.Components {
		said := fmt.Sprint(c.Path, c.Purpose, sorted(c.DependsOn))
		outline = append(outline, said, fmt.Sprint(mainUses(c)))
		p.digests[componentPrefix+c.Path] = wikipage.Digest(said, fmt.Sprint(sorted(c.KeyFiles), p.files[c.Path]))
	}
	p.digests[projectKey] = wikipage.Digest(outline...)
}

// languages and conventions leave out counts, which any change would move.
func (p *project) languages() []string {
	return each(p.Languages, func(l client.Language) string { return l.Name })
}

func (p *project) conventions() []string {
	return sorted(each(p.Conventions, func(c client.Convention) string { return c.Text }))
}

// restsOn returns the digests of those keys that have one.
func (p *project) restsOn(keys ...string) map[string]string {
	digests := map[string]string{}
	for _, key := range keys {
		if digest, ok := p.digests[key]; ok {
			digests[key] = digest
		}
	}
	return digests
}

func sorted(items []string) []string { return slices.Sorted(slices.Values(items)) }
