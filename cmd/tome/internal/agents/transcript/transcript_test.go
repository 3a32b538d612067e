package transcript_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/tome/tome/cmd/tome/internal/agents/transcript"
	"github.com/tome/tome/cmd/tome/internal/files/jsonl"
	"github.com/tome/tome/shared/client"
)

// samples returns one conversation in each format. All that an import is to skip
// has the word "Noise" in it.
func samples(t testing.TB) map[string]string {
	t.Helper()
	all := map[string]string{}
	for _, name := range []string{"claude", "codex", "qwen"} {
		data, err := os.ReadFile("testdata/" + name + ".jsonl")
		if err != nil {
			t.Fatal(err)
		}
		all[name] = string(data)
	}
	return all
}

func read(t *testing.T, text string) (events []client.Event, badLines []int) {
	t.Helper()
	r := transcript.NewReader("/shop")
	err := jsonl.ReadRaw(t.Context(), strings.NewReader(text), client.MaxEventJSONBytes, func(raw jsonl.Raw) error {
		more, err := r.Read(raw)
		if events = append(events, more...); err != nil {
			badLines = append(badLines, raw.Number)
		}
		return nil
	})
	if err != nil {
		t.Skip(err) // not text at all
	}
	return events, badLines
}

func outline(events []client.Event) (lines []string) {
	for _, e := range events {
		if e.Kind == client.TestResult {
			command, report, _ := strings.Cut(e.Text, "\n")
			e.Text = fmt.Sprint(command, ", failed: ", strings.Contains(report, "TestSession"))
		}
		lines = append(lines, fmt.Sprint(e.SequenceNo, " ", e.Actor, ": ", e.Text))
	}
	return lines
}

func TestRead(t *testing.T) {
	want := []string{
		"1 user: Where should sessions live?",
		"2 assistant: I propose we use Redis for session storage.",
		"3 user: yes",
		"4 tool: $ go test ./..., failed: true",
		"5 user: Always store timestamps in UTC.",
		"6 tool: $ go test ./... # after edits to pay/retry.go, failed: false",
		"7 assistant: The tests pass now.",
		"8 user: <my-button> is too wide.",
		"9 user: yes",
		"10 assistant: Done.",
	}
	sessions := map[string]string{"claude": "transcript-claude-c1", "codex": "transcript-codex-x1", "qwen": "transcript-qwen-q1"}
	for name, sample := range samples(t) {
		for form, text := range map[string]string{
			"clean":        sample,
			"BOM and CRLF": "\uFEFF" + strings.ReplaceAll(sample, "\n", "\r\n"),
			"blank lines":  "\n" + strings.ReplaceAll(sample, "\n", "\n \n"),
			"no last LF":   strings.TrimSpace(sample),
			"huge image":   strings.Replace(sample, "IMAGE", strings.Repeat("QUJD", 1<<20), 1),
			"huge output":  strings.Replace(sample, "OUTPUT", strings.Repeat(`é \"got\"\n`, 1<<18), 1),
		} {
			events, bad := read(t, text)
			if diff := cmp.Diff(want, outline(events)); diff != "" || bad != nil {
				t.Fatalf("%s, %s: bad lines %v (-want +got):\n%s", name, form, bad, diff)
			}
			if e := events[0]; e.SessionID != sessions[name] || !strings.HasPrefix(e.ObservedAt, "2026-03-14T09:") {
				t.Errorf("%s, %s: got %+v", name, form, e)
			}
		}
	}
}

func TestGrowthOnlyAddsEvents(t *testing.T) {
	for name, sample := range samples(t) {
		whole, _ := read(t, sample)
		text := ""
		for i, line := range slices.Collect(strings.Lines(sample)) {
			before, _ := read(t, text)
			cut, bad := read(t, text+line[:len(line)/2])
			if !slices.Equal(before, whole[:len(before)]) || !slices.Equal(cut, before) || !slices.Equal(bad, []int{i + 1}) {
				t.Fatalf("%s, cut in line %d: got %q, then %q with bad lines %v", name, i+1, outline(before), outline(cut), bad)
			}
			text += line
		}
	}
}

func TestSeveralTranscriptsInOneInput(t *testing.T) {
	all := samples(t)
	subagent := strings.Replace(all["codex"], `"id":"x1","source":"cli"`, `"id":"x2","source":{"subagent":"review"}`, 1)
	claude, _ := read(t, all["claude"])
	codex, _ := read(t, all["codex"])
	got, _ := read(t, all["codex"]+subagent+all["claude"]+all["claude"])
	if diff := cmp.Diff(slices.Concat(codex, claude), got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestALongPromptIsCutBetweenCharacters(t *testing.T) {
	events, _ := read(t, `{"type":"user","sessionId":"s","message":{"content":"`+strings.Repeat("身", client.MaxEventBytes)+`"}}`)
	if text := events[0].Text; len(text) > client.MaxEventBytes || len(text) < client.MaxEventBytes-3 || !utf8.ValidString(text) {
		t.Errorf("got %d bytes, valid: %v", len(text), utf8.ValidString(text))
	}
}

func TestRecognize(t *testing.T) {
	for line, want := range map[string]bool{
		`{"type":"summary","leafUuid":"u"}`:                              true,
		`{"type":"queue-operation","sessionId":"s"}`:                     true,
		`{"type":"session_meta","payload":{"id":"s"}}`:                   true,
		`{"session_id":"s","actor":"user","text":"Hello"}`:               false,
		`{"type":"user","sessionId":"s","payload":{},"actor":"user"}`:    false,
		`{"type":"user","session_id":"s","message":{"content":"Hello"}}`: false,
		`{"type":"summary","leafUuid":`:                                  false,
	} {
		raw := jsonl.Raw{Line: jsonl.Line[[]byte]{Value: []byte(line)}}
		if got := transcript.Recognize(raw); got != want {
			t.Errorf("%s: got %v, want %v", line, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, sample := range samples(f) {
		lines := strings.SplitAfter(sample, "\n")
		for i := 0; i+6 < len(lines); i += 4 {
			f.Add(lines[0]+strings.Join(lines[i:i+3], ""), strings.Join(lines[i+3:i+6], ""))
		}
	}
	f.Fuzz(func(t *testing.T, start, growth string) {
		if !utf8.ValidString(start) {
			t.Skip() // in UTF-16 a line end is two bytes
		}
		before, _ := read(t, start)
		after, _ := read(t, start+"\n"+growth)
		if len(after) < len(before) || !slices.Equal(before, after[:len(before)]) {
			t.Fatalf("growth changed %+v to %+v", before, after)
		}
		last := map[string]int64{}
		for _, e := range after {
			if e.SequenceNo > last[e.SessionID]+1 || e.Text == "" || len(e.Text) > client.MaxEventBytes || !utf8.ValidString(e.Text) {
				t.Fatalf("got %+v after number %d", e, last[e.SessionID])
			}
			last[e.SessionID] = e.SequenceNo
		}
	})
}

func TestCodexEditsFromAProgramAndCompacts(t *testing.T) {
	item := func(body string) string {
		return `{"type":"event_msg","payload":{"type":"item_completed","item":{` + body + "}}}\n"
	}
	reply := func(text string) string {
		return `{"type":"response_item","payload":{"type":"message","role":"assistant","phase":"final_answer","content":"` + text + `"}}` + "\n"
	}
	const end = `{"type":"event_msg","payload":{"type":"task_complete"}}` + "\n"
	events, _ := read(t, `{"type":"session_meta","payload":{"id":"x","cwd":"/shop/pay"}}`+"\n"+
		item(`"type":"CommandExecution","id":"e1","command":"go test","exit_code":1,"aggregated_output":"--- FAIL: TestSession"`)+
		item(`"type":"FileChange","status":"declined","changes":{"/shop/refused.go":{}}`)+
		item(`"type":"FileChange","status":"completed","changes":{"/shop/pay/retry.go":{"type":"update"}}`)+
		reply("A summary.")+`{"type":"compacted","payload":{"message":"Here is the summary:\nA summary."}}`+"\n"+
		item(`"type":"CommandExecution","id":"e2","command":"go test","exit_code":0,"aggregated_output":"ok"`)+
		reply("Mended.")+reply("Another summary.")+`{"type":"compacted","payload":{"message":"Another summary."}}`+"\n"+end)
	want := []string{ // numbered as by the releases that imported the summaries
		"1 tool: $ go test, failed: true", "2 assistant: (compacted)", "3 tool: $ go test # after edits to pay/retry.go, failed: false",
		"4 assistant: Mended.", "5 assistant: (compacted)",
	}
	if diff := cmp.Diff(want, outline(events)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestWhatQwenCodesCommandsStandForIsNotHeard(t *testing.T) {
	const rule = "Never approve a change without tests."
	home := t.TempDir()
	t.Setenv("HOME", home)
	if err := os.CopyFS(home, fstest.MapFS{".qwen/commands/vet.md": {Data: []byte(rule)}}); err != nil {
		t.Fatal(err)
	}
	prompt := func(text string) string {
		return `{"type":"user","sessionId":"q","message":{"parts":[{"text":"` + text + `"}]}}` + "\n"
	}
	const marked = `{"type":"system","sessionId":"q","provenance":"system","subtype":"slash_command","systemPayload":{"sentToModel":true}}` + "\n"
	events, _ := read(t, marked+prompt("Always use tabs.")+prompt("Thanks")+prompt(rule))
	if diff := cmp.Diff([]string{"1 user: /command", "2 user: Thanks", "3 user: /command"}, outline(events)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
