package run

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory/code"
	"github.com/tome/tome/shared/platform/record"
	"github.com/tome/tome/shared/text/redact"
)

// StartRun implements [client.Runs]. It always begins a new lease, so a process
// that restarts under its old name does not repeat the step that it died in.
func (r *Runs) StartRun(ctx context.Context, req client.StartRunRequest) (client.Lease, error) {
	if err := checkWorker(req.Worker); err != nil {
		return client.Lease{}, err
	}
	s, err := r.start(ctx, req, "", nil)
	if err != nil {
		return client.Lease{}, err
	}
	return r.lease(ctx, s, func(now time.Time) (*entry, error) {
		if s.seq == 1 && s.worker == req.Worker && now.Before(s.until) {
			return nil, nil
		}
		return s.acquire(req.Worker, now)
	})
}

// terms are what must be the same when a key is used again.
type terms struct {
	client.Contract
	UserID string          `json:"user_id,omitempty"`
	Agent  string          `json:"agent,omitempty"`
	Input  json.RawMessage `json:"input,omitempty"`
}

// start creates the run that has the request's key, or checks it against the request.
func (r *Runs) start(ctx context.Context, req client.StartRunRequest, agent string, input json.RawMessage) (*state, error) {
	if err := checkStart(&req); err != nil {
		return nil, err
	}
	s := &state{id: r.idOf(req.Key)}
	req.UserID = strings.TrimSpace(req.UserID)
	exact, err := canonicalOf(terms{req.Contract, req.UserID, agent, input})
	if err != nil {
		return nil, err
	}
	o := origin{
		Name: redact.String(req.Name), Owner: r.caller.Name, LocalOwner: r.caller.Local, Agent: agent,
		Contract: req.Contract, Digest: exact.digest(s.id),
		Head: r.at.Head, Branch: r.at.Branch, CompileID: req.CompileID, UserID: req.UserID,
	}
	o.Contract.Goal, o.Contract.SuccessCriteria = redact.String(o.Contract.Goal), redactAll(o.Contract.SuccessCriteria)
	o.Contract.Checks = redactChecks(o.Contract.Checks)
	if input != nil {
		o.Input = stored(input, false)
	}
	if err := r.catchUp(ctx, s); err != nil {
		return nil, err
	}
	err = r.append(ctx, s, func(time.Time) (*entry, error) {
		if s.seq > 0 {
			return nil, nil
		}
		if err := r.attachContext(ctx, &o, req.Context); err != nil {
			return nil, err
		}
		if err := r.attachPerson(ctx, s.id, &o); err != nil {
			return nil, err
		}
		// The watch comes first, so that no run escapes the sweep.
		return &entry{Kind: started, Worker: req.Worker, Origin: &o}, r.watches().Put(ctx, s.id, watch{ID: s.id}, record.Forever)
	})
	if err != nil {
		return nil, err
	}
	if err := r.mayWork(s); err != nil {
		return nil, err
	}
	if s.Digest != o.Digest {
		return nil, conflict("run %s has that key and another contract: %s", s.id,
			difference(terms{s.Contract, s.UserID, s.Agent, s.Input}, terms{o.Contract, o.UserID, o.Agent, o.Input}))
	}
	return s, r.dropForgotten(ctx, s)
}

// attachContext notes the commit that a run starts from, and screens its context.
func (r *Runs) attachContext(ctx context.Context, o *origin, items []client.ContextItem) error {
	head, err := r.Code.HeadAt(ctx, r.at)
	if err != nil && !errors.Is(err, code.ErrNotIndexed) {
		return err
	}
	o.Commit = head.Commit
	items = slices.Clone(items)
	for i, item := range items {
		items[i].ID, items[i].Text = redact.String(item.ID), redact.String(item.Text)
	}
	o.Context, err = r.Packs.Screen(ctx, r.at, o.Contract.Goal, o.CompileID, items)
	return err
}

func redactAll(texts []string) (clean []string) {
	for _, text := range texts {
		clean = append(clean, redact.String(text))
	}
	return clean
}
