//go:build e2e

package agents_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/client"
)

// prompts returns what memory has heard from the user, in order.
func (w *world) prompts() (texts []string) {
	for _, e := range ask[client.Events](w, "memory", "events").Events {
		if e.Actor == client.User {
			texts = append(texts, e.Text)
		}
	}
	return texts
}

// TestAgentsSetUpForTheUserToo follows doctor's advice on subfolders, which leaves hooks in two scopes. It also
// has each client expand a file and a custom command, neither of which is the user's words.
func TestAgentsSetUpForTheUserToo(t *testing.T) {
	const rule = "Never approve a change without tests."
	files := map[string]string{
		"pay/rules.txt": "Always use tabs.\n", ".qwen/commands/vet.md": rule, ".opencode/commands/vet.md": rule,
		".gemini/commands/vet.toml": `prompt = "` + rule + `"`,
	}
	for _, tt := range []struct {
		agent
		rootOnly bool
		command  []string // the flags and the prompt that run it
		heard    []string
	}{
		{qwen(), true, []string{"/vet"}, []string{"Sum up @rules.txt", "/vet"}},
		{gemini(), true, []string{"/vet"}, []string{"Sum up @rules.txt"}},
		{opencode(), false, []string{"--command", "vet", "it"}, []string{"Sum up @rules.txt", "/vet it"}},
	} {
		t.Run(tt.Name, func(t *testing.T) {
			inWorld(t, []agent{tt.agent}, files, func(w *world) {
				w.run("tome", "remember", "Prices are kept in whole cents")
				if tt.rootOnly {
					w.converse(tt.agent, "pay", "Good morning", step{Text: "Hello."})
					if heard, said := w.prompts()[1:], w.warnings(tt.agent); len(heard) > 0 || !strings.Contains(said, "was started in the subfolder pay") {
						t.Errorf("from a subfolder Tome heard %q, and doctor says %q", heard, said)
					}
				}
				w.run("tome", "setup", tt.Name, "--global", "--no-model")
				w.converse(tt.agent, "pay", "Sum up @rules.txt", step{Text: "It is short."})

				script, last := w.model.Play(rule, step{Text: "It is fine."}), len(tt.command)-1
				w.talk(tt.agent, ".", tt.command[last], tt.command[:last]...)
				if len(script.Requests()) == 0 {
					t.Fatal("the command was not expanded")
				}
				w.wantTimes("with hooks in two scopes", script.Requests()[0], "Prices are kept in whole cents", 1)
				if heard, said := w.prompts()[1:], w.warnings(tt.agent); !slices.Equal(heard, tt.heard) || strings.Contains(said, "subfolder") {
					t.Errorf("Tome heard %q, want %q; doctor says %q", heard, tt.heard, said)
				}
			})
		})
	}
}

func TestAgentsAfterACompaction(t *testing.T) {
	const lesson = "Rounding twice loses pennies"
	inWorld(t, []agent{claude(), codex()}, map[string]string{"pay/ledger.sh": "limit=1\n"}, func(w *world) {
		w.trustCodexHooks()
		w.run("tome", "remember", "--type", "lesson", lesson, "--anchor", "pay/ledger.sh")
		file, done := w.path("pay/ledger.sh"), step{Text: "I have looked."}

		w.wantTimes("claude, at first", w.converse(claude(), ".", "Have a look", claude().read(file), done)[1], lesson, 1)
		w.model.Play("Have a look", step{Text: "<summary>It was looked at.</summary>"})
		w.talk(claude(), ".", "/compact", "-c")
		script := w.model.Play("Once more", claude().read(file), done)
		w.talk(claude(), ".", "Once more", "-c")
		w.wantTimes("claude, once compacted", script.Requests()[0], lesson, 0)
		w.wantTimes("claude, at the next read", script.Requests()[1], lesson, 1)

		w.wantTimes("codex, at first", w.converse(codex(), ".", "Take a glance", codex().read(file), done)[1], lesson, 1)
		w.model.Play("Take a glance", step{Text: "The summary of the work."}, done)
		w.talk(codex(), ".", "Carry on", "-c", "model_auto_compact_token_limit=1", "resume", "--last")
		transcript := testkit.Must(filepath.Glob(filepath.Join(w.home, codex().transcripts)))[0]
		if !strings.Contains(string(w.run("cat", transcript)), `"type":"compacted"`) {
			t.Fatal("Codex did not compact")
		}
		w.run("tome", "observe", transcript)
		if events := string(w.run("tome", "memory", "events")); strings.Contains(events, "The summary") || !strings.Contains(events, "transcript-codex") {
			t.Errorf("the import should leave out the summary:\n%s", events)
		}
	})
}
