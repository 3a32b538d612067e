package commitmsg_test

import (
	"strings"
	"testing"

	"github.com/tome/tome/shared/text/commitmsg"
)

func TestBody(t *testing.T) {
	for text, want := range map[string]string{
		"One line\r\nwrapped.\r\n\r\n- a\r\n- b\r\n":                                          "One line wrapped.\n- a\n- b",
		"* Fix\n\nSigned-off-by: Ada <a@example.com>\n\n* More\nChange-Id: I12\nCc: Bob":      "* Fix\n* More",
		"## Why\n<!-- Say\nwhy -->\nIt hung.\n```go\nfor {}\n```\n- [x] Tested\nFixes: #12\n": "It hung.\nFixes: #12",
		"It was caused by: a race.\nReported by: Ada":                                         "It was caused by: a race.",
		"Ask ada@example.com for ghp" + "_" + strings.Repeat("aB3dE9", 6):                     "Ask [EMAIL] for [REDACTED]",
	} {
		if got := commitmsg.Body(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	if got := commitmsg.Body(strings.Repeat("word ", 1<<20)); len(got) > 1510 || !strings.HasSuffix(got, "…") {
		t.Errorf("got %d bytes, want a cut that is marked", len(got))
	}
}

func TestIsRoutine(t *testing.T) {
	for subject, want := range map[string]bool{
		"build(deps): bump x from 1 to 2": true, "Release v1.2.0": true, "1.2.0": true, "Merge branch 'main'": true, "docs: fix typo": true,
		"Merge commit from fork":    true,
		"Update Robolectric 4.11.1": true, "Release the lock on failure": false, "Merge free spans": false, "Update the cache after a write": false,
	} {
		if got := commitmsg.IsRoutine(subject); got != want {
			t.Errorf("%q: got %t", subject, got)
		}
	}
}
