package support

import (
	"context"
	"testing"

	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/agent/run"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/platform/access"
)

func (w *world) confirm(result string) {
	req := client.ConfirmStepRequest{RunID: w.run.ID, ArgsDigest: w.run.Steps[len(w.run.Steps)-1].ArgsDigest, Result: []byte(result)}
	testkit.Must(w.agent.Runner().For(w.at, access.Owner("ann")).ConfirmStep(w.Context(), req))
	w.advance()
}

func TestAConfirmedRefundAndReplyAreNotRepeated(t *testing.T) {
	w := newWorld(t, damaged)
	w.investigate()
	w.paying = func() error { return errLost }
	w.approve(refundOf("B-77", "10.00", ""))
	w.paying = func() error { t.Error("it was paid again"); return nil }
	w.confirm(`"re_1"`)
	contains(t, w.waiting(), "refunded 10.00 EUR")
	w.loseReply = true
	w.approve("")
	w.confirm("")
	if want := "Refunded 10.00 EUR on order B-77. Replied to ticket 7, as ann confirmed."; w.run.Summary != want || len(w.sent) != 1 {
		t.Errorf("got %q and the replies %q, want %q and one", w.run.Summary, w.sent, want)
	}
	paid := testkit.Must(testkit.Must(w.agent.ledgerOf(t.Context(), w.at.Project)).payments(t.Context(), "B-77"))
	if len(paid) != 1 || !paid[0].Confirmed || paid[0].Amount != "10.00" {
		t.Errorf("got the ledger %+v, want one payment of 10.00 that is confirmed", paid)
	}
}

func TestAnEditDoesNotHideAReplyThatMayHaveGone(t *testing.T) {
	w := newWorld(t, timeout)
	w.investigate()
	w.loseReply = true
	w.approve("")
	w.approve(`{"text": "Try a week."}`)
	w.decide(client.DecideStepRequest{})
	contains(t, w.run.Summary, "may have been sent as it stood before the edit")
}

// Earlier versions ended an escalation as abandoned.
func TestAnOldEscalationIsStillOne(t *testing.T) {
	w := newWorld(t, timeout)
	old := w.app.Runs.Driving(client.SupportAgent, run.Agent{Work: func(context.Context, run.Assignment) (client.Outcome, error) {
		return client.Outcome{Status: client.Abandoned}, nil
	}})
	req := client.StartRunRequest{Key: "k", Contract: client.Contract{Goal: "Answer"}}
	testkit.Must(old.Launch(t.Context(), w.at, access.Owner("ann"), client.SupportAgent, req, nil))
	for _, j := range testkit.Must(w.app.Jobs.List(t.Context(), w.at.Project.ID)) {
		if old.Handlers()[j.Kind] != nil {
			testkit.Must(j, w.app.Jobs.Work(t.Context(), j.ID(), old.Handlers()))
		}
	}
	listed := testkit.Must(old.For(w.at, access.Owner("ann")).ListRuns(t.Context(), client.ListRunsRequest{Status: client.RunEscalated}))
	if len(listed.Runs) != 1 {
		t.Errorf("got %d escalated runs, want 1", len(listed.Runs))
	}
}
