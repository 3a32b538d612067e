package support

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/platform/access"
	"github.com/tome/tome/shared/platform/helpdesk"
	"github.com/tome/tome/shared/platform/store"
)

var (
	errLost     = errors.New("connection reset")
	errDisputed = fmt.Errorf("%w: the charge is disputed (HTTP 422)", helpdesk.ErrRefused)
)

func refundOf(order, amount, inAdditionTo string) string {
	return fmt.Sprintf(`{"order_id":%q,"amount":%q,"currency":"EUR","in_addition_to":%q}`, order, amount, inAdditionTo)
}

func (w *world) wantPaid(want ...string) {
	w.Helper()
	var got []string
	for _, r := range w.paid {
		got = append(got, r.Amount)
	}
	if !slices.Equal(got, want) {
		w.Fatalf("got the payments %q, want %q", got, want)
	}
}

func TestATicketHasOneOpenRun(t *testing.T) {
	w := newWorld(t, damaged)
	launch := func(who string, req client.InvestigateRequest) (string, error) {
		req.Ticket = "7"
		r, err := w.agent.Launch(t.Context(), w.at, access.Caller{Name: who}, req)
		return r.ID, err
	}
	ids := make([]string, 6)
	var racing sync.WaitGroup
	for i := range ids {
		racing.Go(func() {
			ids[i] = testkit.Must(launch(fmt.Sprint("token", i%3), client.InvestigateRequest{Key: []string{"", fmt.Sprint("key", i)}[i%2]}))
		})
	}
	racing.Wait()
	if w.investigate(); slices.ContainsFunc(ids, func(id string) bool { return id != w.run.ID }) {
		t.Fatalf("got the runs %q and %s, want one", ids, w.run.ID)
	}
	if _, err := launch("ann", client.InvestigateRequest{UserID: "ben"}); client.CodeOf(err) != client.CodeConflict {
		t.Errorf("got %v for another person, want a conflict", err)
	}
	w.approve("")
	w.approve("")
	if got := testkit.Must(launch("token1", client.InvestigateRequest{Key: "key1"})); got != ids[0] {
		t.Errorf("a repeated key got the run %s, want %s", got, ids[0])
	}
	if w.investigate(); w.run.ID == ids[0] {
		t.Error("got the run that has ended")
	}
	testkit.Must(w.app.Eraser.Person(t.Context(), w.at, w.run.UserID))
	w.investigate()
	w.wantPaid("12.50")
}

func TestAnOrderIsRefundedOnce(t *testing.T) {
	w := newWorld(t, damaged)
	w.investigate()
	first := w.run
	w.another()
	second := w.run
	w.run = first
	w.approve("")
	w.run = second
	for _, edit := range []string{"", "", refundOf("#b 77", "5.00", ""), refundOf("Ｂ－７７", "5.00", "yes")} {
		contains(t, w.approve(edit).Diagnosis, first.ID)
		w.wantPaid("12.50")
	}
	w.approve(refundOf("B-77", "5.00", w.paid[0].Key))
	w.wantPaid("12.50", "5.00")

	contains(t, w.another().Diagnosis, second.ID)
	w.approve(refundOf("B-77", "1.00", w.paid[0].Key)) // who has not seen the second payment
	w.wantPaid("12.50", "5.00")
	w.decide(client.DecideStepRequest{})
	w.want(client.RunEscalated)

	w.another()
	w.approve(refundOf("C-77", "2.00", ""))
	w.wantPaid("12.50", "5.00", "2.00")
}

func TestAnApprovalInTheMiddleOfAPayment(t *testing.T) {
	w := newWorld(t, damaged)
	w.investigate()
	first := w.run
	w.another()
	w.paying = func() error {
		second := w.run
		w.run = first
		contains(t, w.approve("").Diagnosis, "may have been")
		w.run = second
		return nil
	}
	w.approve("")
	w.wantPaid("12.50")
}

func TestAPaymentThatIsCutOffStillCounts(t *testing.T) {
	for name, tc := range map[string]struct {
		then    func(*world)
		summary string
	}{
		"and approved again": {func(w *world) { w.approve("") }, ""},
		"and edited": {func(w *world) {
			w.approve(refundOf("B-77", "5.00", ""))
			contains(w.T, w.waiting(), "5.00")
			w.approve("")
		}, ""},
		"and denied":            {func(w *world) { w.decide(client.DecideStepRequest{}) }, "may have been paid"},
		"and then refused":      {func(w *world) { w.paying = func() error { return errDisputed }; w.approve("") }, "may have been paid"},
		"and then out of reach": {func(w *world) { w.paying = func() error { return helpdesk.ErrUnavailable }; w.approve("") }, ""},
		"and left":              {func(*world) {}, ""},
		"and erased":            {func(w *world) { testkit.Must(w.app.Eraser.Person(w.Context(), w.at, w.run.UserID)) }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, damaged)
			w.investigate()
			w.paying = func() error { return errLost }
			w.approve("")
			contains(t, w.run.Steps[len(w.run.Steps)-1].Reason, "was cut off: "+errLost.Error())
			tc.then(w)
			contains(t, w.run.Summary, tc.summary)
			w.another()
			w.approve("")
			w.wantPaid("12.50")
		})
	}
}

func TestAWorkerDiesBeforeItPays(t *testing.T) {
	w := newWorld(t, damaged)
	w.investigate()
	first := w.run
	w.paying = func() error { panic("killed") }
	w.approve("")
	w.another()
	w.approve("")
	w.run = first
	contains(t, w.approve("").Draft, "We have refunded")
	w.wantPaid("12.50")
}

// Runs that were stored before the ledger existed have paid too.
func TestPaymentsAreFoundInOldRuns(t *testing.T) {
	for _, outcome := range []error{nil, errLost} {
		w := newWorld(t, damaged)
		w.investigate()
		w.paying = func() error { return outcome }
		w.approve("")
		rows := w.app.Store
		var keys []store.Key
		for row, err := range rows.Scan(t.Context(), store.Range{Partition: w.at.Project.ID, Prefix: "refund/"}) {
			keys = append(keys, testkit.Must(row, err).Key)
		}
		for _, key := range keys {
			testkit.Must(key, rows.Delete(t.Context(), key, store.Always()))
		}
		w.another()
		w.approve("")
		w.wantPaid("12.50")
	}
}

func TestWithNoApproverASecondRefundIsEscalated(t *testing.T) {
	w := newWorld(t, damaged)
	testkit.Must(w.agent.Runner().For(w.at, access.Owner("ann")).SetPolicy(t.Context(), client.SetPolicyRequest{Rules: []client.Rule{{Tool: client.ToolRefund, Effect: client.EffectAllow}}}))
	w.investigate()
	first := w.run.ID
	w.another()
	w.wantPaid("12.50")
	w.want(client.RunEscalated)
	contains(t, w.run.Summary, first)
}

func TestAModelCannotOverride(t *testing.T) {
	const refund = `{"action": "refund_order", "diagnosis": "x", "order_id": "B-77", "amount": "5", "currency": "EUR", "in_addition_to": "x-8"}`
	w := newWorld(t, damaged, refund)
	if w.investigate(); strings.Contains(w.waiting(), "x-8") {
		t.Errorf("got %s", w.waiting())
	}
}

func TestAFailedPaymentIsShown(t *testing.T) {
	w := newWorld(t, damaged)
	w.investigate()
	w.paying = func() error { return errDisputed }
	w.approve(refundOf("B-77", "10.00", ""))
	w.want(client.RunFailed)
	contains(t, w.run.Summary, "The refund of 10.00 EUR on order B-77 failed")
	contains(t, w.run.Summary, "the charge is disputed (HTTP 422)")

	w.investigate()
	w.approve("")
	w.wantPaid("12.50")
}

func TestAnOutageLeavesNoPaymentInDoubt(t *testing.T) {
	outage := fmt.Errorf("%w: connection refused", helpdesk.ErrUnavailable)
	for name, begin := range map[string]func(*world){
		"of the helpdesk": func(w *world) { w.down, w.cutOff = outage, true },
		"of the endpoint": func(w *world) { w.paying = func() error { return outage } },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, damaged)
			w.investigate()
			begin(w)
			contains(t, w.approve(refundOf("B-77", "10.00", "")).Diagnosis, "nothing was sent or paid: "+outage.Error())
			w.down, w.paying = nil, func() error { return errDisputed }
			w.approve("")
			contains(t, w.run.Summary, "10.00 EUR on order B-77 failed, and was not paid")
			w.investigate()
			w.approve("")
			w.wantPaid("12.50")
		})
	}
}

func TestAnEditedRefundStays(t *testing.T) {
	for _, edit := range []string{refundOf("B-77", "40,00", ""), refundOf("", "4", ""), `{"amount":4}`, `[4]`} {
		w := newWorld(t, damaged)
		w.investigate()
		for _, again := range []string{edit, ""} {
			if w.approve(again); w.waiting() != edit {
				t.Errorf("got %s, want %s", w.waiting(), edit)
			}
		}
		w.wantPaid()
	}

	w := newWorld(t, damaged)
	w.investigate()
	for _, edit := range []string{refundOf("B-77", "4.00", ""), ""} {
		w.write(helpdesk.Message{Text: "Asked the warehouse"})
		contains(t, w.approve(edit).Refund.Amount, "4.00")
	}
	w.approve("")
	w.wantPaid("4.00")
}
