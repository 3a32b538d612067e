package support

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/platform/helpdesk"
)

// refund returns how the run ends, or nil if it goes on.
func (q *investigation) refund(ctx context.Context, p client.Proposal) (*client.Outcome, error) {
	e, err := q.act(ctx, p, p.Refund, q.pay)
	if why := refusal(err); why != "" {
		return q.afterRefusedRefund(p, stepOf(err), why), nil
	}
	switch {
	case err != nil:
		return nil, err
	case e.Escalate:
		return q.outcome(client.Escalated, "Escalated to a person, as "+e.Held+"."), nil
	case e.Held != "":
		return q.rereadAfterHold(ctx, e.Held)
	}
	q.found.Refunded, q.found.Again = e.Paid, ""
	return nil, nil
}

// afterRefusedRefund returns how the run ends. It returns nil, so that a reply is written,
// only if the refund was denied or blocked and the order has had no payment.
func (q *investigation) afterRefusedRefund(p client.Proposal, step client.Step, why string) *client.Outcome {
	r, _ := refundIn(step.Args)
	what := fmt.Sprintf("The refund of %s %s on order %s", r.Amount, r.Currency, r.OrderID)
	const unanswered = " The customer has not been answered."
	switch {
	case wasCutOff(step):
		return q.outcome(client.Failed, fmt.Sprintf("%s was cut off and may have been paid, under the key %s. It was then %s: %s.%s",
			what, step.Key, strings.Replace(string(step.State), string(client.StepFailed), "refused", 1), why, unanswered))
	case step.State == client.StepFailed:
		return q.outcome(client.Failed, what+" failed, and was not paid: "+why+"."+unanswered)
	case len(p.Earlier) > 0:
		return q.outcome(client.Escalated, "Escalated to a person, as "+refundedAlready(p.Earlier)+", and no more was allowed: "+why+".")
	}
	if len(q.doubts) > 0 {
		return q.outcome(client.Escalated, "Escalated to a person, as the edited refund was not allowed: "+why+".")
	}
	q.found.RefundRefused, q.found.Again = why, ""
	return nil
}

func (q *investigation) pay(ctx context.Context, step client.Step) (effect, error) {
	r, err := refundIn(step.Args)
	if err != nil {
		return effect{Held: "the edit needs to be mended: " + err.Error()}, nil //nolint:nilerr // the approver is asked again
	}
	payer, err := q.Refunder(q.run.At.Project)
	if err != nil {
		return effect{}, err
	}
	l, err := q.ledgerOf(ctx, q.run.At.Project)
	if err != nil {
		return effect{}, err
	}
	known, err := l.payments(ctx, r.OrderID)
	if err != nil {
		return effect{}, err
	}
	// A payment that may have gone out is repeated under its key, whatever became of the ticket.
	if indexOf(known, step.Key) < 0 {
		if _, t, err := q.fetch(ctx); err != nil {
			return holdForRetry(ctx, step, err)
		} else if t.Version != q.found.Ticket.version() {
			return effect{Held: changed}, nil
		}
	}
	unseen, err := l.claim(ctx, r, client.Payment{ID: step.Key, RunID: q.run.Run().ID, Amount: r.Amount, Currency: r.Currency, At: q.Now()})
	if err != nil {
		return effect{}, err
	} else if len(unseen) > 0 {
		return effect{Held: refundedAlready(unseen), Escalate: len(step.Approvals) == 0}, nil
	}
	id, err := payer.Refund(ctx, helpdesk.Refund{OrderID: r.OrderID, Amount: r.Amount, Currency: r.Currency, Reason: r.Reason, Key: step.Key})
	// If the ledger cannot be told, the payment counts as one that may have been made.
	if err == nil {
		_ = l.settle(ctx, r.OrderID, step.Key, true)
	} else if step.Attempts == 1 && (final(err) || errors.Is(err, helpdesk.ErrUnavailable)) {
		_ = l.settle(ctx, r.OrderID, step.Key, false)
		return holdForRetry(ctx, step, err)
	}
	return effect{Paid: &r, RefundID: id}, err
}

// refundIn returns as much of a step's arguments as it can read, and why they cannot be paid.
func refundIn(args json.RawMessage) (r client.RefundArgs, err error) {
	if json.Unmarshal(args, &r) != nil {
		return r, errors.New("order_id, amount and currency are each a string")
	}
	return r, checkRefund(r)
}

// showEarlier adds to the proposal of a refund what its order has had already.
func (q *investigation) showEarlier(ctx context.Context, p *client.Proposal) error {
	l, err := q.ledgerOf(ctx, q.run.At.Project)
	if err == nil {
		p.Earlier, err = l.payments(ctx, p.Refund.OrderID)
	}
	if len(p.Earlier) > 0 && !strings.Contains(p.Diagnosis, refundedAlready(p.Earlier)) {
		p.Diagnosis += " Note that " + refundedAlready(p.Earlier) + "."
	}
	return err
}

func refundedAlready(payments []client.Payment) string {
	var each []string
	for _, p := range payments {
		verb := "may have been"
		if p.Confirmed {
			verb = "was"
		}
		each = append(each, fmt.Sprintf("%s refunded %s %s on %s by run %s", verb, p.Amount, p.Currency, p.At.UTC().Format(time.DateOnly), p.RunID))
	}
	return "the order " + strings.Join(each, ", and ")
}
