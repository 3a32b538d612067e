package client

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"
)

// The reasons why a step has no result. A [*StepError] matches one of them.
var (
	// ErrWaiting means stop, and go on once a person has decided.
	ErrWaiting = errors.New("waits for approval")
	// ErrUnknown means the same, for a step that may have had its effect.
	ErrUnknown = errors.New("has an unknown outcome")
	// ErrDenied means that a person refused the step. The run may go on.
	ErrDenied = errors.New("was denied")
	// ErrBlocked means that the contract or the policy forbids it. The run may go on.
	ErrBlocked = errors.New("was blocked")
	// ErrFailed means that its function returned an error. The run may go on.
	ErrFailed = errors.New("failed")
)

// A StepError is a step that has no result.
type StepError struct {
	Step Step
}

func (e *StepError) Error() string {
	return fmt.Sprintf("step %d (%s) %v: %s", e.Step.Number, e.Step.Tool, e.Unwrap(), cmp.Or(e.Step.Error, e.Step.Reason))
}

func (e *StepError) Unwrap() error {
	switch e.Step.State {
	case StepWaiting:
		return ErrWaiting
	case StepUnknown:
		return ErrUnknown
	case StepDenied:
		return ErrDenied
	case StepBlocked:
		return ErrBlocked
	default:
		return ErrFailed
	}
}

// A Worker takes the steps of one run in order, for one goroutine. An agent that
// is started again takes the same steps from the first, and those that finished
// return their saved results.
type Worker struct {
	runs  Runs
	scope Scope
	name  string
	run   Run

	settled int // steps
	last    Step
	unsaved *FinishStepRequest // the result of a step that was executed
	cutOff  error              // set while a step has been executed and has no result
}

// Start starts a run, or resumes the one that has the same key. If the request
// names no worker, it makes up a name.
func Start(ctx context.Context, runs Runs, req StartRunRequest) (*Worker, error) {
	req.Worker = workerName(req.Worker)
	lease, err := runs.StartRun(ctx, req)
	if err != nil {
		return nil, err
	}
	return &Worker{runs: runs, scope: req.Scope, name: req.Worker, run: lease.Run}, nil
}

// Resume is [Start] for a run whose id is known.
func Resume(ctx context.Context, runs Runs, req ResumeRunRequest) (*Worker, error) {
	req.Worker = workerName(req.Worker)
	lease, err := runs.ResumeRun(ctx, req)
	if err != nil {
		return nil, err
	}
	return &Worker{runs: runs, scope: req.Scope, name: req.Worker, run: lease.Run}, nil
}

func workerName(given string) string {
	return cmp.Or(given, "worker-"+strings.ToLower(rand.Text()[:12]))
}

// Run returns the run as it was when the worker took it.
func (w *Worker) Run() Run { return w.run }

// Last returns the step of the latest call of [Worker.Step], or the zero value if that got no
// answer. It tells a step that a person confirmed, whose result is null unless they gave one.
func (w *Worker) Last() Step { return w.last }

// StepOptions describe a step.
type StepOptions struct {
	Idempotent bool // doing it twice does no harm
}

// A StepFunc executes a step. It must take its arguments from the step, since an
// approver may have edited them. Its context ends if the run is lost to another worker.
type StepFunc func(context.Context, Step) (result any, err error)

// Step takes the next step, and returns its result as it was saved, redacted.
// It calls do only if the step is to be executed, and renews the lease meanwhile.
//
// After [ErrDenied], [ErrBlocked] or [ErrFailed] the next call is the next step.
// After any other error it is this step again, and do is not called twice. If do
// times out or is cancelled, nobody knows its effect, so nothing is recorded and
// the run must be started again.
func (w *Worker) Step(ctx context.Context, tool string, args any, opts StepOptions, do StepFunc) (json.RawMessage, error) {
	if w.last = (Step{}); w.cutOff != nil {
		return nil, w.cutOff
	}
	if w.unsaved != nil {
		if _, err := w.save(ctx); err != nil {
			return nil, err
		}
	}
	req := BeginStepRequest{Scope: w.scope, RunID: w.run.ID, Worker: w.name, Number: w.settled + 1, Tool: tool, Idempotent: opts.Idempotent}
	if args != nil {
		data, err := json.Marshal(args)
		if err != nil {
			return nil, Errorf(CodeInvalid, "the arguments of %s: %v", tool, err)
		}
		req.Args = data
	}
	step, err := w.runs.BeginStep(ctx, req)
	if err == nil && step.State == StepRunning {
		step, err = w.execute(ctx, step, do)
	}
	if err != nil {
		return nil, err
	}
	if w.last = step; step.State != StepWaiting && step.State != StepUnknown {
		w.settled++
	}
	if step.State != StepDone {
		return nil, &StepError{step}
	}
	if len(step.Result) == 0 {
		return json.RawMessage("null"), nil
	}
	return step.Result, nil
}

func (w *Worker) execute(ctx context.Context, step Step, do StepFunc) (Step, error) {
	w.cutOff = fmt.Errorf("step %d (%s) was cut off", step.Number, step.Tool) // stays if do panics
	held, release := w.keepLease(ctx)
	defer release()
	value, err := do(held, step)
	if err != nil && (held.Err() != nil || errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled)) {
		w.cutOff = fmt.Errorf("%w: %w", w.cutOff, cmp.Or(context.Cause(held), err))
		return step, w.cutOff
	}
	req := FinishStepRequest{Scope: w.scope, RunID: w.run.ID, Worker: w.name, Number: step.Number}
	if err != nil {
		req.Error = cmp.Or(err.Error(), "no reason given")
	} else if req.Result, err = json.Marshal(value); err != nil {
		w.cutOff = Errorf(CodeInvalid, "the result of %s: %v", step.Tool, err)
		return step, w.cutOff
	}
	w.cutOff, w.unsaved = nil, &req
	return w.save(ctx)
}

// save records a result even if ctx has ended, since the effect has happened.
func (w *Worker) save(ctx context.Context) (Step, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), LeaseTime/3)
	defer cancel()
	step, err := w.runs.FinishStep(ctx, *w.unsaved)
	if code := CodeOf(err); code == CodeInternal || code == CodeUnavailable {
		step, err = w.runs.FinishStep(ctx, *w.unsaved)
	}
	if err == nil {
		w.unsaved = nil
	}
	return step, err
}

// keepLease renews the lease until release is called. held ends if the lease is
// refused, or could not be renewed before it lapsed.
func (w *Worker) keepLease(ctx context.Context) (held context.Context, release func()) {
	held, cancel := context.WithCancelCause(ctx)
	lapse := time.AfterFunc(LeaseTime, func() { cancel(Errorf(CodeUnavailable, "the lease on run %s could not be renewed", w.run.ID)) })
	var renewing sync.WaitGroup
	renewing.Go(func() {
		for {
			select {
			case <-held.Done():
				return
			case <-time.After(LeaseTime / 4):
			}
			switch lease, err := w.runs.ResumeRun(held, ResumeRunRequest{Scope: w.scope, RunID: w.run.ID, Worker: w.name, Renew: true}); {
			case CodeOf(err) == CodeConflict:
				cancel(err)
			case err != nil: // the next turn may do better
			case lease.Until.IsZero():
				cancel(Errorf(CodeConflict, "the lease on run %s was lost, and it is now %s", w.run.ID, lease.Status))
			default:
				lapse.Reset(LeaseTime)
			}
		}
	})
	return held, func() {
		cancel(nil)
		renewing.Wait()
		lapse.Stop()
	}
}

// An Outcome is how a run ends. The zero value passes.
type Outcome struct {
	Status  TaskStatus
	Summary string
	Files   []string
	Check   *CheckResult  // settles the status, and makes the task verified
	Nearest []NearPassage // with the status Escalated, the nearest first

	Criteria []CriterionResult // what the agent itself found of the success criteria
}

// Complete ends the run and logs its task. It may be repeated.
func (w *Worker) Complete(ctx context.Context, o Outcome) (Run, error) {
	return w.runs.CompleteRun(ctx, CompleteRunRequest{
		Scope: w.scope, RunID: w.run.ID, Worker: w.name,
		Status: o.Status, Summary: o.Summary, Files: o.Files, Check: o.Check, Nearest: o.Nearest, Criteria: o.Criteria,
	})
}
