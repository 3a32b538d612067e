package run_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/client"
)

func TestCriteria(t *testing.T) {
	type check = client.CriterionCheck
	for _, tc := range []struct {
		checks []check
		said   client.CriterionState
		want   string
	}{
		{nil, "", "completed unchecked "},
		{nil, "met", "completed met agent"},
		{nil, "unmet", "failed unmet agent"},
		{[]check{{Tool: "get_*", Result: []byte(`{"n": 1.0}`)}}, "", "completed met tome"},
		{[]check{{Tool: "get_*", Result: []byte(`{"n": 2}`)}}, "met", "failed unmet tome"},
		{[]check{{Tool: "get_*", Result: []byte(`{"to": "ada@example.com"}`)}}, "", "completed unchecked "},
		{[]check{{Tool: "get_*"}, {Tool: "send_reply"}}, "", "failed unmet tome"},
		{[]check{{Tool: "get_*", AtMost: new(0)}}, "", "failed unmet tome"},
		{[]check{{Command: []string{"true"}}}, "", "completed met tome"},
		{[]check{{Command: []string{"go", "test"}}}, "met", "completed unchecked "},
	} {
		inWorld(t, func(w *world) {
			req := request("a")
			req.Contract.SuccessCriteria, req.Contract.Checks = []string{"It works"}, tc.checks
			for i := range tc.checks {
				tc.checks[i].Criterion = "It works"
			}
			w.id = testkit.Must(w.bot.StartRun(w.Context(), req)).ID
			testkit.Must(w.begin("a", 1, "get_order", "{}"))
			testkit.Must(w.finish("a", 1, `{"n": 1, "to": "ada@example.com"}`))
			end := client.CompleteRunRequest{RunID: w.id, Worker: "a", Check: &client.CheckResult{Command: []string{"true"}, OutputDigest: strings.Repeat("0", 64)}}
			if tc.said != "" {
				end.Criteria = []client.CriterionResult{{Criterion: "It works", State: tc.said, CheckedBy: client.CheckedByTome}}
			}
			testkit.Must(w.bot.CompleteRun(w.Context(), end))
			r := testkit.Must(w.bot.CompleteRun(w.Context(), end))
			want(w, "end", string(r.Status)+" "+string(r.Criteria[0].State)+" "+r.Criteria[0].CheckedBy, tc.want)
			task := testkit.Must(w.app.Tasks.Get(w.Context(), w.at, r.TaskID))
			want(w, "the task passed", task.Status == client.Passed, r.Status == client.RunCompleted)
		})
	}
}

func TestAConfirmedStepIsNotRepeated(t *testing.T) {
	inWorld(t, func(w *world) {
		w.start("a")
		step := testkit.Must(w.begin("a", 1, "refund_order", "{}"))
		req := client.ConfirmStepRequest{RunID: w.id, ArgsDigest: step.ArgsDigest, Result: []byte(`{"id":7}`)}
		w.refused(errOf(w.ann.ConfirmStep(w.Context(), req)), client.CodeConflict, "unknown outcome")
		testkit.Must(w.approve(step, ""))
		testkit.Must(w.begin("a", 1, "refund_order", "{}"))
		w.crash("b")
		w.refused(errOf(w.as(token("bot", client.PermitApprove)).ConfirmStep(w.Context(), req)), client.CodeForbidden, "another must")
		want(w, "without the scope", client.CodeOf(errOf(w.as(token("eve", client.PermitWrite)).ConfirmStep(w.Context(), req))), client.CodeForbidden)
		for range 2 {
			testkit.Must(w.ann.ConfirmStep(w.Context(), req))
		}
		w.start("c")
		step = testkit.Must(w.begin("c", 1, "refund_order", "{}"))
		want(w, "step", string(step.State)+string(step.Result)+step.Confirmation.By, `done{"id":7}ann`)
		want(w, "attempts", step.Attempts, 1)
	})
}

func TestAnEscalationKeepsItsNearestPassages(t *testing.T) {
	inWorld(t, func(w *world) {
		w.start("a")
		complete := func(status client.TaskStatus, n int) (client.Run, error) {
			near := client.NearPassage{Source: client.Source{Path: "faq.md"}, Text: "Open postgres://app:s3cr3tPassw0rd@db.example.com/shop"}
			return w.bot.CompleteRun(w.Context(), client.CompleteRunRequest{
				RunID: w.id, Worker: "a", Status: status, Nearest: slices.Repeat([]client.NearPassage{near}, n),
			})
		}
		w.refused(errOf(complete(client.Failed, 1)), client.CodeInvalid, "go with the status escalated")
		w.refused(errOf(complete(client.Escalated, 11)), client.CodeTooLarge, "at most 10")
		r := testkit.Must(complete(client.Escalated, 2))
		want(w, "task", testkit.Must(w.app.Tasks.Get(w.Context(), w.at, r.TaskID)).Status, client.Escalated)
		want(w, "passages", len(w.show().Nearest), 2)
		want(w, "source", w.show().Nearest[0].Source.Path, "faq.md")
		want(w, "passages in a list", len(w.list(client.RunEscalated)[0].Nearest), 0)
		want(w, "failed runs", len(w.list(client.RunFailed)), 0)
		want(w, "a secret is stored", strings.Contains(w.stored(), "s3cr3tPassw0rd"), false)
	})
}
