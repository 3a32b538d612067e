package support

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tome/tome/localrun/mock/helpdesks"
	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/platform/access"
	"github.com/tome/tome/shared/platform/helpdesk"
	"github.com/tome/tome/shared/platform/helpdesk/freshdesk"
	"github.com/tome/tome/shared/platform/helpdesk/refunds"
	"github.com/tome/tome/shared/platform/helpdesk/zendesk"
	"github.com/tome/tome/shared/platform/job"
	"github.com/tome/tome/shared/platform/store"
)

var errDead = errors.New("the process has died")

// A mishap is what befalls one request to the helpdesk or the refund endpoint.
type mishap struct {
	arrives, answered bool
	lasts             bool // the requests after it go nowhere, until the job has stopped
	kills             bool // and the worker stores nothing more, so it keeps its leases
}

// A trial works tickets against the mocks. It is the store too, so that a dead worker cannot write.
type trial struct {
	store.Store
	mishap
	w *world

	left   atomic.Int64 // requests until the mishap
	cut    atomic.Bool
	passed atomic.Int64 // the time that restarts have taken
}

func TestOnePaymentAndOneReplyWhateverBefallsARequest(t *testing.T) {
	for name, m := range map[string]mishap{
		"its answer is lost":             {arrives: true},
		"an outage begins":               {arrives: true, lasts: true},
		"the worker dies before it":      {lasts: true, kills: true},
		"the worker dies with no answer": {arrives: true, lasts: true, kills: true},
		"the worker dies after it":       {arrives: true, answered: true, lasts: true, kills: true},
	} {
		for _, product := range []string{"zendesk", "freshdesk"} {
			t.Run(product+" "+name, func(t *testing.T) {
				t.Parallel()
				w := newWorld(t, damaged)
				tr := &trial{Store: w.app.Store, mishap: m, w: w}
				w.app.Store, w.app.Now = tr, func() time.Time { return time.Now().Add(time.Duration(tr.passed.Load())) }
				tr.restart()
				n := 1
				for tr.workTicket(product, n) {
					n++
				}
				if n <= 4 {
					t.Errorf("got %d requests, want at least two readings, a payment and a reply", n-1)
				}
			})
		}
	}
}

func (tr *trial) dead() bool { return tr.kills && tr.cut.Load() }

func (tr *trial) Put(ctx context.Context, row store.Row, cond store.Condition) (string, error) {
	if tr.dead() {
		return "", errDead
	}
	return tr.Store.Put(ctx, row, cond)
}

func (tr *trial) PutBatch(ctx context.Context, rows []store.Row) error {
	if tr.dead() {
		return errDead
	}
	return tr.Store.PutBatch(ctx, rows)
}

func (tr *trial) Delete(ctx context.Context, key store.Key, cond store.Condition) error {
	if tr.dead() {
		return errDead
	}
	return tr.Store.Delete(ctx, key, cond)
}

// restart makes new services, which know only what is stored, once every lease has lapsed.
func (tr *trial) restart() {
	tr.passed.Add(int64(job.Lease + client.LeaseTime))
	a, agent := tr.w.app, tr.w.agent
	a.Connect()
	agent.Core, agent.People, agent.Decisions, agent.Documents, agent.Searcher, agent.Runs = a.Memory, a.People, a.Decisions, a.Documents, a.Searcher, a.Runs
}

func (tr *trial) serve(service http.Handler) *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if tr.cut.Load() {
			panic(http.ErrAbortHandler)
		}
		struck := tr.left.Add(-1) == 0
		tr.cut.Store(struck && tr.lasts)
		if !struck || tr.answered {
			service.ServeHTTP(w, r)
			return
		} else if tr.arrives {
			service.ServeHTTP(httptest.NewRecorder(), r)
		}
		panic(http.ErrAbortHandler)
	}))
}

// workTicket takes a new ticket to its end, and reports whether that took an nth request, which met the mishap.
func (tr *trial) workTicket(product string, n int) bool {
	w, c, atOnce := tr.w, helpdesks.Config{Secret: "key", ClientID: "tome"}, func(time.Duration) <-chan time.Time { return time.After(0) }
	var account interface {
		http.Handler
		Add(helpdesk.Ticket) string
		Replies(string) []string
	} = helpdesks.NewZendesk(c)
	if product == "freshdesk" {
		account = helpdesks.NewFreshdesk(c)
	}
	payer := helpdesks.NewRefunds(c)
	desk, endpoint := tr.serve(account), tr.serve(payer)
	defer desk.Close()
	defer endpoint.Close()
	w.agent.Desk = func(project.Project) (helpdesk.Desk, error) {
		if product == "freshdesk" {
			return freshdesk.New(freshdesk.Config{URL: desk.URL, APIKey: c.Secret, After: atOnce})
		}
		return zendesk.New(zendesk.Config{URL: desk.URL, ClientID: c.ClientID, Secret: c.Secret, After: atOnce})
	}
	w.agent.Refunder = func(project.Project) (helpdesk.Refunder, error) {
		return refunds.New(refunds.Config{URL: endpoint.URL, Token: c.Secret, After: atOnce})
	}
	order := fmt.Sprint("B-7", n)
	text := strings.ReplaceAll(damaged, "B-77", order)
	w.ticket.ID, w.ticket.Subject, w.ticket.Messages[0].Text = fmt.Sprint(n), text, text
	account.Add(w.ticket)
	tr.left.Store(int64(n))

	r, restarts := tr.approveAll()
	want := fmt.Sprintf("Refunded 12.50 EUR on order %s. Replied to ticket %d.", order, n)
	if paid, sent := payer.Refunds(), account.Replies(w.ticket.ID); len(paid) != 1 || len(sent) != 1 || r.Summary != want || len(r.Recoveries) < restarts {
		w.Fatalf("request %d: got the payments %v and the replies %q of a run that is %s, with %d recoveries from %d restarts: %s",
			n, paid, sent, r.Status, len(r.Recoveries), restarts, r.Summary)
	}
	return tr.left.Load() <= 0
}

// approveAll investigates the ticket and approves what it is asked. It counts the workers that died holding the run.
func (tr *trial) approveAll() (r client.Run, restarts int) {
	w, ann, ctx := tr.w, access.Owner("ann"), tr.w.Context()
	for turn := 0; turn < 12 && !r.Status.Ended(); turn++ {
		runner := w.agent.Runner()
		switch {
		case r.ID == "":
			r, _ = w.agent.Launch(ctx, w.at, ann, client.InvestigateRequest{Ticket: w.ticket.ID}) // the next turn tries again
		case r.Status == client.RunWaiting:
			testkit.Must(runner.For(w.at, ann).DecideStep(ctx, client.DecideStepRequest{RunID: r.ID, Approve: true, ArgsDigest: r.Steps[len(r.Steps)-1].ArgsDigest}))
		}
		if r.ID != "" {
			_ = w.app.Jobs.Work(ctx, job.Request{Project: w.at.Project.ID, Kind: job.Drive, Subject: r.ID}.ID(), runner.Handlers()) // likewise
		}
		died := tr.dead()
		if tr.cut.Store(false); died {
			tr.restart()
		}
		if r.ID == "" {
			continue
		} else if died {
			restarts++
		}
		r = testkit.Must(w.agent.Runner().For(w.at, ann).ShowRun(ctx, client.RunRequest{RunID: r.ID}))
	}
	return r, restarts
}
