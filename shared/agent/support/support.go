// Package support is the support agent: a [run.Agent] that reads a ticket and
// what is remembered around it, and then proposes a reply or a refund.
//
// Whatever can differ between two tries, a model's answer included, happens
// inside a step, so a resumed run replays it. The model or the rules propose;
// the same code checks both, and the governor holds what would reach a customer.
//
// [Agent.Launch] starts a run, and work.go is its loop: gather.go, passages.go and lessons.go read, plan.go or
// rules.go proposes, letter.go words a quotation, check.go checks, and act.go and refund.go carry it out.
package support

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"strings"

	"github.com/tome/tome/shared/agent/media"
	"github.com/tome/tome/shared/agent/run"
	"github.com/tome/tome/shared/ask/search"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/decision"
	"github.com/tome/tome/shared/memory/document"
	"github.com/tome/tome/shared/memory/person"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/platform/access"
	"github.com/tome/tome/shared/platform/helpdesk"
	"github.com/tome/tome/shared/platform/record"
	"github.com/tome/tome/shared/text/redact"
)

const maxAttachments = 4

// An Agent answers an installation's tickets. It is cheap to make.
type Agent struct {
	*memory.Core
	People    *person.Service
	Decisions *decision.Service
	Documents *document.Service
	Searcher  *search.Service
	Runs      *run.Runner

	// Desk and Refunder open a project's helpdesk and its refund endpoint.
	Desk     func(project.Project) (helpdesk.Desk, error)
	Refunder func(project.Project) (helpdesk.Refunder, error)
	// Executed, if set, is told of each tool that has run, once that is recorded.
	Executed func(tool string)
}

// Runner returns a runner that can drive the agent.
func (a *Agent) Runner() *run.Runner {
	// Passages and drafts keep the company's own contacts.
	return a.Runs.Driving(client.SupportAgent, run.Agent{Work: a.work, SelfMasked: []string{client.ToolSearch, client.ToolPlan}})
}

// An input is what a run is launched with.
type input struct {
	// TicketID and RequesterID are the helpdesk's. Without them, Given is the ticket.
	TicketID    string    `json:"ticket_id,omitempty"`
	RequesterID string    `json:"requester_id,omitempty"`
	Given       *thread   `json:"given,omitempty"`
	UserID      string    `json:"user_id,omitempty"`
	Attached    []reading `json:"attached,omitempty"`
}

// Launch starts a run, or returns the one that is open on a helpdesk's ticket. It reads
// the ticket first, so that a wrong id is refused at once, and the run is its person's
// from the start.
func (a *Agent) Launch(ctx context.Context, at memory.Place, caller access.Caller, req client.InvestigateRequest) (client.Run, error) {
	t, err := a.open(ctx, at.Project, req)
	if err != nil {
		return client.Run{}, err
	}
	in, th := input{UserID: strings.TrimSpace(req.UserID)}, threadOf(t)
	start := client.StartRunRequest{Key: req.Key, Contract: client.Contract{
		Goal:            goalPrefix + redact.Personal(th.Subject),
		AllowedTools:    []string{toolTicket, toolAttachments, toolProfile, toolEarlier, toolLessons, client.ToolSearch, client.ToolPlan},
		SuccessCriteria: []string{restsOnDocuments, repeatsNothing},
		MaxSteps:        maxSteps,
	}}
	if strings.TrimSpace(req.Ticket) == "" {
		in.Given = &th
	} else {
		in.TicketID, in.RequesterID, start.Name = t.ID, t.Requester.ID, "support-"+t.ID
		start.Contract.AllowedTools = append(start.Contract.AllowedTools, client.ToolReply, client.ToolRefund)
	}
	if in.Attached, err = a.readAttached(ctx, at.Project, req.Attachments); err != nil {
		return client.Run{}, err
	}
	if in.UserID == "" && t.Requester.Email != "" {
		person, err := a.People.Match(ctx, at, t.Requester.Email, t.Requester.Name)
		if err != nil {
			return client.Run{}, err
		}
		in.UserID = person.UserID
	}
	lessons, err := a.lessons(ctx, at, th)
	if err != nil {
		return client.Run{}, err
	}
	for _, l := range lessons {
		start.Context = append(start.Context, client.ContextItem{ID: l.ID, Text: l.Text})
	}
	start.UserID = in.UserID
	data, err := json.Marshal(in)
	if err != nil {
		return client.Run{}, err
	}
	if in.Given != nil {
		start.Key = cmp.Or(start.Key, rand.Text())
		start.Name = "support-draft-" + record.IDOf(start.Key)[:8] // tasks of one name count as attempts at one thing
		return a.Runner().Launch(ctx, at, caller, client.SupportAgent, start, data)
	}
	return a.Runner().Join(ctx, at, caller, client.SupportAgent, start, data, func(open client.Run) error {
		if len(in.Attached) > 0 || strings.TrimSpace(req.UserID) != "" && in.UserID != open.UserID {
			return client.Errorf(client.CodeConflict,
				"run %s is open on ticket %s, and takes no further file or person; end it first with `tome run deny %[1]s`", open.ID, t.ID)
		}
		return nil
	})
}

// open returns the ticket that a request names or holds.
func (a *Agent) open(ctx context.Context, p project.Project, req client.InvestigateRequest) (helpdesk.Ticket, error) {
	ref, text, goal := strings.TrimSpace(req.Ticket), strings.TrimSpace(req.TicketText), strings.TrimSpace(req.Goal)
	if given := cmp.Or(ref, text, goal); given == "" || given != ref+text+goal {
		return helpdesk.Ticket{}, memory.Invalid("give one of ticket, ticket_text and goal")
	} else if ref == "" {
		return parseTicket(ctx, given)
	}
	var t helpdesk.Ticket
	desk, err := a.Desk(p)
	if err == nil {
		t, err = desk.Ticket(ctx, ref)
	}
	switch {
	case err == nil:
		return t, nil
	case errors.Is(err, helpdesk.ErrNotConfigured):
		return t, memory.Invalid("%s has no helpdesk to read ticket %.80q from; set one, or give the ticket as a file", p.Name, redact.String(ref))
	case errors.Is(err, helpdesk.ErrNotFound):
		return t, client.Errorf(client.CodeNotFound, "the helpdesk has no ticket %.80q", redact.String(ref))
	case errors.Is(err, helpdesk.ErrRefused):
		return t, memory.Invalid("read the ticket: %s", redact.String(err.Error()))
	}
	return t, client.Errorf(client.CodeUnavailable, "read the ticket: %s", redact.String(err.Error()))
}

func (a *Agent) readAttached(ctx context.Context, p project.Project, files []client.Attached) (read []reading, err error) {
	if len(files) > maxAttachments {
		return nil, client.Errorf(client.CodeTooLarge, "attach at most %d files", maxAttachments)
	}
	for _, f := range files {
		text, err := media.Read(ctx, a.Core, p, f.Name, f.Content)
		if err != nil {
			return nil, err
		}
		read = append(read, reading{Name: clip(f.Name, maxSubjectBytes), Text: redact.Personal(clip(text, maxMessageBytes))})
	}
	return read, nil
}
