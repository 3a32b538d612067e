package doctext

import (
	"strings"

	"github.com/tome/tome/shared/text/lazy"
)

var hyphenated = lazy.Regexp(`\b([A-Za-z]{1,4})[-‑]([A-Za-z]{2,6})\b`)

// WithJoined returns text, and after it each short word that has a hyphen, without: people write "Wi-Fi" and "wifi" alike.
func WithJoined(text string) string {
	var joined strings.Builder
	for _, m := range hyphenated().FindAllStringSubmatch(text, -1) {
		joined.WriteString(" " + strings.ToLower(m[1]+m[2]))
	}
	return text + joined.String()
}
