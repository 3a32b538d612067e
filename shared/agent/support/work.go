package support

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tome/tome/shared/agent/run"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/platform/helpdesk"
)

const (
	toolTicket      = "get_ticket"
	toolAttachments = "read_attachments"
	toolProfile     = "get_profile"
	toolEarlier     = "list_earlier_tickets"
	toolLessons     = "recall_lessons"

	maxTurns = 12 // proposals in one run
	maxSteps = 8 + 5*maxTurns
)

// findings are all that a run has learned. They are rebuilt from the steps on a resume.
type findings struct {
	Ticket   thread               `json:"ticket"`
	Readings []reading            `json:"attachments,omitempty"`
	Person   client.PersonContext `json:"person,omitzero"`
	Earlier  []thread             `json:"earlier_tickets,omitempty"`
	Lessons  []lesson             `json:"lessons,omitempty"`
	Queries  []string             `json:"searched,omitempty"`
	Passages []passage            `json:"passages,omitempty"`

	// nearest are the passages that were found for the ticket, and latest those of the last search.
	nearest, latest []passage

	Refunded      *client.RefundArgs `json:"refunded,omitempty"`
	RefundRefused string             `json:"refund_refused,omitempty"`
	// ReplyRefused is the reason for which a reply was denied, and denied the mark of the passage that it rested on.
	ReplyRefused string `json:"reply_refused,omitempty"`
	denied       string
	// DeniedReply is its words. The writer of the next is shown only what its passages support.
	DeniedReply string `json:"denied_reply,omitempty"`
	// NoRefund tells the writer of a reply, who is shown no reason, that one was denied.
	NoRefund bool `json:"refund_denied,omitempty"`
	// Again says why an approval was not acted on.
	Again string `json:"asking_again,omitempty"`
}

// An investigation is one attempt at a run, from its first step.
type investigation struct {
	*Agent
	run   run.Assignment
	in    input
	found findings
	edit  *edit
	// doubts tell of attempts that may have had their effect, and that an edit then took the place of.
	doubts []string
}

func (a *Agent) work(ctx context.Context, assigned run.Assignment) (client.Outcome, error) {
	q := &investigation{Agent: a, run: assigned}
	if err := json.Unmarshal(assigned.Input, &q.in); err != nil {
		return client.Outcome{}, memory.Invalid("the run's input cannot be read: %v", err)
	}
	if err := q.gather(ctx); err != nil {
		return client.Outcome{}, err
	}
	for range maxTurns {
		p, err := read(ctx, q, client.ToolPlan, nil, q.propose)
		if err != nil {
			return client.Outcome{}, err
		}
		var end *client.Outcome
		switch p.Action {
		case client.ToolSearch:
			err = q.search(ctx, p.Query)
		case client.ToolRefund:
			end, err = q.refund(ctx, p)
		case client.ToolReply:
			end, err = q.reply(ctx, p)
		default:
			end = q.outcome(client.Escalated, "Escalated to a person. "+p.Diagnosis)
		}
		if err != nil {
			return client.Outcome{}, err
		} else if end != nil {
			return *end, nil
		}
	}
	return *q.outcome(client.Escalated, fmt.Sprintf("Escalated to a person, as %d proposals settled nothing.", maxTurns)), nil
}

func (q *investigation) outcome(status client.TaskStatus, summary string) *client.Outcome {
	summary = strings.Join(append([]string{summary}, q.doubts...), " ")
	if r := q.found.Refunded; r != nil {
		summary = fmt.Sprintf("Refunded %s %s on order %s. %s", r.Amount, r.Currency, r.OrderID, summary)
	}
	end := &client.Outcome{Status: status, Summary: summary}
	if status == client.Escalated {
		end.Nearest = q.found.forStaff()
	}
	return end
}

// read takes a step that has no effect.
func read[T any](ctx context.Context, q *investigation, tool string, args any, do func(context.Context) (T, error)) (T, error) {
	return takeStep(ctx, q, tool, args, func(ctx context.Context, _ client.Step) (T, error) { return do(ctx) })
}

// takeStep takes a step, and returns its result as it was recorded. A transient
// failure is not recorded: the step is cut off, and keeps its key for the next try.
func takeStep[T any](ctx context.Context, q *investigation, tool string, args any, do func(context.Context, client.Step) (T, error)) (result T, err error) {
	executed := false
	data, err := q.run.Step(ctx, tool, args, client.StepOptions{Idempotent: true}, func(ctx context.Context, step client.Step) (any, error) {
		executed = true
		value, err := do(ctx, step)
		if err != nil && !final(err) {
			err = transientError{err}
		}
		return value, err
	})
	if err != nil {
		return result, err
	}
	if executed && q.Executed != nil {
		q.Executed(tool)
	}
	err = json.Unmarshal(data, &result)
	return result, err
}

// A transientError counts as a cancellation, of which a worker records no result.
type transientError struct{ error }

func (p transientError) Unwrap() []error { return []error{p.error, context.Canceled} }

// final reports whether trying again cannot help.
func final(err error) bool {
	return errors.Is(err, helpdesk.ErrRefused) || errors.Is(err, helpdesk.ErrNotFound) || errors.Is(err, helpdesk.ErrNotConfigured) || run.Refused(err)
}

// refusal returns why a step was denied, blocked or failed, or "" if it was not.
func refusal(err error) string {
	e, ok := errors.AsType[*client.StepError](err)
	if !ok || errors.Is(err, client.ErrWaiting) || errors.Is(err, client.ErrUnknown) {
		return ""
	}
	return strings.TrimSuffix(cmp.Or(e.Step.Error, e.Step.Reason, "no reason given"), ".")
}

// stepOf returns the step of an error that has a [refusal].
func stepOf(err error) client.Step {
	e, _ := errors.AsType[*client.StepError](err)
	return e.Step
}

// optional lets a run go on without a step that has no result.
func optional(err error) error {
	if refusal(err) != "" {
		return nil
	}
	return err
}
