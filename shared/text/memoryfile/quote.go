package memoryfile

import (
	"strings"

	"github.com/tome/tome/shared/text/lazy"
)

var (
	markup = lazy.Regexp(`[*\\<\n\t]|__|  |\b_|_\b|^(?:[-+#>~|\[]|\d+[.)] |` + "```)")
	quoted = lazy.Regexp("(?s)^(`{3,})text\n(.*)\n(`{3,})$")
)

// quote puts a text in a code block if Markdown would read marks in it. A formatter would
// rewrite those, as it turns __init__.py into **init**.py.
func quote(text string) string {
	if !markup().MatchString(text) {
		return text
	}
	ticks := "```"
	for strings.Contains(text, ticks) {
		ticks += "`"
	}
	return ticks + "text\n" + text + "\n" + ticks
}

// unquote undoes [quote].
func unquote(text string) string {
	if block := quoted().FindStringSubmatch(text); block != nil && block[1] == block[3] && !strings.Contains(block[2], block[1]) {
		return strings.TrimSpace(block[2])
	}
	return text
}
