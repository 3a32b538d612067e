package hook

import (
	"regexp"
	"strings"
	"sync"

	"github.com/acarl005/stripansi"

	"github.com/tome/tome/shared/redact"
)

func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// clean returns text without secrets or colours, in about n bytes. Cutting comes
// last, since half a secret is not recognised.
func clean(text string, n int) string {
	text = redact.String(text)
	if strings.ContainsRune(text, '\x1b') { // a colour may part a secret from its name
		text = redact.String(stripansi.Strip(ends(text, 4*n)))
	}
	return ends(strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")), n)
}

// ends keeps n bytes of a longer text, half from each end.
func ends(text string, n int) string {
	if len(text) <= n {
		return text
	}
	return strings.ToValidUTF8(text[:n/2]+"\n…\n"+text[len(text)-n/2:], "")
}

// clip keeps the first n bytes of a text, on one line.
func clip(text string, n int) string {
	if text = strings.Join(strings.Fields(text), " "); len(text) <= n {
		return text
	}
	return strings.ToValidUTF8(text[:n], "") + "…"
}
