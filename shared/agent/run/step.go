package run

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/text/redact"
)

// BeginStep implements [client.Runs].
func (r *Runs) BeginStep(ctx context.Context, req client.BeginStepRequest) (client.Step, error) {
	if !isName(req.Tool, toolMarks) {
		return client.Step{}, memory.Invalid("a tool's name is up to %d letters, digits and %q", maxNameBytes, toolMarks)
	}
	if len(req.Args) == 0 {
		req.Args = json.RawMessage("{}")
	}
	args, err := parse("args", req.Args, maxArgsBytes)
	if err != nil {
		return client.Step{}, err
	}
	s, err := r.loadToWork(ctx, req.RunID, req.Worker)
	if err != nil {
		return client.Step{}, err
	}
	policy, err := r.ShowPolicy(ctx, client.PolicyRequest{})
	if err != nil {
		return client.Step{}, err
	}
	p := plan{Tool: req.Tool, Args: stored(req.Args, false), Digest: args.digest(stepKey(s.id, req.Number)), Idempotent: req.Idempotent}

	// A worker whose lease lapsed takes a new one, which cuts off a running step.
	err = r.append(ctx, s, func(now time.Time) (*entry, error) {
		if s.worker != req.Worker || now.Before(s.until) {
			return nil, nil
		}
		return s.acquire(req.Worker, now)
	})
	if err != nil {
		return client.Step{}, err
	}
	if err := r.change(ctx, s, func(now time.Time) (*entry, error) { return s.begin(req, p, policy, now) }); err != nil {
		return client.Step{}, err
	}
	st := s.steps[req.Number-1]
	answer := st.Step
	if st.State == client.StepRunning && !st.edited {
		answer.Args = req.Args // the stored ones are redacted
	}
	return answer, nil
}

func (s *state) begin(req client.BeginStepRequest, p plan, policy client.Policy, now time.Time) (*entry, error) {
	if s.end == nil {
		if err := s.checkHolder(req.Worker); err != nil {
			return nil, err
		}
	}
	if req.Number < 1 || req.Number > len(s.steps) {
		if err := s.checkNewStep(req.Number); err != nil {
			return nil, err
		}
		ruling := ruleOn(s.Contract, policy, p.Tool, false)
		ruling.Plan = &p
		return &entry{Kind: intended, Worker: req.Worker, Intent: &ruling}, nil
	}
	st := s.steps[req.Number-1]
	switch {
	case st.plan.Tool != p.Tool || st.plan.Digest != p.Digest || st.plan.Idempotent != p.Idempotent:
		was := st.plan
		was.Digest, p.Digest = "", ""
		return nil, conflict("step %d of run %s has changed: %s", st.Number, s.id, difference(was, p))
	case s.end != nil && !st.settled():
		return nil, s.errEnded()
	case s.end != nil, s.waits():
		return nil, nil
	case st.settled() && s.until.Sub(now) > client.LeaseTime/2:
		return nil, nil // a replay writes only to keep its lease
	case st.settled(), st.State == client.StepRunning:
		return &entry{Kind: renewed, Worker: req.Worker}, nil
	}
	// An edit that an erasure has changed is not the one that was approved.
	ruling := ruleOn(s.Contract, policy, p.Tool, st.State == client.StepApproved && (!st.edited || !hasRedaction(st.Args)))
	return &entry{Kind: intended, Worker: req.Worker, Intent: &ruling}, nil
}

// checkNewStep says why the run cannot have a new step of that number.
func (s *state) checkNewStep(number int) error {
	switch st := s.open(); {
	case s.end != nil:
		return s.errEnded()
	case number != len(s.steps)+1:
		return memory.Invalid("the next step of run %s is number %d, not %d", s.id, len(s.steps)+1, number)
	case st != nil:
		return conflict("step %d of run %s is %s, and must be settled before the next", st.Number, s.id, st.State)
	case number > s.Contract.MaxSteps:
		return conflict("run %s has reached its limit of %d steps; complete it", s.id, s.Contract.MaxSteps)
	case s.traceBytes >= maxTraceBytes:
		return client.Errorf(client.CodeTooLarge, "the steps of run %s fill its %d KiB; complete it", s.id, maxTraceBytes>>10)
	}
	return nil
}

func (s *state) errEnded() error { return conflict("run %s has ended as %s", s.id, s.status()) }

// FinishStep implements [client.Runs]. A result that comes late is still taken,
// unless another worker or a person has since acted on the run.
func (r *Runs) FinishStep(ctx context.Context, req client.FinishStepRequest) (client.Step, error) {
	if len(req.Result) > 0 {
		if _, err := parse("result", req.Result, maxResultBytes); err != nil {
			return client.Step{}, err
		}
	}
	if err := checkSize("error", req.Error, maxResultBytes); err != nil {
		return client.Step{}, err
	}
	s, err := r.loadToWork(ctx, req.RunID, req.Worker)
	if err != nil {
		return client.Step{}, err
	}
	if req.Number < 1 || req.Number > len(s.steps) {
		return client.Step{}, memory.Invalid("run %s has not begun a step %d", s.id, req.Number)
	}
	st := s.steps[req.Number-1]
	err = r.change(ctx, s, func(time.Time) (*entry, error) {
		res := resultOf(req, st.effect == client.EffectRead && !slices.Contains(r.Agents[s.Agent].SelfMasked, st.Tool))
		if st.settled() && st.executor == req.Worker {
			if !bytes.Equal(st.Result, res.Value) || st.Error != res.Error {
				return nil, conflict("step %d of run %s already has another result", st.Number, s.id)
			}
			return nil, nil
		}
		if err := s.checkHolder(req.Worker); err != nil {
			return nil, err
		}
		switch {
		case s.end != nil:
			return nil, s.errEnded()
		case st.executor != req.Worker:
			return nil, conflict("step %d of run %s is %s, and not this worker's to finish", st.Number, s.id, st.State)
		}
		return &entry{Kind: finished, Worker: req.Worker, Result: &res}, nil
	})
	if err != nil {
		return client.Step{}, err
	}
	return st.Step, nil
}

func resultOf(req client.FinishStepRequest, personal bool) result {
	res := result{Error: redact.String(req.Error)}
	if personal {
		res.Error = redact.Personal(res.Error)
	}
	if len(req.Result) > 0 {
		res.Value = stored(req.Result, personal)
	}
	return res
}
