package mcpserver_test

import (
	"context"
	"strings"
	"testing"
	"unicode"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/packtext"
)

func TestRepliesKeepToTheirBudgetAndSayWhatTheyLeftOut(t *testing.T) {
	for _, text := range []string{"a", "Retry uploads 3 times.", strings.Repeat("用户身份验证使用令牌", 150), strings.Repeat("long words, ", 900)} {
		session := connect(t, serve(t, fake{text: text, n: 400}, nil))
		for name, a := range readings() {
			for _, budget := range []int{300, 777} {
				a["budget_tokens"] = budget
				got, failed := call(t, session, name, a)
				if tokens := packtext.Count(got); failed || tokens > budget {
					t.Errorf("%s of %.20q: got %d tokens, want at most %d:\n%s", name, text, tokens, budget, got)
				}
				for _, want := range []string{"At commit " + commit[:12], "Left out to fit", "raise budget_tokens", strings.Fields(text)[0][:1]} {
					if !strings.Contains(got, want) {
						t.Errorf("%s of %.20q: want %q in\n%s", name, text, want, got)
					}
				}
			}
		}
	}
}

func TestALongListDoesNotCrowdOutTheOthers(t *testing.T) {
	got, _ := call(t, connect(t, serve(t, fake{text: "x", n: 5000}, nil)), "recall", readings()["recall file"])
	for _, title := range []string{"File", "Symbols", "Importers", "Tests", "Imports", "Conventions"} {
		if !strings.Contains(got, "\n"+title+":\n- ") {
			t.Errorf("want a list of %s in\n%s", title, got)
		}
	}
}

func TestStoredTextCannotForgeALine(t *testing.T) {
	breaksLine := func(r rune) bool { return unicode.IsControl(r) || r == '\u2028' || r == '\u2029' }
	for _, newline := range []string{"\n", "\r\n", "\r", "\v", "\x1e", "\u0085", "\u2028"} {
		session := connect(t, serve(t, fake{text: "a" + newline + "FORGED:" + newline + "- FORGED", n: 2}, nil))
		for name, a := range readings() {
			got, _ := call(t, session, name, a)
			if !strings.Contains(got, "FORGED") || strings.Contains(got, "Left out") {
				t.Errorf("%s: want the whole text in\n%s", name, got)
			}
			for _, line := range strings.FieldsFunc(got, breaksLine) {
				if strings.HasPrefix(strings.TrimPrefix(line, "- "), "FORGED") {
					t.Errorf("%s with %q: got the line %q", name, newline, line)
				}
			}
		}
	}
}

type omitting struct{ fake }

func (omitting) Compile(context.Context, client.CompileRequest) (client.Compiled, error) {
	return client.Compiled{Omitted: []client.Omission{
		{ID: "m1", Reason: "superseded by m9"}, {ID: "m2", Reason: "expired"}, {ID: "m3", Reason: "a pack has at most four notes"},
	}}, nil
}

func TestAPackCountsAsEndedOnlyWhatHasEnded(t *testing.T) {
	got, _ := call(t, connect(t, serve(t, omitting{}, nil)), "compile", args{"goal": "uploads"})
	if !strings.Contains(got, "Left out as no longer holding: 2.") {
		t.Errorf("want two ended memories in\n%s", got)
	}
}
