package memoryfile

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tome/tome/shared/text/lists"
)

// MaxFiles is how many files are read. Past that, those that Tome named last are left out.
const MaxFiles = 10_000

// A Placed is a file and where it is.
type Placed struct {
	Path string
	Blob string // its git hash
	File *File

	// Unreviewed says that somebody else added it, and the default branch does not have it.
	Unreviewed bool
}

// A Problem is why a file, or a part of it, is not used.
type Problem struct{ Path, Text string }

// IDOf returns the id that a file claims. One that a person wrote has that of its id field, or else of its name.
func IDOf(path string, f *File) string {
	if IsID(f.ID) {
		return f.ID
	}
	return NewID(cmp.Or(f.ID, nameOf(path)))
}

// identify returns the usable files, each with an id and with ids for its links. Where files
// with different words claim one id, as a copy that was then edited does, it stays with the one
// that is reviewed, and then with the one that is as Tome wrote it.
func identify(files []Placed) (usable []Placed, problems []Problem) {
	claims := map[string]int{}
	for _, p := range files {
		if !p.Unreviewed && IsID(p.File.ID) {
			claims[p.File.ID]++
		}
	}
	asWritten := func(p Placed) bool { return claims[p.File.ID] > 1 && p.Path == p.File.Path() }
	files = slices.Clone(files)
	slices.SortFunc(files, func(a, b Placed) int {
		return cmp.Or(lists.TrueFirst(b.Unreviewed, a.Unreviewed), lists.TrueFirst(asWritten(a), asWritten(b)), cmp.Compare(a.Path, b.Path))
	})
	if len(files) > MaxFiles {
		problems = append(problems, Problem{Folder, fmt.Sprintf("it has %d files, and only %d are used", len(files), MaxFiles)})
		files = files[:MaxFiles]
	}
	owners, named := map[string]*File{}, map[string]Placed{}
	for _, p := range files {
		if p.File.Problem != "" {
			problems = append(problems, Problem{p.Path, p.File.Problem})
		}
		if p.File.Type == "" {
			continue
		}
		f, names := *p.File, []string{p.File.ID, nameOf(p.Path)}
		f.ID = IDOf(p.Path, &f)
		if owner := owners[f.ID]; owner != nil && (p.Unreviewed || owner.Type != f.Type || Wording(owner.Text) != Wording(f.Text)) {
			if p.Unreviewed && f.IsMemory() { // it would take the other's place
				f.Conflicts = append(slices.Clone(f.Conflicts), f.ID)
			}
			f.ID = NewID(f.ID, p.Path)
		}
		owners[f.ID], p.File = cmp.Or(owners[f.ID], &f), &f
		for _, name := range names {
			if _, taken := named[name]; !taken && name != "" {
				named[name] = p
			}
		}
		usable = append(usable, p)
	}
	for i, p := range usable {
		usable[i].File = p.File.relink(func(link string) string {
			if to, ok := named[link]; ok && (p.Unreviewed || !to.Unreviewed) {
				return to.File.ID
			} else if IsID(link) || statedID().MatchString(link) || link == "" {
				return link
			}
			problems = append(problems, Problem{p.Path, fmt.Sprintf("it names %.60q, which is neither a shared memory's id nor a file's name here", link)})
			return ""
		})
	}
	return usable, problems
}
