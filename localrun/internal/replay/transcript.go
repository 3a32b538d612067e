package replay

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/tome/tome/shared/client"
)

// A transcript prints the story. It shows no port, secret or duration, so the
// sample's is the same on every run.
type transcript struct{ w io.Writer }

func (t transcript) line(format string, args ...any) {
	// A repository's own text must not drive the terminal.
	fmt.Fprintln(t.w, strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, fmt.Sprintf(format, args...)))
}

func (t transcript) gap() { t.line("") }

func (t transcript) heading(text string) {
	t.gap()
	t.line("%s", text)
}

func (t transcript) sentence(text string) { t.line("  %s", text) }

func (t transcript) delivery(d delivery) { t.line("  %-27s %d  %s", d.title, d.status, d.outcome) }

func (t transcript) answer(question string, a client.Answer) {
	t.gap()
	t.line("  > %s  [%.7s]", question, a.Commit)
	for text := range strings.SplitSeq(a.Answer, "\n") {
		t.line("    %s", text)
	}
}
