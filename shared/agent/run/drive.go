package run

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/platform/access"
	"github.com/tome/tome/shared/platform/job"
	"github.com/tome/tome/shared/platform/record"
	"github.com/tome/tome/shared/text/redact"
)

// An Agent does the work of a run that Tome drives.
type Agent struct {
	// Work is called from the top on every resume, so it must take the same steps given the same results.
	// Work that it abandons counts as escalated, since only a person can take it up.
	//
	// It returns a step's error if it cannot go on. The run then waits, if the step
	// does, and otherwise fails. Any error that is neither a step's nor a refusal is
	// taken to be transient, and it is called again.
	Work func(context.Context, Assignment) (client.Outcome, error)
	// SelfMasked are the reads from whose results the agent itself removes personal data, so that the governor need not.
	SelfMasked []string
}

// An Assignment is what an agent works with.
type Assignment struct {
	*client.Worker
	At    memory.Place
	Input json.RawMessage // as it was launched with, less any secret
}

// Launch starts a run that an agent drives, and asks for its job. The request
// needs no worker. A repeat with the same key returns the same run.
func (r *Runner) Launch(
	ctx context.Context, at memory.Place, caller access.Caller, agent string, req client.StartRunRequest, input json.RawMessage,
) (client.Run, error) {
	if r.Agents[agent].Work == nil {
		return client.Run{}, memory.Invalid("no agent is named %.40q", agent)
	}
	if input != nil {
		if _, err := parse("input", input, maxContextBytes); err != nil {
			return client.Run{}, err
		}
	}
	runs := r.For(at, caller)
	req.Worker = ""
	s, err := runs.start(ctx, req, agent, input)
	if err != nil {
		return client.Run{}, err
	}
	if err := runs.updateListing(ctx, s); err != nil {
		return client.Run{}, err
	}
	return runs.schedule(ctx, s)
}

// schedule asks for the job of a driven run that can go on, and returns the run.
func (r *Runs) schedule(ctx context.Context, s *state) (client.Run, error) {
	if s.Agent != "" && s.taskID == "" && !s.waits() {
		projectName, err := job.Pack(r.at.Project.Name)
		if err == nil {
			err = r.Jobs.Ask(ctx, job.Request{Project: r.at.Project.ID, Kind: job.Drive, Subject: s.id, Input: projectName})
		}
		if err != nil {
			return client.Run{}, err
		}
	}
	return r.withReceipt(ctx, s.view())
}

// Handlers returns the job that drives a run until it ends or waits.
func (r *Runner) Handlers() job.Handlers { return job.Handlers{job.Drive: r.drive} }

func (r *Runner) drive(ctx context.Context, j *job.Job) (err error) {
	name, err := job.Unpack[string](j.Input)
	if err != nil {
		return job.Permanent(err)
	}
	p, ok, err := r.Projects.WithID(ctx, name, j.Project)
	if !ok {
		return err
	}
	runs := &Runs{Runner: r, at: memory.Place{Project: p}, driving: true}
	s, err := runs.load(ctx, j.Subject)
	if client.CodeOf(err) == client.CodeNotFound {
		return nil // its person has been erased
	} else if err != nil {
		return err
	}
	agent := r.Agents[s.Agent]
	if agent.Work == nil {
		return job.Permanent(fmt.Errorf("this version of Tome has no agent named %q", s.Agent))
	}
	worker := "tome-" + record.NewID()
	defer func() { err = errors.Join(err, runs.releaseLease(ctx, s, worker, err)) }() // also after a panic
	if err := runs.work(ctx, s, worker, agent); client.CodeOf(err) != client.CodeConflict {
		return err
	}
	return nil // another worker has the run
}

func (r *Runs) work(ctx context.Context, s *state, worker string, agent Agent) error {
	w, err := client.Resume(ctx, r, client.ResumeRunRequest{RunID: s.id, Worker: worker})
	if err != nil || w.Run().Status != client.RunRunning {
		return err
	}
	outcome, err := agent.Work(ctx, Assignment{Worker: w, At: s.place(r.at.Project), Input: s.Input})
	if err == nil {
		_, err = w.Complete(ctx, outcome)
	}
	if errors.Is(err, client.ErrWaiting) || errors.Is(err, client.ErrUnknown) {
		return nil
	}
	if _, ofStep := errors.AsType[*client.StepError](err); ofStep || Refused(err) {
		_, err = w.Complete(ctx, client.Outcome{Status: client.Failed, Summary: fmt.Sprintf("%.1000s", redact.String(err.Error()))})
	}
	return err
}

// releaseLease ends the lease of a worker that stopped early, so that the job's next try need not wait.
func (r *Runs) releaseLease(ctx context.Context, s *state, worker string, cause error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), client.LeaseTime/6)
	defer cancel()
	if err := r.catchUp(ctx, s); err != nil {
		return err
	}
	return r.change(ctx, s, func(time.Time) (*entry, error) {
		if s.worker != worker || s.status() != client.RunRunning {
			return nil, nil
		}
		e := &entry{Kind: interrupted}
		if cause != nil {
			e.Cause = fmt.Sprintf("%.500s", redact.Personal(redact.String(cause.Error())))
		}
		return e, nil
	})
}

// Refused reports whether err says that a request is wrong, so that repeating it
// cannot help.
func Refused(err error) bool {
	code := client.CodeOf(err)
	return err != nil && code != client.CodeRateLimited && code.Status() < 500
}
