package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tome/tome/cmd/tome/internal/agents/hook/queue"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/door/laptop"
)

// deliverLock is held by the one process that is delivering.
const deliverLock = "deliver"

// Flush delivers what is queued for this machine and for the runner's envoy, each
// conversation in order. What cannot be delivered now stays, and so does what is
// meant for another envoy, whose token this process does not have.
func (r *Runner) Flush(ctx context.Context) error {
	return r.Queue.Locked(ctx, deliverLock, func() error { return r.flush(ctx) })
}

func (r *Runner) flush(ctx context.Context) error {
	all, err := r.Queue.List(ctx)
	reachable := map[string]bool{"": true, r.Envoy: true}
	for _, c := range slices.Backward(all) {
		if !c.Waiting() || !reachable[c.Target.Envoy] {
			continue
		}
		failure := r.Connect(ctx, r.route(ctx, c), func(m Memory) error { return r.drain(ctx, m, c.Key) })
		if c.Target.Envoy != "" && (client.CodeOf(failure) == client.CodeUnavailable || errors.Is(failure, context.DeadlineExceeded)) {
			reachable[c.Target.Envoy] = false
		}
		err = errors.Join(err, failure)
	}
	return errors.Join(err, r.Queue.Prune(ctx))
}

// route returns where a conversation is delivered. It names the project if the folder
// has gone, as a worktree does, or now holds another project.
func (r *Runner) route(ctx context.Context, c *queue.Conversation) queue.Target {
	to := c.Target
	if now, err := laptop.Here(ctx, to.Dir); err != nil || now.Project != c.Own || cmp.Or(c.Checkout, now.ID) != now.ID {
		to.Project, to.Dir = r.projectOf(to, c.Checkout, c.Own), r.Queue.Dir
	}
	return to
}

// projectOf returns a target's project, given the id of its checkout and the name that that implies.
func (r *Runner) projectOf(to queue.Target, checkout, own string) string {
	return cmp.Or(to.Project, r.Bindings.Of(to.Envoy, checkout).Project, own)
}

// drain sends a conversation's items. An item leaves the queue only once it is taken
// or refused for good, and sending one twice is harmless.
func (r *Runner) drain(ctx context.Context, m Memory, key string) error {
	var last *attempt
	for {
		var c queue.Conversation
		if err := r.Queue.Update(ctx, key, func(latest *queue.Conversation) {
			if last != nil {
				last.settle(latest)
			}
			if latest.Session == "" {
				latest.Renumber()
			}
			c = *latest
		}); err != nil || len(c.Pending) == 0 {
			return err
		}
		observed, err := send(ctx, m, c)
		code := client.CodeOf(err)
		retry := (code == client.CodeSequenceGap || code == client.CodeEventConflict) && c.Sent > 0
		if err != nil && !retry {
			if !final(code) {
				return err
			}
			r.Queue.Report("deliver", fmt.Errorf("dropped what was refused: %w", err))
		}
		last = &attempt{item: c.Pending[0], session: c.Session, observed: observed, taken: err == nil, retry: retry}
	}
}

// An attempt is what came of sending one item.
type attempt struct {
	item     queue.Item
	session  string
	observed client.Observed
	taken    bool
	retry    bool // the session was lost or altered at the other end, and a new one will do
}

// settle records the attempt in its conversation, which hooks may have changed meanwhile.
func (a *attempt) settle(c *queue.Conversation) {
	if a.taken {
		addQuestions(c, a.observed)
		c.Give("", nil, written(a.observed)) // the agent was there
		c.Delivered(client.EventRef{SessionID: a.session, EventID: a.item.ID})
	}
	if !a.retry {
		c.Pending = slices.DeleteFunc(c.Pending, func(it queue.Item) bool { return it.ID == a.item.ID })
	}
	switch {
	case a.item.Event == nil || c.Session != a.session:
	case a.taken:
		c.Sent++
	default:
		c.Renumber()
	}
}

// written returns the ids of the memories that an event made.
func written(o client.Observed) (ids []string) {
	for _, r := range append([]client.FinalResult{o.FinalResult}, o.OtherResults...) {
		if r.Operation == client.Write && r.Memory != nil {
			ids = append(ids, r.Memory.ID)
		}
	}
	return ids
}

// final reports whether a refusal would only be repeated. A token that has
// expired is not final, since the user can log in again.
func final(code client.ErrorCode) bool {
	return slices.Contains([]client.ErrorCode{
		client.CodeInvalid, client.CodeTooLarge, client.CodeForbidden, client.CodeNotFound, client.CodeUnknownProject,
		client.CodeConflict, client.CodeEventConflict, client.CodeSequenceGap,
	}, code)
}

// send sends the first of a conversation's items, and if that is an event returns
// what came of it.
func send(ctx context.Context, m Memory, c queue.Conversation) (client.Observed, error) {
	if c.Target.Envoy != "" {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, envoyTimeout)
		defer cancel()
	}
	it := c.Pending[0]
	if it.Event != nil {
		e := *it.Event
		e.SessionID, e.EventID, e.SequenceNo, e.ObservedAt = c.Session, it.ID, c.Sent+1, it.At.UTC().Format(time.RFC3339Nano)
		return m.Observe(ctx, e)
	}
	report := *it.Task
	report.ObservedAt = it.At
	_, err := m.LogTask(ctx, report)
	if client.CodeOf(err) == client.CodeNotFound && report.CompileID != "" { // the pack has expired
		report.CompileID = ""
		_, err = m.LogTask(ctx, report)
	}
	return client.Observed{}, err
}
