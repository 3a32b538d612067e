package wikipage

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/lists"
)

// The keys, or their beginnings, of [Matter.RestsOn].
const (
	ProjectKey      = "project"
	DecisionsKey    = "decisions"
	ComponentPrefix = "component:"
	FilePrefix      = "file:"
	MemoryPrefix    = "memory:"
	OriginalPrefix  = "original:" // a file of the repository that was ingested
	SourcePrefix    = "source:"   // its copy, from the wiki's root
	PagePrefix      = "page:"     // from the wiki's root
)

// Changed names each thing in restsOn that is no longer as it was. now returns
// the digest that a key has, or "" if what it names is gone; was is for it to
// return where it cannot tell.
func Changed(restsOn map[string]string, now func(key, was string) (string, error)) ([]string, error) {
	var changed []string
	for _, key := range slices.Sorted(maps.Keys(restsOn)) {
		digest, err := now(key, restsOn[key])
		if err != nil {
			return nil, err
		}
		if what := Describe(key); digest == "" {
			changed = append(changed, what+" (gone)")
		} else if digest != restsOn[key] {
			changed = append(changed, what)
		}
	}
	return changed, nil
}

// Describe returns the words by which [Changed] names a key.
func Describe(key string) string {
	if strings.HasPrefix(key, MemoryPrefix) {
		key, _, _ = strings.Cut(key, "@")
	}
	return strings.Replace(key, ":", " ", 1)
}

// FileDigest returns the digest of a file that has a git blob hash.
func FileDigest(hash string) string { return fmt.Sprintf("%.12s", hash) }

// SourceDigest is the same for a text whatever line ends a checkout gives it.
func SourceDigest(data []byte) string { return Digest(string(data)) }

// Code is the part of a project's overview that wiki pages show. It leaves out counts,
// which any change would move.
type Code struct {
	Files       map[string][]client.ListedFile // of each component
	Languages   []string
	Conventions []string
	Digests     map[string]string // of the project and its components, by key
}

// NewCode gives each file of code to its component, and takes the digests.
func NewCode(o client.Overview, files []client.ListedFile) Code {
	code := Code{Files: map[string][]client.ListedFile{}, Digests: map[string]string{}}
	// A component with others below it has only the files that are directly in it.
	whole := map[string]bool{}
	for _, c := range o.Components {
		whole[c.Path] = c.Path != "." &&
			!slices.ContainsFunc(o.Components, func(other client.Component) bool { return strings.HasPrefix(other.Path, c.Path+"/") })
	}
	for _, f := range files {
		dir := path.Dir(f.Path)
		for _, direct := whole[dir]; !direct && !whole[dir] && dir != "."; {
			dir = path.Dir(dir)
		}
		if f.Code && (whole[dir] || dir == path.Dir(f.Path)) {
			code.Files[dir] = append(code.Files[dir], f)
		}
	}
	code.Languages = lists.Map(o.Languages, func(l client.Language) string { return l.Name })
	code.Conventions = Sorted(lists.Map(o.Conventions, func(c client.Convention) string { return c.Text }))
	outline := []string{o.Purpose, fmt.Sprint(o.EntryPoints, o.Commands, code.Languages, code.Conventions, Sorted(o.Dependencies))}
	outline = append(outline, o.Frameworks...)
	for _, c := range o.OtherComponents {
		outline = append(outline, fmt.Sprint(c.Path, c.Purpose, Sorted(c.Uses())))
	}
	for _, c := range o.Components {
		said := fmt.Sprint(c.Path, c.Purpose, Sorted(c.Uses()))
		outline = append(outline, said, fmt.Sprint(MainUses(c)))
		code.Digests[ComponentPrefix+c.Path] = Digest(said, fmt.Sprint(Sorted(c.KeyFiles), code.Files[c.Path]))
	}
	code.Digests[ProjectKey] = Digest(outline...)
	return code
}

// MainUses returns the components that one uses most: as many as can be drawn.
func MainUses(c client.Component) []string { return Sorted(c.DependsOn[:min(3, len(c.DependsOn))]) }

// Sorted returns a copy in the order that pages use, which no ranking moves.
func Sorted(items []string) []string { return slices.Sorted(slices.Values(items)) }
