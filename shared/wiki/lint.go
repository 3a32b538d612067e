package wiki

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tome/tome/shared/internal/wikipage"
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
	check, linked := Check{Pages: len(op.pages), Findings: []Finding{}}, map[string]bool{indexPath: true, logPath: true}
	note := func(kind, page, detail string) {
		if f := (Finding{kind, page, oneLine(detail)}); !slices.Contains(check.Findings, f) {
			check.Findings = append(check.Findings, f)
		}
	}
	var now *project
	for _, name := range slices.Sorted(maps.Keys(op.pages)) {
		page := op.pages[name]
		for _, l := range page.Content().Links {
			if target, ok := op.resolve(name, l); !ok {
				note(BrokenLink, name, "it links to "+l.Target+", which is not there")
			} else if target != name {
				linked[target] = true
			}
		}
		var changed []string
		for _, key := range slices.Sorted(maps.Keys(page.RestsOn)) {
			digest, local := op.digest(key)
			if !local && now == nil {
				if now, err = w.survey(ctx); err != nil {
					return Check{}, err
				}
			}
			if !local {
				digest = now.digests[key]
			}
			if what := strings.Replace(key, ":", " ", 1); digest == "" {
				changed = append(changed, what+" (gone)")
			} else if digest != page.RestsOn[key] {
				changed = append(changed, what)
			}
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

// digest reports whether a key names something in the folder, and if it is still
// there returns its digest.
func (op *operation) digest(key string) (digest string, local bool) {
	if raw, ok := strings.CutPrefix(key, sourcePrefix); ok {
		if data, err := op.read(raw); err == nil {
			digest = sourceDigest(data)
		}
		return digest, true
	}
	name, local := strings.CutPrefix(key, pagePrefix)
	if page, ok := op.pages[name]; ok && local {
		digest = wikipage.Digest(page.Body)
	}
	return digest, local
}

// resolve returns what a link leads to, from the wiki's root, and whether that is
// there. A link to another site is taken on trust.
func (op *operation) resolve(from string, l wikipage.Link) (string, bool) {
	target, _, _ := strings.Cut(l.Target, "#")
	if l.ByName && target != "" {
		return op.resolveName(from, target)
	}
	if u, err := url.Parse(target); err == nil && (u.Scheme != "" || u.Host != "") {
		return "", true
	} else if err == nil {
		target = u.Path
	}
	switch {
	case target == "":
		return from, true
	case path.IsAbs(target): // a git host starts from the repository's root
		target = path.Join(op.Repository, target[1:])
	default:
		target = path.Join(path.Dir(from), target)
	}
	_, err := os.Lstat(filepath.Join(op.Dir, filepath.FromSlash(target)))
	return target, err == nil
}

// resolveName finds [[name]] as Obsidian does: by any ending of its path, in any
// letter case, with or without ".md".
func (op *operation) resolveName(from, name string) (string, bool) {
	beside := strings.ToLower(path.Join(path.Dir(from), name))
	for _, wanted := range []string{beside, strings.ToLower(name)} {
		fits := func(file string) bool {
			file = "/" + strings.ToLower(file)
			return strings.HasSuffix(file, "/"+wanted) || strings.HasSuffix(file, "/"+wanted+".md")
		}
		for _, files := range [][]string{slices.Sorted(maps.Keys(op.pages)), slices.Collect(maps.Keys(op.names))} {
			if i := slices.IndexFunc(files, fits); i >= 0 {
				return files[i], true
			}
		}
	}
	return "", false
}
