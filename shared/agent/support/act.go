package support

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory/task"
	"github.com/tome/tome/shared/platform/helpdesk"
)

// The reasons to hold a step that call for reading again.
const (
	changed   = "the ticket changed after it was read"
	withdrawn = "a document that the draft draws on has changed, or is not for customers"
)

const editedAfterAttempt = "an attempt before the edit may have had its effect"

// An effect is the result of a step that was approved.
type effect struct {
	// Held says why nothing was done, so that a person must be asked again.
	Held string `json:"held,omitempty"`
	// Edit is what the approver made of the arguments of a step that was held.
	Edit json.RawMessage `json:"edit,omitempty"`
	// Failed is set if it was held for a transient failure.
	Failed bool `json:"failed,omitempty"`
	// Escalate is set if nobody approves this tool, so that asking again cannot help.
	Escalate bool `json:"escalate,omitempty"`

	Sent     string             `json:"sent,omitempty"`
	Crossed  bool               `json:"crossed,omitempty"` // with a message that the agent has not read
	Paid     *client.RefundArgs `json:"paid,omitempty"`
	RefundID string             `json:"refund_id,omitempty"`
}

// An edit is an approver's version of a proposal, until it has been carried out or denied.
type edit struct {
	of   client.Proposal
	args json.RawMessage
}

// proposal is the one that was edited, with the edit in place of the agent's words.
func (e edit) proposal() client.Proposal {
	p := client.Proposal{Action: e.of.Action, Diagnosis: "The approver's edit is kept.", Citations: e.of.Citations, MadeBy: "the approver"}
	if p.Action == client.ToolRefund {
		r, _ := refundIn(e.args)
		p.Refund = &r
	} else {
		var r client.ReplyArgs
		_ = json.Unmarshal(e.args, &r) // the step shows it as it was given
		p.Draft = r.Text
	}
	return p
}

// act takes the step of a proposal, with the arguments of an edit if one was held.
func (q *investigation) act(ctx context.Context, p client.Proposal, args any, do func(context.Context, client.Step) (effect, error)) (effect, error) {
	if q.edit != nil {
		args = q.edit.args
	}
	e, err := takeStep(ctx, q, p.Action, args, func(ctx context.Context, step client.Step) (e effect, err error) {
		// Under one key, the other side would take an edit for what an earlier attempt sent.
		if editedSinceAttempt(step) {
			e.Held = editedAfterAttempt
		} else {
			e, err = do(ctx, step)
		}
		if e.Held != "" && slices.ContainsFunc(step.Approvals, isEdit) {
			e.Edit = step.Args
		}
		return e, err
	})
	step := q.run.Last()
	if step.Confirmation != nil {
		e, err = q.confirmedEffect(ctx, step)
	}
	if editedSinceAttempt(step) {
		what := map[string]string{client.ToolReply: "The reply may have been sent", client.ToolRefund: "The refund may have been paid"}[step.Tool]
		q.doubts = append(q.doubts, fmt.Sprintf("%s as it stood before the edit, under the key %s.", what, step.Key))
	}
	if refusal(err) != "" {
		err = cmp.Or(q.learn(ctx, p, stepOf(err)), err)
	}
	if e.Held == "" {
		q.edit = nil
	} else if e.Edit != nil {
		q.edit = &edit{p, e.Edit}
	}
	return e, err
}

func isEdit(a client.Approval) bool { return a.Edited }

func editedSinceAttempt(step client.Step) bool {
	return step.Attempts > 1 && slices.ContainsFunc(step.Approvals[firstRetry(step):], isEdit)
}

// firstRetry returns the index of the approval of a step's second attempt.
func firstRetry(step client.Step) int {
	n := len(step.Approvals)
	if step.State == client.StepDenied {
		n-- // a denial allows no attempt
	}
	return max(0, n-step.Attempts+1)
}

// confirmedEffect returns the effect of a step that a person says did happen. That comes from its
// arguments, since their result may be anything. It may be repeated.
func (q *investigation) confirmedEffect(ctx context.Context, step client.Step) (effect, error) {
	if editedSinceAttempt(step) { // such an edit is never carried out, so it is not what happened
		return effect{Held: editedAfterAttempt, Edit: step.Args}, nil
	}
	if step.Tool == client.ToolReply {
		var args client.ReplyArgs
		_ = json.Unmarshal(step.Args, &args) // if it cannot be read, nobody knows the words
		return effect{Sent: args.Text}, nil
	}
	r, err := refundIn(step.Args)
	if err != nil {
		return effect{Held: "the edit cannot have been paid: " + err.Error(), Edit: step.Args}, nil //nolint:nilerr // the approver is asked again
	}
	l, err := q.ledgerOf(ctx, q.run.At.Project)
	if err == nil {
		err = l.enterPast(ctx, q.run.Run().ID, step)
	}
	return effect{Paid: &r}, err
}

// holdForRetry handles a failure that is known to have had no effect. If it is transient, the
// step is held and the approver asked again. Returning the error would leave its outcome unknown.
func holdForRetry(ctx context.Context, step client.Step, err error) (effect, error) {
	if final(err) || ctx.Err() != nil || step.Attempts > 1 || len(step.Approvals) == 0 {
		return effect{}, err
	}
	return effect{Failed: true, Held: "it failed, and nothing was sent or paid: " + clip(err.Error(), maxMessageBytes/8)}, nil
}

// wasCutOff reports whether a step that ended with no result has an attempt of unknown outcome.
func wasCutOff(step client.Step) bool {
	return step.Attempts > 1 || step.Attempts == 1 && step.State != client.StepFailed
}

// reply returns how the run ends, or nil if it goes on.
func (q *investigation) reply(ctx context.Context, p client.Proposal) (*client.Outcome, error) {
	if q.in.Given != nil {
		return q.withCriteria(q.outcome(client.Passed, "Drafted a reply, and sent nothing. "+p.Diagnosis), p, p.Draft, false), nil
	}
	edited := q.edit != nil
	e, err := q.act(ctx, p, client.ReplyArgs{Text: p.Draft}, func(ctx context.Context, step client.Step) (effect, error) {
		return q.send(ctx, step, len(p.Citations) > 0)
	})
	step := q.run.Last()
	reason := strings.TrimSuffix(task.ReasonAgainst(step), ".")
	switch why := refusal(err); {
	case why != "" && wasCutOff(step):
		return q.outcome(client.Escalated, "Escalated to a person, as the reply was cut off and may have been sent: "+why+"."), nil
	case why != "" && edited:
		return q.outcome(client.Escalated, "Escalated to a person, as the edited reply was not sent: "+why+"."), nil
	case why != "" && reason != "" && len(p.Citations) > 0 && q.found.ReplyRefused == "":
		q.found.denied, q.found.DeniedReply, q.found.ReplyRefused, q.found.Again = q.found.groundOf(p), p.Draft, reason, ""
		return nil, nil
	case why != "":
		return q.outcome(client.Escalated, "Escalated to a person, as the reply was not sent: "+why+"."), nil
	case err != nil:
		return nil, err
	case e.Held != "":
		return q.rereadAfterHold(ctx, e.Held)
	case e.Crossed:
		return q.outcome(client.Escalated, fmt.Sprintf("Escalated to a person, as a message arrived on ticket %s just before the reply. "+
			"The reply was sent, and does not answer it.", q.in.TicketID)), q.remember(ctx, e.Sent)
	}
	edited = edited || slices.ContainsFunc(step.Approvals, isEdit)
	summary := "Replied to ticket " + q.in.TicketID
	if edited {
		summary += " in the approver's words"
	}
	if c := step.Confirmation; c != nil {
		summary += ", as " + c.By + " confirmed"
	}
	// Any other diagnosis tells how things stood before the reply, or of words that were not sent.
	if summary += "."; !edited && q.found.Refunded == nil && q.found.Again == "" {
		summary += " " + p.Diagnosis
	}
	return q.withCriteria(q.outcome(client.Passed, summary), p, e.Sent, edited), q.remember(ctx, e.Sent)
}

func (q *investigation) send(ctx context.Context, step client.Step, drawsOnDocuments bool) (effect, error) {
	var args client.ReplyArgs
	if json.Unmarshal(step.Args, &args) != nil {
		return effect{Held: `the edit is not of the form {"text": "..."}`}, nil //nolint:nilerr // the approver is asked again
	}
	if err := q.found.checkPublic(args.Text); err != nil {
		return effect{Held: "the edit cannot be sent, as " + err.Error()}, nil //nolint:nilerr // the approver is asked again
	}
	// A reply that may have gone out is looked for under its key, whatever became of the documents.
	if drawsOnDocuments && step.Attempts == 1 {
		if ok, err := q.passagesStand(ctx); err != nil {
			return holdForRetry(ctx, step, err)
		} else if !ok {
			return effect{Held: withdrawn}, nil
		}
	}
	desk, _, err := q.fetch(ctx)
	if err != nil {
		return holdForRetry(ctx, step, err)
	}
	err = desk.Reply(ctx, helpdesk.Reply{TicketID: q.in.TicketID, Text: args.Text, Key: step.Key, Version: q.found.Ticket.version()})
	switch {
	case errors.Is(err, helpdesk.ErrChanged):
		return effect{Held: changed}, nil
	case errors.Is(err, helpdesk.ErrCrossed):
		return effect{Sent: args.Text, Crossed: true}, nil
	}
	return effect{Sent: args.Text}, err
}

// rereadAfterHold prepares the next proposal after an approval that was not acted on. It
// returns how the run ends if that is refused.
func (q *investigation) rereadAfterHold(ctx context.Context, why string) (*client.Outcome, error) {
	if q.found.Again = why; why == withdrawn {
		q.found.Queries, q.found.Passages, q.found.DeniedReply = nil, nil, ""
	} else if why != changed {
		return nil, nil
	}
	err := q.readTicket(ctx)
	if err == nil {
		err = q.search(ctx, q.found.problem())
	}
	if cause := refusal(err); cause != "" {
		return q.outcome(client.Failed, "The customer has not been answered, as "+why+" and reading again failed: "+cause+"."), nil
	}
	return nil, err
}

// remember adds the exchange to the person's history. It may be repeated.
func (q *investigation) remember(ctx context.Context, sent string) error {
	if q.in.UserID == "" {
		return nil
	}
	var turns []client.Turn
	for i, m := range append(q.found.Ticket.Messages, message{staff, clip(sent, maxMessageBytes)}) {
		if m.From != note && m.Text != "" {
			turns = append(turns, client.Turn{
				ID: fmt.Sprint(i + 1), UserID: q.in.UserID, ConversationID: "ticket-" + q.in.TicketID, Speaker: string(m.From), Text: m.Text,
			})
		}
	}
	_, err := q.People.Record(ctx, q.run.At, turns)
	if err != nil && final(err) {
		return nil // the reply has gone, whatever became of the person
	}
	return err
}
