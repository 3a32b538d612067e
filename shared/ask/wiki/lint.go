package wiki

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/wikipage"
)

// The kinds of [Finding].
const (
	Orphan     = "orphan"      // no other page links to it
	BrokenLink = "broken_link" // it links to a file that is not there
	Stale      = "stale"       // something that it rests on has changed
)

// A Finding is a fault of a page.
type Finding struct {
	Kind   string `json:"kind"`
	Page   string `json:"page"`
	Detail string `json:"detail"`
}

// A Check is what lint found, in order of page.
type Check struct {
	Pages    int       `json:"pages"`
	Findings []Finding `json:"findings"`
}

// Lint checks every page, a person's too, and changes nothing.
func (w *Wiki) Lint(ctx context.Context) (Check, error) {
	op, err := w.begin()
	if err != nil {
		return Check{}, err
	}
	if len(op.pages) == 0 {
		return Check{}, fmt.Errorf("%s holds no wiki; `tome wiki build` writes one", w.Dir)
	}
	check, linked := Check{Pages: len(op.pages), Findings: []Finding{}}, map[string]bool{wikipage.IndexPath: true, wikipage.LogPath: true}
	note := func(kind, page, detail string) {
		if f := (Finding{kind, page, oneLine(detail)}); !slices.Contains(check.Findings, f) {
			check.Findings = append(check.Findings, f)
		}
	}
	loadProject := sync.OnceValues(func() (*project, error) { return w.loadProject(ctx) })
	for _, name := range slices.Sorted(maps.Keys(op.pages)) {
		page := op.pages[name]
		for _, l := range page.Content().Links {
			if target, ok := op.resolve(name, l); !ok {
				note(BrokenLink, name, "it links to "+l.Target+", which is not there")
			} else if target != name {
				linked[target] = true
			}
		}
		changed, err := op.changed(page.RestsOn, loadProject)
		if err != nil {
			return Check{}, err
		}
		if len(changed) > 0 {
			note(Stale, name, "changed: "+strings.Join(first(changed, 5), ", ")+"; "+remedy(page))
		}
	}
	for name := range op.pages {
		if !linked[name] {
			note(Orphan, name, "no other page links to it")
		}
	}
	slices.SortStableFunc(check.Findings, func(a, b Finding) int { return cmp.Compare(a.Page, b.Page) })
	return check, nil
}

func remedy(page wikipage.Page) string {
	command := "`tome wiki build`"
	switch page.Kind {
	case wikipage.Source, wikipage.Entity:
		command = "`tome wiki ingest`"
	case wikipage.Answer:
		command = "`tome wiki query --file`"
	}
	if page.Edited {
		return "it has been edited, so " + command + " renews it only once it is deleted"
	}
	return command + " renews it"
}

// changed names what is no longer as restsOn has it. It asks loadProject only about
// what no file can tell.
func (op *operation) changed(restsOn map[string]string, loadProject func() (*project, error)) ([]string, error) {
	return wikipage.Changed(restsOn, func(key, was string) (string, error) {
		if name, ok := strings.CutPrefix(key, wikipage.OriginalPrefix); ok {
			return op.originalDigest(name, was, loadProject)
		}
		if digest, local := op.digest(key); local {
			return digest, nil
		}
		p, err := loadProject()
		if err != nil {
			return "", err
		}
		return p.digest(restsOn, key)
	})
}

// originalDigest returns was unless a file of the repository has changed. A copy
// outlives one that is gone, unless memory has followed it to another name.
func (w *Wiki) originalDigest(name, was string, loadProject func() (*project, error)) (string, error) {
	data, err := readIn(filepath.Join(w.Dir, w.Repository), name)
	if err == nil {
		if digest := wikipage.SourceDigest(data); !wikipage.SameSource(was, digest) {
			return digest, nil
		}
		return was, nil
	}
	p, err := loadProject()
	if err != nil {
		return "", err
	}
	list, err := p.listed()
	if client.CodeOf(err) == client.CodeNotIndexed {
		return was, nil
	}
	changed := func(page client.ListedWikiPage) bool {
		return slices.Contains(page.Changed, wikipage.Describe(wikipage.OriginalPrefix+name))
	}
	if slices.ContainsFunc(list.Pages, changed) {
		return "moved", err
	}
	return was, err
}

// digest reports whether a key names something in the folder, and if it is still
// there returns its digest.
func (op *operation) digest(key string) (digest string, local bool) {
	if raw, ok := strings.CutPrefix(key, wikipage.SourcePrefix); ok {
		if data, err := op.read(raw); err == nil {
			digest = wikipage.SourceDigest(data)
		}
		return digest, true
	}
	name, local := strings.CutPrefix(key, wikipage.PagePrefix)
	if page, ok := op.pages[name]; ok && local {
		digest = wikipage.Digest(page.Body)
	}
	return digest, local
}

// resolve returns what a link leads to, from the wiki's root, and whether that is
// there. A link to another site is taken on trust.
func (op *operation) resolve(from string, l wikipage.Link) (string, bool) {
	if l.ByName {
		return l.Among(from, slices.AppendSeq(slices.Sorted(maps.Keys(op.pages)), maps.Keys(op.names)))
	}
	target := l.Path(from, op.Repository)
	if target == "" {
		return "", true
	}
	_, err := os.Lstat(filepath.Join(op.Dir, filepath.FromSlash(target)))
	return target, err == nil
}
