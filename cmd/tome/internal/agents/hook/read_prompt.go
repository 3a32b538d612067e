package hook

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tome/tome/shared/memory/decision/judge"
	"github.com/tome/tome/shared/text/lazy"
)

const (
	maxCommandFiles     = 200
	maxCommandFileBytes = 256 << 10
	// telltaleBytes is the length from which a line is not in a custom command by chance.
	telltaleBytes = 30
)

// paste matches what Claude Code has wrapped. It gives the closing tag the id too.
var paste = lazy.Regexp(`(?s)<pasted_content\b[^>]*>(.*?)(?:</pasted_content\b[^>]*>|$)`)

// Typed returns what the user put in a prompt. A paste loses its tags and becomes a
// quotation, which is searched with the prompt and is not taken for the user's words.
func Typed(prompt string) string {
	return strings.TrimSpace(paste().ReplaceAllStringFunc(judge.Typed(prompt), func(wrapped string) string {
		return "\n\n> " + strings.ReplaceAll(strings.TrimSpace(paste().FindStringSubmatch(wrapped)[1]), "\n", "\n> ") + "\n\n"
	}))
}

// IsCustomCommand reports whether a prompt came out of a file in a folder of commands,
// under dir or under the user's home.
func IsCustomCommand(prompt, dir, folder string) (found bool) {
	lines := slices.DeleteFunc(strings.Split(prompt, "\n"), func(line string) bool { return len(strings.TrimSpace(line)) < telltaleBytes })
	lines = lines[:min(len(lines), 20)]
	home, _ := os.UserHomeDir() // with none, only the project's are known
	for _, base := range []string{dir, home} {
		commands, left := os.DirFS(filepath.Join(base, folder)), maxCommandFiles
		_ = fs.WalkDir(commands, ".", func(name string, _ fs.DirEntry, _ error) error {
			if left--; found || left < 0 {
				return fs.SkipAll
			}
			if info, err := fs.Stat(commands, name); err == nil && info.Mode().IsRegular() && info.Size() <= maxCommandFileBytes {
				text, _ := fs.ReadFile(commands, name)
				found = slices.ContainsFunc(lines, func(line string) bool { return bytes.Contains(text, []byte(strings.TrimSpace(line))) })
			}
			return nil
		})
	}
	return found
}
