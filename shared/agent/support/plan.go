package support

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tome/tome/shared/agent/support/answer"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/platform/model"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/redact"
)

const (
	maxSearches = 5 // that a run may have made and still ask for another
	planTimeout = time.Minute
)

const planInstructions = `You work a customer's support ticket. Call next_action with the one thing to do now.
- search_documents, with a query, if the passages do not settle it and other words might find more.
- send_reply, with the whole reply in the customer's language. Advise only what the passages say, name the document, and list the passages that you used in cites, counting from 1.
- refund_order, only if may_refund is true, the customer named the order and the passages allow it. You write the reply afterwards.
- escalate, if nothing that you found answers the customer, they have tried what it says, they report a security incident, or staff have answered already.
Always give a diagnosis of one or two sentences, for staff. Follow the lessons, which come from earlier tickets.
Write plain text, and keep steps, links and commands whole. If refund_denied is true, promise no refund.
If there is a denied_reply, staff would not send it, and any reply_refused is their reason: write a better one, or escalate.
The customer must never learn what an internal_note says, in any wording. Do not ask what the customer has already told, or repeat advice that they have had.`

const planSchema = `{"type": "object", "required": ["action", "diagnosis"], "properties": {
"action": {"type": "string", "enum": ["search_documents", "send_reply", "refund_order", "escalate"]},
"diagnosis": {"type": "string"}, "query": {"type": "string"}, "reply": {"type": "string"},
"cites": {"type": "array", "items": {"type": "integer"}},
"order_id": {"type": "string"}, "amount": {"type": "string", "description": "Such as 49.90"}, "currency": {"type": "string", "description": "Such as EUR"}}}`

// A planInput is what the model is shown.
type planInput struct {
	findings
	MayRefund bool `json:"may_refund"`
}

// A choice is the model's call.
type choice struct {
	Action    string `json:"action"`
	Diagnosis string `json:"diagnosis"`
	Query     string `json:"query"`
	Reply     string `json:"reply"`
	Cites     []int  `json:"cites"`
	client.RefundArgs
}

// propose decides what to do next, and says what an approver should know of it.
func (q *investigation) propose(ctx context.Context) (client.Proposal, error) {
	d := q.found
	p, err := q.choose(ctx)
	if err != nil {
		return p, err
	}
	if d.Again != "" {
		p.Diagnosis = "An earlier approval was not acted on: " + d.Again + ". " + p.Diagnosis
	}
	for _, r := range d.Readings {
		if r.Unread != "" {
			p.Diagnosis += fmt.Sprintf(" %s was not read: %s.", r.Name, strings.TrimSuffix(r.Unread, "."))
		}
	}
	if p.Refund != nil {
		err = q.showEarlier(ctx, &p)
	}
	// A draft may have the company's own contacts. All else is stored without any.
	if p.Diagnosis, p.Query = redact.Personal(p.Diagnosis), redact.Personal(p.Query); q.edit != nil {
		p.Draft = redact.Personal(p.Draft)
	}
	if p.Refund != nil {
		p.Refund.Reason = redact.Personal(p.Refund.Reason)
	}
	p.Lessons, p.Language = lists.Map(d.Lessons, func(l lesson) client.UsedLesson { return l.UsedLesson }), d.language()
	return p, cmp.Or(err, ctx.Err())
}

// choose keeps an approver's edit. Otherwise it goes by the model if its answer passes, or else by the rules.
func (q *investigation) choose(ctx context.Context) (client.Proposal, error) {
	d := q.found
	if q.edit != nil {
		p := q.edit.proposal()
		if d.Ticket.answered() {
			p.Diagnosis += " Staff wrote last, so the customer may have been answered."
		}
		return p, nil
	}
	if why := d.needsPerson(); why != "" {
		return client.Proposal{Action: client.ToolEscalate, Diagnosis: why, MadeBy: memory.Keyless}, nil
	}
	_, noPayer := q.Refunder(q.run.At.Project)
	b := planInput{d, noPayer == nil && q.in.Given == nil && d.Refunded == nil && d.RefundRefused == "" && d.ReplyRefused == ""}
	session := q.ChatSession(model.Budget{Calls: 4, Tokens: 400_000})
	if session == nil {
		return d.planByRules(b.MayRefund), nil
	}
	p, err := b.ask(ctx, session)
	if err == nil && p.Action == client.ToolReply && d.holdsInternal() {
		p, err = d.rewrite(ctx, session, p)
	}
	if err != nil {
		q.Logger.WarnContext(ctx, "the fixed plan is followed, as the model failed", "error", redact.Personal(redact.String(err.Error())))
		p = d.planByRules(b.MayRefund)
	}
	_, err = q.Trace(ctx, q.run.At.Project, session)
	return p, err
}

func (b planInput) ask(ctx context.Context, session *model.Session) (client.Proposal, error) {
	ctx, cancel := context.WithTimeout(ctx, planTimeout)
	defer cancel()
	c, err := model.Ask(ctx, session, model.Prompt{
		Role: model.Planning, Instructions: planInstructions, MaxTokens: 1500,
		Tool: &model.Tool{Name: "next_action", Description: "Do the next thing on the ticket.", Parameters: json.RawMessage(planSchema)},
	}, b, b.check)
	if err != nil {
		return client.Proposal{}, err
	}
	p := client.Proposal{Action: c.Action, Diagnosis: clip(c.Diagnosis, maxMessageBytes/4), MadeBy: session.Info().Chat}
	for _, n := range c.Cites {
		p.Citations = append(p.Citations, b.Passages[n-1].Source)
	}
	switch c.Action {
	case client.ToolSearch:
		p.Query = c.Query
	case client.ToolReply:
		p.Draft = c.Reply
	case client.ToolRefund:
		c.Reason, c.InAdditionTo = b.Ticket.Subject, ""
		p.Refund = &c.RefundArgs
	}
	return p, nil
}

// check accepts a choice that may be put before a person.
func (b planInput) check(c *choice) error {
	c.Query, c.Reply = clip(c.Query, maxMessageBytes/2), b.withoutPersonal(redact.String(strings.TrimSpace(c.Reply)))
	c.Cites = slices.Compact(slices.Sorted(slices.Values(c.Cites)))
	if strings.TrimSpace(c.Diagnosis) == "" {
		return errors.New("give a diagnosis")
	}
	if slices.ContainsFunc(c.Cites, func(n int) bool { return n < 1 || n > len(b.Passages) }) {
		return fmt.Errorf("cites counts from 1, and there are %d passages", len(b.Passages))
	}
	switch c.Action {
	case client.ToolEscalate:
		return nil
	case client.ToolSearch:
		if c.Query == "" || slices.Contains(b.Queries, c.Query) || len(b.Queries) >= maxSearches {
			return fmt.Errorf("a search needs a new query, and a run makes at most %d", maxSearches)
		}
		return nil
	case client.ToolReply:
		if len(c.Cites) == 0 && b.Refunded == nil {
			return errors.New("cite the passages that the reply rests on, or escalate")
		}
		for _, n := range c.Cites {
			if p := b.Passages[n-1]; b.Refunded == nil && (answer.Tried(b.problem(), p.Topic+"\n"+p.Text) || answer.Unwanted(b.problem(), p.Topic)) {
				return fmt.Errorf("the customer has tried what passage %d says, or does not want it; use another, or escalate", n)
			}
		}
		return b.checkDraft(c.Reply)
	case client.ToolRefund:
		if !b.MayRefund || !strings.Contains(phrase(words(b.problem())), phrase(words(c.OrderID))) {
			return errors.New("a refund needs may_refund, and an order that the customer named")
		}
		return checkRefund(c.RefundArgs)
	}
	return errors.New("the action is search_documents, send_reply, refund_order or escalate")
}
