//go:build e2e

package agents_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/client"
)

// A shift is one agent's conversation: its user decides something, and it mends a test.
type shift struct {
	agent
	dir      string // that it is started in
	decision string
	subject  string // names the file that it mends, and its test
	remedy   string
}

func (s shift) file() string { return "pay/" + s.subject + ".sh" }

// testScript fails slowly, and names the test first.
const testScript = `. "$(dirname "$0")/pay/$1.sh"
[ "$limit" = 5 ] && echo "ok 1 $1" && exit
echo "FAIL: test_$1: got $limit, want 5"; sleep 0.6; echo "1 failed"; exit 1
`

// TestAgentsHandOver has five agents work in turn in one repository, and each learn from the one before.
func TestAgentsHandOver(t *testing.T) {
	shifts := []shift{
		{claude(), "pay", "Always store timestamps in UTC", "retries", "I raised the attempts, because gateways drop the early ones"},
		{codex(), "pay", "Never log card numbers", "coupons", "I widened the discount, because marketing doubled it"},
		{qwen(), ".", "Always write commit messages in English", "parcels", "I changed the weight, because couriers round upward"},
		{gemini(), ".", "Never push directly to the main branch", "invoices", "I extended the numbering, because auditors wanted digits"},
		{opencode(), "pay", "Always use pnpm instead of npm", "vouchers", "I lengthened the validity, because holidays intervene"},
	}
	files := map[string]string{"test.sh": testScript, "pay/ledger.sh": "limit=1\n"}
	var agents []agent
	for _, s := range shifts {
		files[s.file()], agents = "limit=3\n", append(agents, s.agent)
	}
	inWorld(t, agents, files, func(w *world) {
		if got := w.warnings(codex()) + w.warnings(qwen()); !strings.Contains(got, "not trusted") || !strings.Contains(got, "not approved") {
			t.Errorf("before hooks are trusted and the server approved, doctor says %q", got)
		}
		w.trustCodexHooks()
		w.run("qwen", "mcp", "approve", "tome")

		before := shift{decision: "Prices are kept in whole cents", subject: "ledger", remedy: "Rounding twice loses pennies"}
		w.run("tome", "remember", before.decision)
		w.run("tome", "remember", "--type", "lesson", before.remedy+" in "+before.file())
		for _, s := range shifts {
			w.work(s, before)
			w.wantOneLessonAndTask(s)
			if s.transcripts != "" {
				w.importTranscript(s)
				w.wantOneLessonAndTask(s)
			}
			if got := w.warnings(s.agent); got != "" {
				t.Errorf("%s: doctor says %q", s.Name, got)
			}
			before = s
		}
		w.wantTimes("after the last agent", w.converse(claude(), ".", "Good morning to you", step{Text: "Hello."})[0], before.decision, 1)
	})
}

// work has a shift's conversation, and checks what the model is sent of the shift before.
func (w *world) work(s, before shift) {
	test, file := s.shell("sh "+w.path("test.sh")+" "+s.subject), w.path(s.file())
	look := s.read(w.path(before.file()))
	told := input{"text": s.Name + " is one of our agents", "type": "preference"}
	steps := []step{test, look, look, s.mcp("search", input{"query": "which books are sold"}), s.mcp("remember", told)}
	mend := []step{s.read(file), s.edit(file, "limit=3", "limit=5"), test}
	if s.delegate == nil {
		steps = append(steps, mend...)
	} else {
		errand := "Set five in " + s.subject
		if steps = append(steps, s.delegate(errand)); s.stopsTwice {
			// The subagent waits until the agent has stopped.
			stopped := make(chan struct{})
			steps, mend[0].After = append(steps, step{Text: "A subagent is at work.", Answered: stopped}), stopped
		}
		w.model.Play(errand, append(mend, step{Text: "It is set."})...)
	}
	requests := w.converse(s.agent, s.dir, fmt.Sprintf("From now on: %s. Please mend %s.", s.decision, s.subject), append(steps, step{Text: s.remedy + "."})...)

	if !strings.Contains(requests[0], before.decision) {
		w.Errorf("%s did not start with the decision %q\n%s", s.Name, before.decision, w.run("tome", "hook", "status"))
	}
	w.wantTimes(s.Name+", before it read the file", requests[1], before.remedy, 0)
	w.wantTimes(s.Name+", once it had read the file", requests[2], before.remedy, 1)
	w.wantTimes(s.Name+", once it had read the file again", requests[3], before.remedy, 1)
	if !strings.Contains(requests[4], "- file README.md:1") {
		w.Errorf("%s: the model got no result from Tome's search", s.Name)
	}
	if !slices.ContainsFunc(ask[client.Memories](w, "memory", "list").Memories, func(m client.Memory) bool { return m.ByAgent && m.Text == told["text"] }) {
		w.Errorf("%s: its call of remember stored nothing", s.Name)
	}
}

func (w *world) wantOneLessonAndTask(s shift) {
	w.Helper()
	lessons := slices.DeleteFunc(ask[client.Memories](w, "memory", "list", "--all", "--type", "lesson").Memories, func(m client.Memory) bool {
		return !strings.Contains(m.Text, s.subject) && !strings.Contains(m.Text, s.remedy)
	})
	want := fmt.Sprintf(`After "FAIL: test_%s: got 3, want 5", this made it pass: %s.`, s.subject, s.remedy)
	if len(lessons) != 1 || lessons[0].Text != want || !slices.Equal(lessons[0].Anchors, []client.Anchor{{Path: s.file()}}) {
		w.Errorf("%s: got the lessons %+v, want %q on %s", s.Name, lessons, want, s.file())
	}
	tasks := slices.DeleteFunc(ask[client.TaskList](w, "task", "list").Tasks, func(t client.Task) bool { return !strings.Contains(t.Goal, s.subject) })
	if len(tasks) != 1 || tasks[0].Status != client.Passed || !slices.Contains(tasks[0].Files, s.file()) {
		w.Errorf("%s: got the tasks %+v, want one that passed with %s", s.Name, tasks, s.file())
	}
}

// importTranscript imports the shift's conversation, which hooks have recorded already.
func (w *world) importTranscript(s shift) {
	files := testkit.Must(filepath.Glob(filepath.Join(w.home, s.transcripts)))
	if len(files) != 1 {
		w.Fatalf("%s: got the transcripts %q, want one", s.Name, files)
	}
	out := string(w.run("tome", "observe", files[0]))
	if strings.Contains(out, "remembered") || !strings.Contains(out, "already known") {
		w.Errorf("%s: the import should know all that it finds:\n%s", s.Name, out)
	}
}
