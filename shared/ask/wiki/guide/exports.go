package guide

import (
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory/code/graph"
	"github.com/tome/tome/shared/text/buildfile"
)

// exports returns the source files that a package.json offers under a path of their own, each with the name that imports it.
func (s *survey) exports() (entries []client.EntryPoint) {
	for _, manifest := range s.files {
		if manifest.Facts == nil || manifest.Facts.Name == "" || buildfile.Detect(manifest.Path) != buildfile.PackageJSON {
			continue
		}
		for _, alias := range manifest.Facts.Aliases {
			sub, ok := strings.CutPrefix(alias.Pattern, "./")
			if !ok {
				continue
			}
			before, after, _ := strings.Cut(sub, "*")
			for _, star := range s.starsOf(manifest.Path, alias) {
				// A built file's source is sought in folders above its own too, where a star would match too much.
				if file := s.exported(manifest.Path, alias, star); file != "" && (star == "" || strings.Contains(file, before+star)) {
					entries = append(entries, client.EntryPoint{Path: file, Kind: "library", Detail: manifest.Facts.Name + "/" + before + star + after})
				}
			}
		}
	}
	return entries
}

// starsOf returns what the "*" of an export may stand for: the name of a source file of the package, or of its folder.
func (s *survey) starsOf(manifest string, alias buildfile.Alias) (stars []string) {
	if !strings.Contains(alias.Pattern, "*") {
		return []string{""}
	}
	dir := strings.TrimSuffix(manifest, "package.json")
	first, _ := slices.BinarySearchFunc(s.files, dir, func(f graph.File, dir string) int { return strings.Compare(f.Path, dir) })
	for file := first; file < len(s.files) && strings.HasPrefix(s.path(file), dir); file++ {
		if name := stem(s.path(file)); s.partOf[file] != nil && name == "index" {
			stars = append(stars, stem(graph.Dir(s.path(file))))
		} else if s.partOf[file] != nil {
			stars = append(stars, name)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(stars)))
}

// exported returns the first source file that an export's targets stand for, or "".
func (s *survey) exported(manifest string, alias buildfile.Alias, star string) string {
	for _, target := range alias.Targets {
		name := s.graph.Entry(manifest, buildfile.Entry{Target: strings.Replace(target, "*", star, 1)})
		if file, ok := s.graph.Find(name); ok && s.partOf[file] != nil {
			return name
		}
	}
	return ""
}
