package hook

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tome/tome/cmd/tome/internal/agents/hook/excerpt"
	"github.com/tome/tome/cmd/tome/internal/agents/hook/queue"
	"github.com/tome/tome/cmd/tome/internal/agents/hook/worktree"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory/task"
)

const (
	maxSummaryBytes = 2 << 10
	maxHeld         = 8
	// packTries is how many times a conversation waits for a pack that does not come.
	packTries = 2
	// packPrompts is how many of a conversation's prompts may get its pack, while nothing bears on any.
	packPrompts = 5
	// minGoalBytes is the length below which a prompt, such as "yes, go ahead",
	// is taken to carry on with the one before.
	minGoalBytes = 16
)

// A followUp is what is left to do once an event is queued.
type followUp struct {
	key       string          // of the conversation
	opening   bool            // what a conversation starts with is due
	goal      client.EventRef // the prompt to compile a pack for, if one is due
	goalText  string          // its text, unless it has been delivered
	questions []string        // the ids of memories to ask the agent about
	delivery  bool            // a delivery should be started
	repeated  bool            // another hook has had this occurrence, as when Tome is set up in two scopes
}

// enqueue applies an event to its conversation on disk.
func (r *Runner) enqueue(ctx context.Context, e event, here place) (followUp, error) {
	due := followUp{key: conversationKey(e.client, e.session, here.Target), delivery: e.kind == started}
	err := r.Queue.Update(ctx, due.key, func(c *queue.Conversation) {
		if due.repeated = c.Repeats(e.stamp); due.repeated {
			return
		}
		here.attach(c, e.session)
		s := recorder{Conversation: c, place: here, now: r.Queue.Now()}
		r.Queue.Report(e.client, s.record(ctx, e)) // what it did record is kept
		c.Active = s.now

		due.delivery = due.delivery || len(c.Pending) > 0 && e.kind != usedTool
		due.opening = e.kind == started
		if dialectOf(e.client).opensLate {
			atPrompt := e.kind == prompted || e.kind == woke
			due.opening, c.Unopened = c.Unopened && atPrompt, e.kind == started || c.Unopened && !atPrompt
		}
		if !e.takesPack {
			return
		}
		due.questions, c.Questions = c.Questions, nil // asked once, even if that fails
		untried := c.Prompt.EventID != "" && len(c.Unmatched) < packPrompts && !slices.Contains(c.Unmatched, c.Prompt.EventID)
		if untried && c.CompileID == "" && c.PackTries < packTries {
			c.PackTries++
			due.goal = c.Prompt
			if i := slices.IndexFunc(c.Pending, func(it queue.Item) bool { return it.ID == c.Prompt.EventID }); i >= 0 {
				due.goalText = c.Pending[i].Event.Text
			}
		}
	})
	return due, err
}

// A recorder applies one event to a conversation.
type recorder struct {
	*queue.Conversation
	place
	now time.Time
}

func (s *recorder) record(ctx context.Context, e event) error {
	switch e.kind {
	case started:
		if e.source != "compact" { // which happens within a turn
			s.Release()
			s.Turn = nil
		}
		if e.source == "compact" || e.source == "clear" { // the agent has lost its pack
			s.CompileID, s.PackTries, s.Unmatched = "", 0, nil
			delete(s.Given, e.agent)
		}
		if e.source == "clear" {
			s.Prompt, s.Failure, s.Questions = client.EventRef{}, nil, nil
		}
	case prompted:
		s.prompt(e)
	case woke:
		if s.Turn == nil {
			s.Turn = &queue.Turn{Before: s.tree}
		}
	case ran:
		return s.test(ctx, e.result)
	case responded:
		if s.Turn != nil {
			s.Turn.Reply = e.text
		} else { // the stop arrived first
			s.say(client.Assistant, e.text)
		}
	case stopped:
		return s.stop(ctx, e)
	}
	return nil
}

func (s *recorder) scope() client.Scope {
	return client.Scope{Branch: s.own.Branch, History: s.history}
}

func (s *recorder) item(actor client.Actor, kind client.EventKind, text string) queue.Item {
	return queue.Item{ID: queue.NewID(), At: s.now, Event: &client.Event{Scope: s.scope(), Actor: actor, Kind: kind, Text: text}}
}

func (s *recorder) say(actor client.Actor, text string) {
	if text != "" {
		s.Pending = append(s.Pending, s.item(actor, client.Message, text))
	}
}

// prompt begins a turn. One that has not stopped, because the user interrupted
// it or added to it, goes on.
func (s *recorder) prompt(e event) {
	open := s.Turn != nil && s.now.Sub(s.Active) <= queue.IdleTimeout
	if open && e.synthetic {
		return
	}
	if s.Turn != nil {
		s.say(client.Assistant, s.Turn.Reply)
		s.Turn.Reply = ""
	}
	s.Release()
	s.say(client.User, e.text)
	if !open {
		s.Turn = &queue.Turn{Before: s.tree}
	}
	if goal := task.GoalOf(e.text); len(goal) >= minGoalBytes || goal != "" && s.Prompt.EventID == "" {
		s.Prompt = client.EventRef{EventID: s.Pending[len(s.Pending)-1].ID}
	}
}

// test queues a run of tests, unless it is a pass that says nothing about an open failure.
func (s *recorder) test(ctx context.Context, r TestRun) (err error) {
	var edited []string
	if !r.Failed && s.Failure != nil {
		edited, err = worktree.Edits(ctx, s.checkout, s.Failure.Tree, s.tree)
		if !r.Settles(s.Failure.Run, edited) {
			return err
		}
	}
	it := s.item(client.Tool, client.TestResult, r.Text(edited))
	if s.Turn != nil {
		s.Turn.Tests, s.Turn.Tested = &r.TestRun, s.tree
	}
	if !r.Failed && s.Turn != nil && (s.Failure != nil || len(s.Held) > 0) && len(s.Held) < maxHeld {
		s.Held = append(s.Held, it)
	} else {
		s.Release()
		s.Pending = append(s.Pending, it)
	}
	if s.Failure = nil; r.Failed {
		s.Failure = &queue.Failure{Run: r.Run, Tree: s.tree}
	}
	return err
}

// stop ends a turn, and logs a task if the turn changed files.
func (s *recorder) stop(ctx context.Context, e event) error {
	t := cmp.Or(s.Turn, &queue.Turn{})
	reply := cmp.Or(e.text, t.Reply)
	s.say(client.Assistant, reply)
	s.Release()
	s.Turn = nil
	s.DropSubagents()

	changed, err := worktree.Edits(ctx, s.checkout, t.Before, s.tree)
	if len(changed) == 0 {
		return err
	}
	untested, lookErr := worktree.Edits(ctx, s.checkout, t.Tested, s.tree)
	status, evidence := client.Unchecked, "No tests were seen to run."
	switch {
	case e.abandoned:
		status, evidence = client.Abandoned, "The turn was cut short."
	case t.Tests != nil && t.Tests.Failed:
		status, evidence = client.Failed, fmt.Sprintf("The last run of tests, `%s`, failed.", t.Tests.Command)
	case t.Tests != nil && (len(untested) > 0 || lookErr != nil):
		evidence = fmt.Sprintf("Files changed after the last run of tests, `%s`, had passed.", t.Tests.Command)
	case t.Tests != nil:
		status, evidence = client.Passed, fmt.Sprintf("The last run of tests, `%s`, passed.", t.Tests.Command)
	}
	id := queue.NewID()
	report, err := task.Report{Status: status, Attempt: client.Attempt{
		Scope: s.scope(), Key: id, Name: "agent-turn", CompileID: s.CompileID,
		Commit: s.tree.Commit, Changes: s.tree.Digest, Files: changed[:min(len(changed), task.MaxFiles)],
		Summary: excerpt.Clip(reply, maxSummaryBytes) + " " + evidence,
	}}.Clean()
	if err == nil {
		done := &client.TaskReport{Attempt: report.Attempt, Status: status, Prompt: new(s.Prompt)}
		s.Pending = append(s.Pending, queue.Item{ID: id, At: s.now, Task: done})
	}
	return err
}
