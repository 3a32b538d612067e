// Package rulefiles says which of a repository's rule files a client gives its agent by itself.
package rulefiles

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tome/tome/shared/text/lazy"
)

const (
	maxFiles     = 100
	maxNameBytes = 4000 // of all the names, which may be sent in a URL
	maxFileBytes = 1 << 20
	importDepth  = 5        // Claude Code, Qwen Code and Gemini CLI follow imports this far
	codexBytes   = 32 << 10 // Codex reads this much in all
)

var (
	code     = lazy.Regexp("(?s)```.*?```|`[^`\n]*`")
	imported = lazy.Regexp(`(?:^|\s)@([^\s#,;)]*[^\s#,;).:])`)
)

// Loaded returns the rule files that a client loads when it is started in dir, as paths from the repository's
// root or as globs. Those that it loads once it works in their folder count. What cannot be read is left out,
// so that a rule is at worst given twice.
func Loaded(ctx context.Context, client, root, dir string) []string {
	f := &finder{root: resolved(root)}
	var folders []string // from the root down to dir
	for folder, _ := f.inside(dir); folder != "" && folder != "."; folder = path.Dir(folder) {
		folders = slices.Insert(folders, 0, folder)
	}
	folders = slices.Insert(folders, 0, ".")
	switch client {
	case "claude":
		f.names = []string{"**/CLAUDE.md", "**/.claude/rules/**"}
		for _, folder := range folders {
			for _, name := range []string{"CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"} {
				f.load(path.Join(folder, name), importDepth)
			}
		}
		for _, file := range tracked(ctx, root, "*/CLAUDE.md", ".claude/rules") {
			f.load(file, importDepth)
		}
	case "codex":
		room := int64(codexBytes)
		for _, folder := range folders {
			for _, name := range []string{"AGENTS.override.md", "AGENTS.md"} {
				if info, err := os.Stat(filepath.Join(f.root, folder, name)); err == nil && info.Size() > 0 {
					if room -= info.Size(); room >= 0 {
						f.load(path.Join(folder, name), 0)
					}
					break
				}
			}
		}
	case "qwen":
		for _, folder := range folders {
			f.load(path.Join(folder, "QWEN.md"), importDepth)
			f.load(path.Join(folder, "AGENTS.md"), importDepth)
		}
	case "gemini":
		for _, folder := range folders {
			f.load(path.Join(folder, "GEMINI.md"), importDepth)
		}
	case "opencode":
		for _, folder := range folders {
			f.load(path.Join(folder, "AGENTS.md"), 0)
		}
		if len(f.seen) == 0 {
			for _, folder := range folders {
				f.load(path.Join(folder, "CLAUDE.md"), 0)
			}
		}
	case "cursor":
		f.names = []string{"**/.cursor/rules/**/*.mdc", "**/AGENTS.md"}
		f.load("AGENTS.md", 0)
		f.load(".cursorrules", 0)
	}
	return f.names
}

// A finder gathers the files that are loaded.
type finder struct {
	root  string
	names []string
	seen  []string
	bytes int // of names
}

// load notes a file, or the one that it is a link to, and what it imports to some depth.
func (f *finder) load(name string, depth int) {
	file, ok := f.inside(filepath.Join(f.root, name))
	if !ok || slices.Contains(f.seen, file) || len(f.seen) == maxFiles {
		return
	}
	if info, err := os.Stat(filepath.Join(f.root, file)); err != nil || !info.Mode().IsRegular() {
		return
	}
	f.seen = append(f.seen, file)
	if f.bytes += len(file); f.bytes <= maxNameBytes && !strings.Contains(file, ",") {
		f.names = append(f.names, file)
	}
	if depth == 0 {
		return
	}
	for _, m := range imported().FindAllSubmatch(code().ReplaceAll(f.read(file), nil), maxFiles) {
		f.load(path.Join(path.Dir(file), string(m[1])), depth-1)
	}
}

func (f *finder) read(file string) []byte {
	opened, err := os.Open(filepath.Join(f.root, file))
	if err != nil {
		return nil
	}
	defer opened.Close()
	text, _ := io.ReadAll(io.LimitReader(opened, maxFileBytes)) // what was read may still name imports
	return []byte(strings.TrimPrefix(string(text), "\ufeff"))
}

// inside returns where a path leads, from the root, unless that is outside it.
func (f *finder) inside(name string) (string, bool) {
	rel, err := filepath.Rel(f.root, resolved(name))
	if err != nil || !filepath.IsLocal(rel) {
		return "", false
	}
	return filepath.ToSlash(rel), true
}

// resolved returns the absolute path that links lead to, or "" if there is none.
func resolved(name string) string {
	name, _ = filepath.Abs(name)
	name, _ = filepath.EvalSymlinks(name)
	return name
}

// tracked returns the files in git's index that match, or none if git fails.
func tracked(ctx context.Context, root string, pathspecs ...string) []string {
	out, _ := exec.CommandContext(ctx, "git", append([]string{"-C", root, "-c", "core.fsmonitor=false", "ls-files", "-z", "--"}, pathspecs...)...).Output()
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 })
}
