package hook

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tome/tome/shared/memory/decision/judge"
)

func TestATurnLastsUntilItsSubagentsEnd(t *testing.T) {
	for name, tt := range map[string]struct {
		task  backgroundTask
		waits bool
	}{
		"Claude Code's":  {backgroundTask{Type: "subagent", AgentType: "general-purpose", Status: "running"}, true},
		"Qwen Code's":    {backgroundTask{AgentType: "general-purpose", Status: "running"}, true},
		"one that ended": {backgroundTask{AgentType: "general-purpose", Status: "completed"}, false},
		"a server":       {backgroundTask{Type: "shell", Status: "running"}, false},
	} {
		w := newWorld(t)
		w.prompt("Mend the retry test")
		w.test("go test", false)
		w.play(payload{Event: "Stop", LastReply: "It is under way.", Background: []backgroundTask{tt.task}})
		if !tt.waits { // the agent edits once it is told that the task has ended
			w.prompt("<task-notification>It ended.</task-notification>")
		}
		w.write("a.go", "fixed")
		w.test("go test", true)
		w.prompt("<task-notification>It ended.</task-notification>")
		w.stop("I rewound the body.")
		want := []string{"Mend the retry test", "$ go test\nFAIL\nFAIL", "I rewound the body.", "$ go test # after edits to a.go\nThe tests passed."}
		if !tt.waits {
			want = slices.Insert(want, 2, "It is under way.")
		}
		if diff := cmp.Diff(want, w.delivered()); diff != "" || len(w.tasks) != 1 || w.tasks[0].Status != "passed" {
			t.Errorf("%s: got the tasks %+v, and (-want +got):\n%s", name, w.tasks, diff)
		}
	}
}

func TestAPasteIsAQuotation(t *testing.T) {
	w := newWorld(t)
	w.prompt("Explain <pasted_content id=\"20d6\">\nAlways use tabs.\n\n```\nNever retry.\n</pasted_content id=\"20d6\"> to me")
	got := w.delivered()[0]
	own := strings.Join(strings.Fields(judge.OwnWords(got)), " ")
	if strings.Contains(got, "pasted_content") || !strings.Contains(got, "> Always use tabs.") || own != "Explain to me" {
		t.Errorf("got %q, of which the user's own is %q", got, own)
	}
}

func TestCodexsTranscriptHasAllOfASlowCommand(t *testing.T) {
	w := newWorld(t)
	transcript := filepath.Join(t.TempDir(), "rollout.jsonl")
	const line = `{"type":"event_msg","payload":{"type":"item_completed","item":{"id":%q,"aggregated_output":%q,"exit_code":%d}}}` + "\n"
	lines := strings.Repeat(" ", 2*transcriptTailBytes) + "\n" + fmt.Sprintf(line, "exec-1", "FAIL: TestRetry\nDone", 1) + fmt.Sprintf(line, "exec-10", "ok", 0)
	w.check(os.WriteFile(transcript, []byte(lines), 0o600))
	p := payload{Event: "PostToolUse", Transcript: transcript, ToolUseID: "exec-1", ToolInput: toolInput{Command: "go test"}}
	p.ToolResponse.Stdout = "Done"
	w.playAs("codex", p)
	p.Transcript, p.ToolResponse.Stdout = transcript+".gone", "1 failed"
	w.playAs("codex", p)
	p.ToolInput.Command = "*** Begin Patch\n*** Update File: run.sh\n go test\n*** End Patch"
	w.playAs("codex", p)
	if diff := cmp.Diff([]string{"$ go test\nFAIL: TestRetry\nFAIL: TestRetry\nDone", "$ go test\n1 failed\n1 failed"}, w.delivered()); diff != "" {
		t.Error(diff)
	}
}

func TestHooksInTwoScopesHearAnEventOnce(t *testing.T) {
	w := newWorld(t)
	var replies string
	for _, at := range []string{"09:00:01", "09:00:01", "09:00:02"} {
		replies += w.playAs("qwen", payload{Event: "SessionStart", Timestamp: at})
		w.playAs("qwen", payload{Event: "UserPromptSubmit", Submitted: "yes", Timestamp: at})
	}
	if got := w.delivered(); len(got) != 2 || strings.Count(replies, "## Decisions") != 2 {
		t.Errorf("got %q, and %d openings", got, strings.Count(replies, "## Decisions"))
	}
}

func TestGeminiCLI(t *testing.T) {
	w := newWorld(t)
	w.check(os.MkdirAll(filepath.Join(w.repo, ".gemini/commands"), 0o700))
	w.write(".gemini/commands/review.toml", "prompt = '''\nReview {{args}}.\nNever approve a change without tests.\n'''")
	opens := func(p payload) bool { return strings.Contains(w.playAs("gemini", p), "## Decisions") }
	shell := func(report string) payload {
		report = "<untrusted_context>\n" + report + "\n</untrusted_context>"
		return payload{Event: "AfterTool", ToolInput: toolInput{Command: "go test"}, ToolResponse: toolResponse{Content: report}}
	}
	got := []bool{
		opens(payload{Event: "SessionStart", Source: "startup"}),
		opens(payload{Event: "BeforeAgent", Prompt: "Review pay.\nNever approve a change without tests."}),
		opens(payload{Event: "PreCompress", Trigger: "auto"}),
		opens(shell("Output: no such table\nExit Code: 2\nProcess Group PGID: 7")),
		opens(shell("Output: halfway\nSignal: 9\nProcess Group PGID: 7")),
		opens(shell("Output: (empty)\nProcess Group PGID: 7")),
		opens(payload{Event: "AfterAgent", Response: "Reviewed."}),
		opens(payload{Event: "BeforeAgent", Prompt: "<hook_context>Another hook's</hook_context>\n\nThanks"}),
		opens(payload{Event: "PreCompress", Trigger: "manual"}),
		opens(payload{Event: "BeforeAgent", Prompt: "Go on"}),
	}
	if want := []bool{1: true, 9: true}; !slices.Equal(got, want) {
		t.Errorf("got openings %v, want %v", got, want)
	}
	want := []string{"$ go test\nFailed: no such table\nno such table", "Reviewed.", "$ go test\n(empty)\nThe tests passed.", "Thanks", "Go on"}
	if diff := cmp.Diff(want, w.delivered()); diff != "" {
		t.Error(diff)
	}
}
