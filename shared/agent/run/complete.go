package run

import (
	"context"
	"encoding/json"
	"time"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/memory/task"
)

const maxNearest = 10

// CompleteRun implements [client.Runs]. The end is an entry before it is a task,
// so after a crash between the two a repeat, a resume or a sweep logs the task.
func (r *Runs) CompleteRun(ctx context.Context, req client.CompleteRunRequest) (client.Run, error) {
	s, err := r.loadToWork(ctx, req.RunID, req.Worker)
	if err != nil {
		return client.Run{}, err
	}
	// What could not become a task must not end the run.
	clean, err := s.report(end{Status: req.Status, Summary: req.Summary, Files: req.Files, Check: req.Check}).Clean()
	if err != nil {
		return client.Run{}, err
	}
	outcome := end{Status: clean.Status, Summary: clean.Summary, Files: clean.Files, Check: clean.Check}
	if outcome.Nearest, err = cleanNearest(req.Nearest, outcome.Status); err != nil {
		return client.Run{}, err
	}
	reported, err := s.cleanReported(req.Criteria)
	if err != nil {
		return client.Run{}, err
	}
	err = r.append(ctx, s, func(time.Time) (*entry, error) {
		judged := s.judged(outcome, reported)
		if s.end != nil {
			if s.end.Status != judged.Status {
				return nil, s.errEnded()
			}
			return nil, nil
		}
		if st := s.open(); st != nil && outcome.completed() {
			return nil, conflict("run %s cannot pass while step %d is %s", s.id, st.Number, st.State)
		}
		return &entry{Kind: ended, Worker: req.Worker, End: &judged}, s.checkHolder(req.Worker)
	})
	if err != nil {
		return client.Run{}, err
	}
	return r.logTask(ctx, s)
}

// cleanNearest returns an escalation's passages without their secrets.
func cleanNearest(passages []client.NearPassage, status client.TaskStatus) (clean []client.NearPassage, err error) {
	switch {
	case len(passages) == 0:
		return nil, nil
	case status != client.Escalated:
		return nil, memory.Invalid("nearest_passages go with the status escalated")
	case len(passages) > maxNearest:
		return nil, client.Errorf(client.CodeTooLarge, "an escalation has at most %d nearest_passages", maxNearest)
	}
	data, _ := json.Marshal(passages) // strings and numbers always encode
	if err := checkSize("nearest_passages", json.RawMessage(data), maxResultBytes); err != nil {
		return nil, err
	}
	err = json.Unmarshal(stored(data, false), &clean)
	return clean, err
}

func (s *state) report(e end) task.Report {
	trace := s.view()
	return task.Report{Attempt: client.Attempt{Files: e.Files, Summary: e.Summary}, Status: e.Status, Check: e.Check, Run: &trace, Person: s.PersonKey}
}

// logTask logs the task of a run that has ended, unless that has been done.
func (r *Runs) logTask(ctx context.Context, s *state) (client.Run, error) {
	if s.taskID == "" {
		t, err := r.Tasks.Log(ctx, s.place(r.at.Project), s.report(*s.end))
		if err != nil {
			return client.Run{}, err
		}
		err = r.append(ctx, s, func(time.Time) (*entry, error) {
			if s.taskID != "" {
				return nil, nil
			}
			return &entry{Kind: logged, TaskID: t.ID}, nil
		})
		if err != nil {
			return client.Run{}, err
		}
	}
	if err := r.updateListing(ctx, s); err != nil {
		return client.Run{}, err
	}
	if err := r.watches().Delete(ctx, s.id); err != nil {
		return client.Run{}, err
	}
	return r.withReceipt(ctx, s.view())
}

// place is where the run was started, as its owner reads it.
func (s *state) place(p project.Project) memory.Place {
	return memory.Place{Project: p, Head: s.Head, Branch: s.Branch, Reader: memory.Reader{Name: s.Owner}}
}

func (r *Runs) withReceipt(ctx context.Context, v client.Run) (client.Run, error) {
	if v.TaskID == "" {
		return v, nil
	}
	t, err := r.Tasks.Get(ctx, memory.Place{Project: r.at.Project}, v.TaskID)
	if err != nil && client.CodeOf(err) != client.CodeNotFound { // a task expires, and its run does not
		return client.Run{}, err
	}
	v.ReceiptID = t.ReceiptID
	return v, nil
}
