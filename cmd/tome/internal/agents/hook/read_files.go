package hook

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tome/tome/shared/text/lazy"
)

// maxNamed is how many words of one tool call may be files.
const maxNamed = 64

var (
	patchedFile = lazy.Regexp(`(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.*\S)`)
	// fileProgram matches the programs by which an agent reads or edits the files that it names.
	fileProgram = lazy.Regexp(`^(?i:cat|bat|nl|head|tail|less|more|sed|awk|perl|tee|grep|rg|type|get-content)$`)
)

// PatchedFiles returns the files that the patches in a text change, in the form that Codex writes.
func PatchedFiles(text string) (files []string) {
	for _, m := range patchedFile().FindAllStringSubmatch(text, maxNamed) {
		files = append(files, m[1])
	}
	return files
}

func isPatch(command string) bool {
	return strings.HasPrefix(strings.TrimSpace(command), "*** Begin Patch")
}

// filesOf returns what a tool call may have read or edited. Some of a command's may be no files.
func filesOf(in toolInput) []string {
	if file := cmp.Or(in.File, in.Notebook); file != "" {
		return []string{file}
	}
	if patched := PatchedFiles(in.Command); patched != nil {
		return patched
	}
	files := shellFiles(in.Command[:min(len(in.Command), maxMessageBytes)], cmp.Or(in.Directory, in.DirPath))
	return files[:min(len(files), maxNamed)]
}

// shellFiles returns the words of a script that may be files, given the folder that it starts in.
func shellFiles(script, dir string) (files []string) {
	for _, c := range simpleCommands(script) {
		named := c.redirected
		switch {
		case c.script() != "":
			files = append(files, shellFiles(c.script(), dir)...)
		case len(c.words) == 2 && c.words[0] == "cd":
			dir = from(dir, unquoted(c.words[1]))
		case len(c.words) > 0 && fileProgram().MatchString(path.Base(c.words[0])):
			named = slices.Concat(c.words[1:], named)
		}
		for _, word := range named {
			if !strings.HasPrefix(word, "-") && word != "/dev/null" {
				files = append(files, from(dir, unquoted(word)))
			}
		}
	}
	return files
}

// from returns where a path leads from a folder.
func from(dir, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}
