package packtext

import (
	"fmt"
	"strings"

	"github.com/tome/tome/shared/text/prose"
)

func (it Item) lines() string {
	if f := it.File; f != nil {
		text := f.Path
		if len(f.Lines) == 2 {
			text += fmt.Sprintf(":%d-%d", f.Lines[0], f.Lines[1])
		}
		if f.Symbol != "" {
			text += " " + f.Symbol
		}
		about := f.Purpose
		// A purpose that lists names, or that was taken from a symbol, adds nothing to this one and would pass for its own.
		first, _, _ := strings.Cut(about, " ")
		idle := f.Symbol != "" && (strings.HasPrefix(about, "Defines ") || f.Text != "" && strings.HasSuffix(first, ":"))
		if it.Again || idle || strings.Contains(f.Text, about) {
			about = ""
		}
		if !strings.Contains(about, f.Text) {
			about = prose.Join(" | ", about, f.Text)
		}
		return line(prose.Join(": ", text, about), "file") + quote(f.Excerpt)
	}
	var lines strings.Builder
	for _, m := range it.Memories {
		lines.WriteString(line(m.Text, m.Tag()))
	}
	return lines.String()
}

// Paths returns the files that a pack's text has a line on.
func Paths(text string) (paths []string) {
	for line := range strings.Lines(text) {
		if rest, ok := strings.CutSuffix(strings.TrimPrefix(line, "- "), " [file]\n"); ok {
			rest, _, _ = strings.Cut(rest, " | ")
			rest, _, _ = strings.Cut(rest, ":")
			paths = append(paths, rest)
		}
	}
	return paths
}

// line keeps text on one line, so that it cannot pass for a heading or for
// another item.
func line(text, tag string) string {
	return prose.OneLine("- "+text+" ["+tag+"]") + "\n"
}
