package support

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/helpdesk"
	"github.com/tome/tome/shared/people"
)

const changed = "the ticket changed after it was read"

// An effect is the result of a step that was approved.
type effect struct {
	// Held says why nothing was done, so that a person must be asked again.
	Held     string             `json:"held,omitempty"`
	Sent     string             `json:"sent,omitempty"`
	Paid     *client.RefundArgs `json:"paid,omitempty"`
	RefundID string             `json:"refund_id,omitempty"`
}

// reply returns how the run ends, or nil if it goes on.
func (q *inquiry) reply(ctx context.Context, p client.Proposal) (*client.Outcome, error) {
	if q.in.Given != nil {
		return q.outcome(client.Passed, "Drafted a reply, and sent nothing. "+p.Diagnosis), nil
	}
	e, err := take(ctx, q, client.ToolReply, client.ReplyArgs{Text: p.Draft}, q.send)
	switch why := refusal(err); {
	case why != "":
		return q.outcome(client.Abandoned, "Escalated to a person, as the reply was not sent: "+why+"."), nil
	case err != nil:
		return nil, err
	case e.Held != "":
		return nil, q.reconsider(ctx, e.Held)
	}
	return q.outcome(client.Passed, fmt.Sprintf("Replied to ticket %s. %s", q.in.TicketID, p.Diagnosis)), q.remember(ctx, e.Sent)
}

func (q *inquiry) send(ctx context.Context, step client.Step) (effect, error) {
	var args client.ReplyArgs
	if json.Unmarshal(step.Args, &args) != nil {
		return effect{Held: `the edit is not of the form {"text": "..."}`}, nil //nolint:nilerr // the approver is asked again
	}
	if err := q.file.checkPublic(args.Text); err != nil {
		return effect{Held: "the edit cannot be sent, as " + err.Error()}, nil //nolint:nilerr // the approver is asked again
	}
	desk, err := q.Desk(q.run.At.Project)
	if err == nil {
		err = desk.Reply(ctx, helpdesk.Reply{TicketID: q.in.TicketID, Text: args.Text, Key: step.Key, Version: q.file.Ticket.version()})
	}
	if errors.Is(err, helpdesk.ErrChanged) {
		return effect{Held: changed}, nil
	}
	return effect{Sent: args.Text}, err
}

func (q *inquiry) refund(ctx context.Context, r client.RefundArgs) error {
	e, err := take(ctx, q, client.ToolRefund, r, q.pay)
	switch why := refusal(err); {
	case why != "":
		q.file.RefundRefused, q.file.Again = why, ""
		return nil
	case err != nil:
		return err
	case e.Held != "":
		return q.reconsider(ctx, e.Held)
	}
	q.file.Refunded, q.file.Again = e.Paid, ""
	return nil
}

func (q *inquiry) pay(ctx context.Context, step client.Step) (effect, error) {
	var r client.RefundArgs
	if json.Unmarshal(step.Args, &r) != nil || checkRefund(r) != nil {
		return effect{Held: "the edit needs order_id, amount and currency, each as a string"}, nil //nolint:nilerr // the approver is asked again
	}
	// A later attempt may follow one that paid, so it must go out under this key.
	if step.Attempts == 1 {
		if _, t, err := q.fetch(ctx); err != nil {
			return effect{}, err
		} else if t.Version != q.file.Ticket.version() {
			return effect{Held: changed}, nil
		}
	}
	payer, err := q.Refunder(q.run.At.Project)
	if err != nil {
		return effect{}, err
	}
	id, err := payer.Refund(ctx, helpdesk.Refund{OrderID: r.OrderID, Amount: r.Amount, Currency: r.Currency, Reason: r.Reason, Key: step.Key})
	return effect{Paid: &r, RefundID: id}, err
}

// reconsider prepares the next proposal after an approval that was not acted on.
func (q *inquiry) reconsider(ctx context.Context, why string) error {
	if q.file.Again = why; why != changed {
		return nil
	}
	if err := q.readTicket(ctx); err != nil {
		return err
	}
	return q.search(ctx, q.file.problem())
}

// remember adds the exchange to the person's history. It may be repeated.
func (q *inquiry) remember(ctx context.Context, sent string) error {
	if q.in.UserID == "" {
		return nil
	}
	var turns []client.Turn
	for i, m := range append(q.file.Ticket.Messages, message{staff, clip(sent, maxMessageBytes)}) {
		if m.From != note && m.Text != "" {
			turns = append(turns, client.Turn{ID: fmt.Sprint(i + 1), UserID: q.in.UserID, ConversationID: "ticket-" + q.in.TicketID, Speaker: string(m.From), Text: m.Text})
		}
	}
	_, err := people.New(q.app).Record(ctx, q.run.At, turns)
	if err != nil && final(err) {
		return nil // the reply has gone, whatever became of the person
	}
	return err
}
