package memory

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
)

// sample joins the first n items, and counts the rest.
func sample(items []string, n int) string {
	if len(items) <= n {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:n], ", "), len(items)-n)
}

// joinText joins the parts that are not empty.
func joinText(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// clip cuts text at a space, to about n bytes.
func clip(text string, n int) string {
	if len(text) <= n {
		return text
	}
	if space := strings.LastIndexByte(text[:n], ' '); space > n/2 {
		n = space
	}
	return strings.ToValidUTF8(text[:n], "") + "…"
}

// count gives "1 file" or "2 files".
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

func languageList(languages []client.Language) string {
	parts := make([]string, len(languages))
	for i, l := range languages {
		parts[i] = fmt.Sprintf("%s (%s)", l.Name, count(l.Files, "file"))
	}
	return sample(parts, 6)
}

func commandLine(c client.Command) string {
	if c.Dir != "" && c.Dir != "." {
		return fmt.Sprintf("`%s` in %s", c.Run, c.Dir)
	}
	return "`" + c.Run + "`"
}

// lineSpan names the lines of a search result.
func lineSpan(s client.Source) string { return fmt.Sprintf("%s:%d-%d", s.Path, s.Lines[0], s.Lines[1]) }
