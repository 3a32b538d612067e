package code

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/code/manifest"
	"github.com/tome/tome/shared/text/prose"
)

// Resolve returns the one file that a path names, or an error that says why
// there is none.
func (s *Snapshot) Resolve(asked string) (int, error) {
	if err := memory.CheckText("path", asked); err != nil {
		return 0, err
	}
	if file, ok := s.Manifest.Find(asked); ok {
		return file, nil
	}
	ledger, err := s.Manifest.Ledger()
	if err != nil {
		return 0, err
	}
	if skip, ok := ledger.Skip(asked); ok {
		return 0, client.Errorf(client.CodeNotFound, "%s has no card: %s", skip.Path, skip.Reason)
	}
	switch files := s.FilesNamed(asked); {
	case len(files) == 1:
		return files[0], nil
	case len(files) > 1:
		return 0, client.Errorf(client.CodeNotFound, "%d files match %.200q; name one: %s", len(files), asked, prose.Sample(s.PathsOf(files), 8))
	}
	if inside := s.filesUnder(asked); len(inside) > 0 {
		return 0, client.Errorf(client.CodeNotFound, "%s is a folder; name a file in it: %s", asked, prose.Sample(s.PathsOf(inside), 5))
	}
	if alike := s.FilesNamed(path.Base(asked)); len(alike) > 0 {
		return 0, client.Errorf(client.CodeNotFound, "no file %.200q is indexed; did you mean %s?", asked, prose.Sample(s.PathsOf(alike), 3))
	}
	return 0, client.Errorf(client.CodeNotFound,
		"no file %.200q is indexed; unless .gitignore or .tomeignore excludes it, `tome search` finds a file by what it holds", asked)
}

// FilesNamed returns the files whose paths end in name, the project's own code
// first. Letter case counts only if it decides between files.
func (s *Snapshot) FilesNamed(name string) []int {
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if file, ok := s.Manifest.Find(name); ok {
		return []int{file}
	}
	var exact, folded []int
	for i, f := range s.Manifest.Files {
		cut := len(f.Path) - len(name)
		if cut < 0 || cut > 0 && f.Path[cut-1] != '/' {
			continue
		}
		if f.Path[cut:] == name {
			exact = append(exact, i)
		} else if strings.EqualFold(f.Path[cut:], name) {
			folded = append(folded, i)
		}
	}
	if exact == nil {
		exact = folded
	}
	slices.SortStableFunc(exact, func(a, b int) int { return cmp.Compare(s.Manifest.Files[a].Role, s.Manifest.Files[b].Role) })
	return exact
}

// filesUnder returns the files in a folder, at any depth.
func (s *Snapshot) filesUnder(dir string) []int {
	prefix := path.Clean(dir) + "/"
	var files []int
	for i, _ := s.Manifest.Find(prefix); i < len(s.Manifest.Files) && strings.HasPrefix(s.Manifest.Files[i].Path, prefix); i++ {
		files = append(files, i)
	}
	return files
}

// PathsOf returns the paths at some positions of the manifest.
func (s *Snapshot) PathsOf(files []int) []string {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = s.Manifest.Files[file].Path
	}
	return paths
}

// WhereIs follows a file, which had a git hash, through its renames. It returns -1 for one that is
// gone, with the commit that removed it, or else this snapshot's.
func (s *Snapshot) WhereIs(name, blob string) (file int, commit string, err error) {
	if file, ok := s.Manifest.Find(name); ok {
		return file, s.Head.Commit, nil
	}
	past, err := s.Past()
	if err != nil {
		return -1, "", err
	}
	// The path may have been another file's before it was this one's.
	first := slices.IndexFunc(past.Moves, func(m manifest.Move) bool { return m.From == name && m.Blob == blob })
	at, commit, recorded := name, s.Head.Commit, false
	for _, move := range past.Moves[max(0, first):] {
		if move.From == at {
			at, commit, recorded = cmp.Or(move.To, at), move.Commit, true
		}
	}
	if file, ok := s.Manifest.Find(at); ok {
		return file, s.Head.Commit, nil
	} else if recorded {
		return -1, commit, nil
	}
	if file, ok, err := s.renamedInLog(name); ok || err != nil {
		return file, s.Head.Commit, err
	}
	// An uncommitted file leaves no past, but the same content under one other path is still a rename.
	details, err := s.Details()
	sameBlob := func(d manifest.Detail) bool { return d.Hash == blob }
	if file = slices.IndexFunc(details, sameBlob); file >= 0 && slices.ContainsFunc(details[file+1:], sameBlob) {
		file = -1
	}
	return file, commit, err
}

// renamedInLog follows a path through the commits' renames, which is all that a snapshot built afresh knows of them.
func (s *Snapshot) renamedInLog(name string) (file int, ok bool, err error) {
	commits, err := s.Commits()
	for _, c := range slices.Backward(commits) {
		for to, from := range c.Entry.Renamed {
			if from == name {
				name = to
				break
			}
		}
	}
	file, ok = s.Manifest.Find(name)
	return file, ok, err
}
