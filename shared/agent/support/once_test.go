package support

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tome/tome/localrun/mock/helpdesks"
	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/agent/run"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/platform/access"
	"github.com/tome/tome/shared/platform/helpdesk"
	"github.com/tome/tome/shared/platform/helpdesk/freshdesk"
	"github.com/tome/tome/shared/platform/helpdesk/refunds"
	"github.com/tome/tome/shared/platform/helpdesk/zendesk"
)

func (w *world) confirm(result string) {
	req := client.ConfirmStepRequest{RunID: w.run.ID, ArgsDigest: w.run.Steps[len(w.run.Steps)-1].ArgsDigest, Result: []byte(result)}
	testkit.Must(w.agent.Runner().For(w.at, access.Owner("ann")).ConfirmStep(w.Context(), req))
	w.advance()
}

// An outage loses the answer to one request. If it lasts, the requests after it go nowhere,
// as if the process had died there.
type outage struct {
	left  atomic.Int64
	lasts atomic.Bool
}

func (o *outage) serve(t *testing.T, service http.Handler) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if left := o.left.Add(-1); left == 0 {
			service.ServeHTTP(httptest.NewRecorder(), r)
		} else if left > 0 || !o.lasts.Load() {
			service.ServeHTTP(w, r)
			return
		}
		panic(http.ErrAbortHandler)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestOnePaymentAndOneReplyWhereverAnAnswerIsLost(t *testing.T) {
	for _, product := range []string{"zendesk", "freshdesk"} {
		for _, lasts := range []bool{false, true} {
			t.Run(fmt.Sprint(product, " ", lasts), func(t *testing.T) {
				w := newWorld(t, damaged)
				for n := 1; loseAnswer(w, product, n, lasts); n++ {
				}
			})
		}
	}
}

// loseAnswer works a new ticket, and reports whether there was an nth request after the first approval.
func loseAnswer(w *world, product string, n int, lasts bool) bool {
	var o outage
	o.left.Store(-1)
	c, atOnce := helpdesks.Config{Secret: "key", ClientID: "tome"}, func(time.Duration) <-chan time.Time { return time.After(0) }
	var account interface {
		http.Handler
		Add(helpdesk.Ticket) string
		Replies(string) []string
	} = helpdesks.NewZendesk(c)
	if product == "freshdesk" {
		account = helpdesks.NewFreshdesk(c)
	}
	payer := helpdesks.NewRefunds(c)
	deskURL, payerURL := o.serve(w.T, account), o.serve(w.T, payer)
	w.agent.Desk = func(project.Project) (helpdesk.Desk, error) {
		if product == "freshdesk" {
			return freshdesk.New(freshdesk.Config{URL: deskURL, APIKey: c.Secret, After: atOnce})
		}
		return zendesk.New(zendesk.Config{URL: deskURL, ClientID: c.ClientID, Secret: c.Secret, After: atOnce})
	}
	w.agent.Refunder = func(project.Project) (helpdesk.Refunder, error) {
		return refunds.New(refunds.Config{URL: payerURL, Token: c.Secret, After: atOnce})
	}
	text := strings.ReplaceAll(damaged, "B-77", fmt.Sprint("B-7", n))
	w.ticket.ID, w.ticket.Subject, w.ticket.Messages[0].Text, w.cutOff = fmt.Sprint(n), text, text, true
	account.Add(w.ticket)
	w.investigate()
	o.left.Store(int64(n))
	o.lasts.Store(lasts)
	for i := 0; i < 6 && w.run.Status == client.RunWaiting; i++ {
		if w.approve(""); o.left.Load() <= 0 {
			o.lasts.Store(false)
		}
	}
	if paid, sent := payer.Refunds(), account.Replies(w.ticket.ID); len(paid) != 1 || len(sent) != 1 || w.run.Status != client.RunCompleted {
		w.Fatalf("request %d: got the payments %v and the replies %q of a run that is %s: %s", n, paid, sent, w.run.Status, w.run.Summary)
	}
	return o.left.Load() <= 0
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
	old := w.app.Runs.Driving(client.SupportAgent, func(context.Context, run.Assignment) (client.Outcome, error) {
		return client.Outcome{Status: client.Abandoned}, nil
	})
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
