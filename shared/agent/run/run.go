// Package run keeps an agent's work safe from crashes, and governs its tools.
//
// A run is a log, and its state comes from applying the entries in order.
// Every change is decided on that state and appended under the next number, so of
// two writers one finds the number taken and decides afresh. That alone keeps two
// workers off one run, and lets an approval be used once.
//
// [Runner.For] gives a caller the [client.Runs] of a project. An [Agent] is a
// worker that Tome drives itself, through those same methods.
//
// A run's life is in start.go, lease.go, step.go, approval.go, confirm.go and complete.go.
// state.go has the entries, criteria.go the checks at the end,
// governor.go the tool policy, and recover.go the sweep.
package run

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/tome/tome/shared/ask/pack"
	"github.com/tome/tome/shared/ask/search"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/code"
	"github.com/tome/tome/shared/memory/decision"
	"github.com/tome/tome/shared/memory/log/appendlog"
	"github.com/tome/tome/shared/memory/person"
	"github.com/tome/tome/shared/memory/task"
	"github.com/tome/tome/shared/platform/access"
)

// A Runner keeps an installation's runs. It is safe for concurrent use.
type Runner struct {
	*memory.Core
	Code      *code.Service
	People    *person.Service
	Decisions *decision.Service
	Tasks     *task.Service
	Searcher  *search.Service
	Packs     *pack.Service

	// Agents are those that it can drive, by name.
	Agents map[string]Agent
}

// Driving returns a runner like r that can drive an agent.
func (r Runner) Driving(name string, agent Agent) *Runner {
	r.Agents = map[string]Agent{name: agent}
	return &r
}

// Runs are one project's runs, as one caller may use them. They check whose a run
// is; the caller's scopes, and a request's Scope, are for the front door.
type Runs struct {
	*Runner
	at      memory.Place
	caller  access.Caller
	driving bool // the caller is the job that drives a run
}

var _ client.Runs = (*Runs)(nil)

// For returns the runs at a place.
func (r *Runner) For(at memory.Place, caller access.Caller) *Runs {
	return &Runs{Runner: r, at: at, caller: caller}
}

func (r *Runs) log(id string) appendlog.Log[entry] {
	return appendlog.New[entry](r.DB, r.at.Project.ID, logRows+id)
}

// catchUp applies the entries that s lacks. An erased run is not found.
func (r *Runs) catchUp(ctx context.Context, s *state) error {
	for e, err := range r.log(s.id).After(ctx, s.seq) {
		if err == nil && !s.canApply(e.Value) {
			err = fmt.Errorf("entry %d is malformed", e.Seq)
		}
		if err != nil {
			return cmp.Or(r.refuseErased(ctx, s), fmt.Errorf("read run %s: %w", s.id, err))
		}
		s.apply(e.Value)
	}
	return r.refuseErased(ctx, s)
}

func (r *Runs) load(ctx context.Context, id string) (*state, error) {
	s := &state{id: id}
	if isName(id, "") {
		if err := r.catchUp(ctx, s); err != nil {
			return nil, err
		}
	}
	if s.seq == 0 {
		return nil, client.Errorf(client.CodeNotFound, "no run has the id %.40q; `tome run list` shows them", id)
	}
	return s, nil
}

// append writes the entry that decide returns, if any. decide is called again,
// on the newer state, whenever another writer comes first.
func (r *Runs) append(ctx context.Context, s *state, decide func(now time.Time) (*entry, error)) error {
	for {
		now := r.Now()
		e, err := decide(now)
		if e == nil || err != nil {
			return err
		}
		e.At = now
		written, err := r.log(s.id).Append(ctx, appendlog.Entry[entry]{Seq: s.seq + 1, Value: *e})
		if err != nil {
			return fmt.Errorf("write to run %s: %w", s.id, err)
		}
		if written {
			s.apply(*e)
			return r.undoIfErased(ctx, s)
		}
		if err := r.catchUp(ctx, s); err != nil {
			return err
		}
	}
}

// change is [Runs.append], after which the list of runs is brought up to date.
func (r *Runs) change(ctx context.Context, s *state, decide func(now time.Time) (*entry, error)) error {
	if err := r.append(ctx, s, decide); err != nil {
		return err
	}
	return r.updateListing(ctx, s)
}

func conflict(format string, args ...any) error {
	return client.Errorf(client.CodeConflict, format, args...)
}
