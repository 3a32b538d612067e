package task_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/tome/tome/localrun/mock/dashscope"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory/task"
	"github.com/tome/tome/shared/receipt"
)

const uploadLesson = "Retry failed uploads: `go test ./...` gave \"retry_test.go:41: got an empty body on the second attempt\". " +
	"Not enough: Raised the timeout. What worked: Rewind the body before each attempt; edits to upload/retry.go."

func TestLessonReachesRelatedPack(t *testing.T) {
	w := newWorld(t)
	w.end(broken())
	fixed := w.end(mended())
	got := w.memories()
	if len(got) != 1 || got[0].Text != uploadLesson || got[0].SourceRef != fixed.ID+":fix" || len(got[0].Anchors) != 1 {
		t.Fatalf("got %+v, want %q with its source and anchor", got, uploadLesson)
	}
	if chain, _ := w.receipts(); chain[1].Lessons[0].Text != receipt.Salt(fixed.Salt, []byte(uploadLesson)) {
		t.Error("the receipt does not hold the lesson's salted digest")
	}
	for goal, want := range map[string]bool{
		"Add backoff to uploads": true, "Retry webhook deliveries": true,
		"Fix the invoice rounding test": false, "Add a dark theme to the settings page": false,
	} {
		if got := strings.Contains(w.pack(goal), "Rewind the body"); got != want {
			t.Errorf("the pack for %q has the lesson: %t, want %t", goal, got, want)
		}
	}
}

func TestNothingToLearn(t *testing.T) {
	unchanged := task.Report{Attempt: client.Attempt{Name: broken().Name}, Check: mended().Check}
	other := task.Report{Attempt: client.Attempt{Name: "lint", Summary: "Sorted imports"}, Check: ran(0, "", "make", "lint")}
	for name, c := range map[string]struct {
		reports []task.Report
		want    int
	}{
		"it just passed":    {[]task.Report{mended()}, 0},
		"it only failed":    {[]task.Report{broken(), broken()}, 0},
		"nothing changed":   {[]task.Report{broken(), unchanged}, 0},
		"other work passed": {[]task.Report{broken(), other}, 0},
		"the same again":    {[]task.Report{broken(), mended(), mended(), broken(), mended()}, 1},
	} {
		w := newWorld(t)
		for _, r := range c.reports {
			w.end(r)
		}
		if got := w.memories(); len(got) != c.want {
			t.Errorf("%s: got %+v, want %d lessons", name, got, c.want)
		}
	}
}

func TestSymptom(t *testing.T) {
	for output, want := range map[string]string{
		"Traceback (most recent call last):\n  File \"a.py\", line 3, in f\n    raise e\nKeyError: 'sku'\n1 failed in 0.1s\n": "KeyError: 'sku'",
		"# shop\n./cart.go:9:2: undefined: total\nFAIL\tshop [build failed]\n":                                                "./cart.go:9:2: undefined: total",
		"starting\nport 80 is taken\nmake: *** [up] Error 1\n":                                                                "port 80 is taken",
	} {
		w, r := newWorld(t), broken()
		r.Check.OutputTail = output
		w.end(r)
		w.end(mended())
		if got := w.memories()[0].Text; !strings.Contains(got, `"`+want+`"`) {
			t.Errorf("got %q, want it to quote %q", got, want)
		}
	}
}

func TestModelProposes(t *testing.T) {
	const good = "When retrying an upload, rewind the body first, or the second attempt sends it empty."
	for proposed, want := range map[string]string{good: good, "Always be careful.": uploadLesson} {
		w := newWorld(t)
		w.connect(dashscope.Config{Reply: func(dashscope.Chat) string { return `{"text":"` + proposed + `"}` }})
		for range 2 {
			w.end(broken())
			w.end(mended())
		}
		if got := w.memories(); len(got) != 1 || got[0].Text != want {
			t.Errorf("got %+v, want only %q", got, want)
		}
	}
}

func TestLessonsOfRun(t *testing.T) {
	w := newWorld(t)
	r := task.Report{Run: &client.Run{ID: "r1", Name: "refund", Contract: client.Contract{Goal: "Settle a double charge"}, Steps: []client.Step{
		{Number: 1, Tool: "get_charges", State: client.StepFailed, Args: json.RawMessage(`{"days":400}`), Error: "at most 90 days for li@example.cn"},
		{Number: 2, Tool: "get_charges", State: client.StepDone, Args: json.RawMessage(`{"days":90}`), Result: json.RawMessage(`[]`)},
		{Number: 3, Tool: "refund_charge", State: client.StepDenied, Approvals: []client.Approval{{By: "bo", Reason: "Pending charges lapse by themselves."}}},
	}}}
	if first, again := w.end(r), w.end(r); first.ID != again.ID || first.RunID != "r1" || first.Verified {
		t.Errorf("got %+v and %+v, want one unverified task", first, again)
	}
	var got []string
	for _, m := range w.memories() {
		got = append(got, m.Text)
	}
	want := []string{
		`Settle a double charge: get_charges gave "at most 90 days for [EMAIL]". What worked: days = 90.`,
		`Settle a double charge: refund_charge was denied: "Pending charges lapse by themselves".`,
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if chain, _ := w.receipts(); len(chain) != 1 || len(chain[0].Run.Steps) != 3 || len(chain[0].Run.Steps[2].Approvals) != 1 {
		t.Errorf("got receipts %+v, want one with every step", chain)
	}
}

func TestALessonAfterAGoalAboutAPasswordKeepsItsTool(t *testing.T) {
	w := newWorld(t)
	w.end(task.Report{Run: &client.Run{ID: "r1", Name: "reset", Contract: client.Contract{Goal: "Reset Ada's password"}, Steps: []client.Step{
		{Number: 1, Tool: "send_link", State: client.StepDenied, Approvals: []client.Approval{{By: "bo", Reason: "Ring her first"}}},
	}}})
	const want = `Reset Ada's password. send_link was denied: "Ring her first".`
	if got := w.memories(); len(got) != 1 || got[0].Text != want {
		t.Errorf("got %+v, want %q", got, want)
	}
}
