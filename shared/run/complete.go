package run

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/redact"
	"github.com/tome/tome/shared/task"
)

// CompleteRun implements [client.Runs]. The end is an entry before it is a task,
// so after a crash between the two a repeat, a resume or a sweep logs the task.
func (r *Runs) CompleteRun(ctx context.Context, req client.CompleteRunRequest) (client.Run, error) {
	outcome, err := endOf(req)
	if err != nil {
		return client.Run{}, err
	}
	s, err := r.loadToWork(ctx, req.RunID, req.Worker)
	if err != nil {
		return client.Run{}, err
	}
	err = r.append(ctx, s, func(time.Time) (*entry, error) {
		if s.end != nil {
			if s.end.Status != outcome.Status {
				return nil, s.errEnded()
			}
			return nil, nil
		}
		if st := s.open(); st != nil && outcome.Status == client.Passed {
			return nil, conflict("run %s cannot pass while step %d is %s", s.id, st.Number, st.State)
		}
		return &entry{Kind: ended, Worker: req.Worker, End: &outcome}, s.fence(req.Worker)
	})
	if err != nil {
		return client.Run{}, err
	}
	return r.conclude(ctx, s)
}

func endOf(req client.CompleteRunRequest) (end, error) {
	e := end{Status: cmp.Or(req.Status, client.Passed)}
	if !slices.Contains([]client.TaskStatus{client.Passed, client.Failed, client.Abandoned}, e.Status) {
		return e, invalid("a run ends as passed, failed or abandoned")
	}
	if err := cmp.Or(checkSize("summary", req.Summary, maxTextBytes), checkSize("the outcome", req, maxContextBytes)); err != nil {
		return e, err
	}
	e.Summary, e.Files = redact.String(req.Summary), redactAll(req.Files)
	if req.Check != nil {
		check := *req.Check
		check.Command, check.OutputTail = redactAll(check.Command), redact.String(check.OutputTail)
		e.Check, e.Status = &check, client.Passed
		if check.ExitStatus != 0 {
			e.Status = client.Failed
		}
	}
	return e, nil
}

// conclude logs the task of a run that has ended, unless that has been done. If
// the task is refused, the run is open again, to be ended another way.
func (r *Runs) conclude(ctx context.Context, s *state) (client.Run, error) {
	if s.taskID == "" {
		outcome, trace := s.end, s.view()
		t, logErr := task.New(r.app).Log(ctx, s.place(r.at.Project), task.Report{
			Attempt: client.Attempt{
				Name: s.Name, Key: s.TaskKey, Goal: s.Contract.Goal, Commit: s.Commit,
				Files: outcome.Files, Summary: outcome.Summary, CompileID: s.CompileID,
			},
			Status: outcome.Status, Check: outcome.Check, Run: &trace,
		})
		if logErr != nil && !refused(logErr) {
			return client.Run{}, logErr
		}
		err := r.append(ctx, s, func(time.Time) (*entry, error) {
			switch {
			case s.taskID != "" || s.end != outcome:
				return nil, nil
			case logErr != nil:
				return &entry{Kind: reopened}, nil
			}
			return &entry{Kind: logged, TaskID: t.ID}, nil
		})
		if err := cmp.Or(err, logErr); err != nil {
			return client.Run{}, err
		}
	}
	if err := r.enlist(ctx, s); err != nil {
		return client.Run{}, err
	}
	if s.taskID != "" {
		if err := r.watches().Delete(ctx, s.id); err != nil {
			return client.Run{}, err
		}
	}
	return r.withReceipt(ctx, s.view())
}

// place is where the run was started, as its owner reads it.
func (s *state) place(p memory.Project) memory.Place {
	return memory.Place{Project: p, Head: s.Head, Branch: s.Branch, Reader: memory.Reader{Name: s.Owner}}
}

func (r *Runs) withReceipt(ctx context.Context, v client.Run) (client.Run, error) {
	if v.TaskID == "" {
		return v, nil
	}
	t, err := task.New(r.app).Get(ctx, r.at, v.TaskID)
	if err != nil && client.CodeOf(err) != client.CodeNotFound { // a task expires, and its run does not
		return client.Run{}, err
	}
	v.ReceiptID = t.ReceiptID
	return v, nil
}
