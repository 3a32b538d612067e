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

// ConfirmStep implements [client.Runs].
func (r *Runs) ConfirmStep(ctx context.Context, req client.ConfirmStepRequest) (client.Run, error) {
	if req.ArgsDigest == "" {
		return client.Run{}, memory.Invalid("a confirmation needs the args_digest of the step; `tome run show` prints it")
	}
	if len(req.Result) > 0 {
		if _, err := parse("result", req.Result, maxResultBytes); err != nil {
			return client.Run{}, err
		}
	}
	s, err := r.loadToDecide(ctx, req.RunID, req.Reason)
	if err != nil {
		return client.Run{}, err
	}
	err = r.change(ctx, s, func(time.Time) (*entry, error) {
		i := slices.IndexFunc(s.steps, func(st *step) bool { return st.ArgsDigest == req.ArgsDigest })
		if i < 0 {
			return nil, conflict("no step of run %s has that args_digest; `tome run show %[1]s` prints it", s.id)
		}
		st := s.steps[i]
		res := resultOf(client.FinishStepRequest{Result: req.Result}, st.effect == client.EffectRead)
		switch c := st.Confirmation; {
		case c != nil && c.By == r.caller.Name && bytes.Equal(st.Result, res.Value):
			return nil, nil
		case s.end != nil:
			return nil, s.errEnded()
		case st.State != client.StepUnknown:
			return nil, conflict("step %d of run %s is %s; only one of unknown outcome can be confirmed", st.Number, s.id, st.State)
		case !st.waits():
			return nil, conflict("step %d of run %s is idempotent, and is repeated without a person", st.Number, s.id)
		case req.Attempts != nil && *req.Attempts != st.Attempts:
			return nil, conflict("step %d of run %s has been tried again since it was seen; `tome run show %[2]s` prints it", st.Number, s.id)
		case s.Agent != "" && ruleFor(defaults(), st.Tool).Effect == client.EffectRead:
			return nil, conflict("step %d of run %s only reads, and the agent needs what it finds; approve it instead", st.Number, s.id)
		}
		return &entry{Kind: confirmed, Result: &res, Confirmation: &client.Confirmation{By: r.caller.Name, Reason: redact.String(req.Reason)}}, nil
	})
	if err != nil {
		return client.Run{}, err
	}
	return r.schedule(ctx, s)
}
