package run

import (
	"bytes"
	"context"
	"slices"
	"time"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/text/redact"
)

// DecideStep implements [client.Runs].
func (r *Runs) DecideStep(ctx context.Context, req client.DecideStepRequest) (client.Run, error) {
	switch {
	case req.Approve && req.ArgsDigest == "":
		return client.Run{}, memory.Invalid("an approval needs the args_digest of the step; `tome run show` prints it")
	case !req.Approve && len(req.Args) > 0:
		return client.Run{}, memory.Invalid("edited arguments go with an approval, not with a denial")
	}
	s, err := r.loadToDecide(ctx, req.RunID, req.Reason)
	if err != nil {
		return client.Run{}, err
	}
	err = r.change(ctx, s, func(time.Time) (*entry, error) {
		st := s.open()
		if s.waits() && (req.ArgsDigest == "" || req.ArgsDigest == st.ArgsDigest) && (req.Attempts == nil || *req.Attempts == st.Attempts) {
			d, err := r.decisionOn(st, st.ArgsDigest, req)
			return &entry{Kind: decided, Decision: d}, err
		}
		switch {
		case slices.ContainsFunc(s.steps, func(st *step) bool { return r.isRepeat(st, req) }):
			return nil, nil
		case s.waits():
			return nil, conflict("run %s waits on step %d, which is not as it was seen; `tome run show %[1]s` prints it", s.id, st.Number)
		default:
			return nil, conflict("run %s is %s, and waits for no decision", s.id, s.status())
		}
	})
	if err != nil {
		return client.Run{}, err
	}
	return r.schedule(ctx, s)
}

// loadToDecide returns a run whose steps the caller may decide on, for the reason given.
func (r *Runs) loadToDecide(ctx context.Context, id, reason string) (*state, error) {
	if err := checkSize("reason", reason, maxReasonBytes); err != nil {
		return nil, err
	}
	s, err := r.load(ctx, id)
	if err == nil && r.ownToken(s) {
		return nil, client.Errorf(client.CodeForbidden, "token %q started run %s, so another must decide on its steps", s.Owner, s.id)
	}
	return s, err
}

// isRepeat reports whether req is the step's latest decision over again.
func (r *Runs) isRepeat(st *step, req client.DecideStepRequest) bool {
	was := st.decision
	if was == nil || req.ArgsDigest != "" && req.ArgsDigest != was.Seen {
		return false
	}
	d, err := r.decisionOn(st, was.Seen, req)
	return err == nil && d.By == was.By && d.Approved == was.Approved && d.ArgsDigest == was.ArgsDigest
}

func (r *Runs) decisionOn(st *step, seen string, req client.DecideStepRequest) (*verdict, error) {
	d := &verdict{Seen: seen, Approval: client.Approval{By: r.caller.Name, Approved: req.Approve, ArgsDigest: seen, Reason: redact.String(req.Reason)}}
	if len(req.Args) == 0 {
		return d, nil
	}
	edit, err := parse("args", req.Args, maxArgsBytes)
	if err != nil {
		return nil, err
	}
	if d.ArgsDigest = edit.digest(st.Key); d.ArgsDigest == seen {
		return d, nil
	}
	// The worker gets an edit from the log, so it must be stored exactly.
	d.Edited, d.Args = true, stored(req.Args, false)
	if bytes.Contains(d.Args, []byte("[REDACTED]")) {
		return nil, memory.Invalid("edited arguments cannot hold a secret or the mark of a redacted one; approve the step as it is, or deny it")
	} else if hasRedaction(d.Args) {
		return nil, memory.Invalid("edited arguments cannot hold %s or %s; put other words in its place", client.Forgotten, client.Withheld)
	}
	return d, nil
}
