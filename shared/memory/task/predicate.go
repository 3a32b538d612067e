package task

import (
	"encoding/json"
	"errors"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/receipt"
	"github.com/tome/tome/shared/text/redact"
)

// predicateOf returns what a task's receipt will say, but for its lessons.
func predicateOf(t client.Task, run *client.Run) (p receipt.Predicate, err error) {
	p = receipt.Predicate{
		Task: receipt.Task{
			ID: t.ID, Name: redact.Personal(t.Name), Goal: receipt.Salt(t.Salt, []byte(t.Goal)), Status: string(t.Status),
			Verified: t.Verified, Attester: t.Attester, Files: withoutPersonalData(t.Files), EndedAt: t.SavedAt,
		},
		Commit: t.Commit, Changes: t.Changes, Pack: t.CompileID, Lessons: []receipt.Lesson{},
	}
	if c := t.Check; c != nil {
		p.Check = &receipt.Check{Command: withoutPersonalData(c.Command), ExitStatus: c.ExitStatus, Output: c.OutputDigest}
	}
	if run != nil {
		if run.UserID != "" { // its name may tell of the person, and a receipt is never erased
			p.Task.Name = "run " + run.ID
		}
		p.Run, err = predicateOfRun(t.Salt, *run)
	}
	return p, err
}

func withoutPersonalData(texts []string) []string {
	out := make([]string, len(texts))
	for i, text := range texts {
		out[i] = redact.Personal(text)
	}
	return out
}

// predicateOfRun digests JSON in the compact form in which the API returns it.
func predicateOfRun(salt string, run client.Run) (*receipt.Run, error) {
	var failure error
	digest := func(value any) receipt.Salted {
		data, err := json.Marshal(value)
		failure = errors.Join(failure, err)
		return receipt.Salt(salt, data)
	}
	frozen := &receipt.Run{ID: run.ID, Contract: digest(run.Contract), Context: digest(run.Context), Steps: []receipt.Step{}, Recoveries: []receipt.Recovery{}}
	for _, s := range run.Steps {
		step := receipt.Step{
			Number: s.Number, Tool: redact.Personal(s.Tool), State: string(s.State), Attempts: s.Attempts,
			Input: receipt.Salt(salt, []byte(s.ArgsDigest)), Output: receipt.Salt(salt, []byte(s.Error)),
		}
		if s.Error == "" && len(s.Result) > 0 {
			step.Output = digest(s.Result)
		}
		for _, a := range s.Approvals {
			step.Approvals = append(step.Approvals, receipt.Approval{
				By: a.By, At: a.At, Approved: a.Approved, Input: receipt.Salt(salt, []byte(a.ArgsDigest)), Edited: a.Edited,
			})
		}
		if c := s.Confirmation; c != nil {
			step.Confirmation = &receipt.Confirmation{By: c.By, At: c.At}
		}
		frozen.Steps = append(frozen.Steps, step)
	}
	for _, c := range run.Criteria {
		frozen.Criteria = append(frozen.Criteria, receipt.Criterion{Text: receipt.Salt(salt, []byte(c.Criterion)), State: string(c.State), CheckedBy: c.CheckedBy})
	}
	for _, r := range run.Recoveries {
		frozen.Recoveries = append(frozen.Recoveries, receipt.Recovery{At: r.At, AfterStep: r.AfterStep})
	}
	return frozen, failure
}
