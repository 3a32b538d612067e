package pack_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tome/tome/localrun/tests/fixture"
	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/client"
)

func TestAnUnaskedPackHasCodeOnlyOnASureMatch(t *testing.T) {
	f := fixture.Shop(t, "job/loop.go", "package job\n\n// Drain runs until the queue is empty.\nfunc Drain() {\n\tfor {\n\t\tcontinue // and try again\n\t}\n}\n",
		"job/alert.go", "package job\n\nfunc Alert() {\n\tprint(\"Sorry, that was a mistake\")\n}\n")
	for goal, want := range map[string]string{
		"ok, continue":                      "",
		"sorry, my mistake":                 "",
		"do it again":                       "",
		"translate the landing page, again": "",
		"ParseCookie is slow":               "ParseCookie",
		"what is wrong with job/loop.go":    "Drain",
		"drain runs on an empty queue":      "Drain",
	} {
		got := ""
		pack := testkit.Must(f.Packs.Compile(t.Context(), f.At, client.CompileRequest{Goal: goal, BudgetTokens: 1000, Unasked: true})).Pack
		if len(pack.Files) > 0 {
			got = pack.Files[0].Symbol
		}
		if got != want || want == "" && len(pack.Files) > 0 {
			t.Errorf("%q: got %+v, want %q", goal, pack.Files, want)
		}
	}
}

func TestCodeTakesTheRoomThatManyLongMemoriesLeave(t *testing.T) {
	f := fixture.Shop(t, "job/loop.go", "package job\n\n// DrainQueue runs until the queue is empty.\nfunc DrainQueue() {}\n",
		"job/loop_test.go", "package job\n\nfunc TestDrainQueue() { DrainQueue() }\n")
	for i := range 120 {
		f.Decide(fmt.Sprint("DrainQueue keeps ", strings.Repeat("all ", 390), i))
	}
	got := compile(t, f, client.CompileRequest{Goal: "DrainQueue never ends", Unasked: true})
	if len(got.Omitted) != 100 || !strings.Contains(got.Text, "- job/loop.go:") || !strings.Contains(got.Text, "- job/loop_test.go:") {
		t.Errorf("got %d omissions, want 100, and the function and its test in:\n%s", len(got.Omitted), got.Text)
	}
}
