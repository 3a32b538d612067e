// Package task keeps what was tried, and how it ended.
//
// [Service.Log] writes a task into its project's log, together with all that its
// receipt will say. A job then closes it: it draws the lessons, has the receipt
// signed, and gives the task the ids of both. Each of those may be repeated.
package task

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/code"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/platform/job"
	"github.com/tome/tome/shared/platform/record"
	"github.com/tome/tome/shared/receipt"
	"github.com/tome/tome/shared/text/redact"
)

// pending is what closing a task needs, as it was when the task ended.
type pending struct {
	Head      memory.HeadName   `json:"head,omitempty"`
	Predicate receipt.Predicate `json:"predicate"` // but for the lessons
	Findings  []finding         `json:"findings,omitempty"`
}

// A jobInput is the input of a job. It holds the whole task, so that the job can
// log one whose sender stopped half way, until an erasure leaves the task to the log.
type jobInput struct {
	Project string `json:"project"` // its name
	Task    Stored `json:"task"`
}

// Log records a task in the name of the place's reader, and asks for the job that
// closes it. A repeat with the same key, or of the same run, returns the first
// task. After a failure, either nothing was stored or the task will be closed.
func (s *Service) Log(ctx context.Context, at memory.Place, r Report) (client.Task, error) {
	r, err := r.Clean()
	if err != nil {
		return client.Task{}, err
	}
	id := r.id(at.Reader.Name)
	t, err := s.Find(ctx, at, id)
	if client.CodeOf(err) == client.CodeNotFound {
		t, err = s.draft(ctx, at, id, r)
	}
	if err != nil {
		return client.Task{}, err
	}
	if t.ReceiptID == "" && r.matches(t) {
		input, err := job.Pack(jobInput{Project: at.Project.Name, Task: t})
		if err != nil {
			return client.Task{}, err
		}
		if err := s.Jobs.Ask(ctx, job.Request{Project: at.Project.ID, Kind: job.Close, Subject: id, Input: input}); err != nil {
			return client.Task{}, err
		}
		if t, err = s.add(ctx, at, t); err != nil {
			return client.Task{}, err
		}
	}
	if !r.matches(t) {
		return client.Task{}, client.Errorf(client.CodeConflict,
			"that idempotency key belongs to task %s, which says something else; give this one another key", t.ID)
	}
	return t.Task, nil
}

// draft returns the task that a report would be.
func (s *Service) draft(ctx context.Context, at memory.Place, id string, r Report) (Stored, error) {
	t := Stored{Task: client.Task{
		ID: id, Name: r.Name, Goal: r.Goal, Summary: r.Summary, Status: r.Status, Verified: r.verified(), Attester: at.Reader.Name,
		Commit: r.Commit, Changes: r.Changes, Branch: at.Branch, Files: r.Files, Check: r.Check, CompileID: r.CompileID, Lessons: []string{},
		Salt: rand.Text(), SavedAt: s.Now(), TTLDays: s.Lifetimes.Task,
	}}
	if t.Person = r.Person; r.Prompt != nil {
		if err := s.takePrompt(ctx, at, &t, *r.Prompt); err != nil {
			return t, err
		}
	}
	if len(t.Files) == 0 {
		t.Files = r.Changed
	}
	if t.Commit == "" {
		head, err := s.Code.HeadAt(ctx, at)
		if err != nil && !errors.Is(err, code.ErrNotIndexed) {
			return t, err
		}
		t.Commit = head.Commit
	}
	later := pending{Head: at.Head}
	if r.Run != nil { // its pack was looked up when it started
		t.RunID, later.Findings = r.Run.ID, findingsOfRun(*r.Run)
	} else if r.CompileID != "" {
		if _, err := s.CitePack(ctx, at, r.CompileID); err != nil {
			return t, err
		}
	}
	var err error
	if later.Predicate, err = predicateOf(t.Task, r.Run); err != nil {
		return t, err
	}
	if r.namedFromPrompt(t.Task) { // a receipt is never erased
		later.Predicate.Task.Name = "task " + t.ID
	}
	t.Digest = r.digest(t.Salt)
	t.Pending, err = json.Marshal(later)
	return t, err
}

// id is the same for a repeat. A key is its author's own.
func (r Report) id(author string) string {
	if r.Run != nil {
		return IDOfRun(r.Run.ID)
	}
	return "t" + record.IDOf("key", author, cmp.Or(r.Key, record.NewID()))[:16]
}

// IDOfRun returns the id that a run's task has, or will have.
func IDOfRun(runID string) string { return "t" + record.IDOf("run", runID)[:16] }

// Get returns the task that has an id, or else the latest of a name.
func (s *Service) Get(ctx context.Context, at memory.Place, nameOrID string) (client.Task, error) {
	if nameOrID = strings.TrimSpace(nameOrID); nameOrID == "" {
		return client.Task{}, memory.Invalid("give a task's name or id")
	}
	t, err := s.Find(ctx, at, redact.String(nameOrID))
	return t.Task, err
}

// Handlers returns the handler of [job.Close].
func (s *Service) Handlers() job.Handlers { return job.Handlers{job.Close: s.work} }

func (s *Service) work(ctx context.Context, j *job.Job) error {
	in, err := job.Unpack[jobInput](j.Input)
	if err != nil {
		return job.Permanent(err)
	}
	p, ok, err := s.Projects.WithID(ctx, in.Project, j.Project)
	if !ok {
		return err
	}
	var t Stored
	if in.Task.ID == "" {
		t, err = s.Find(ctx, memory.Place{Project: p}, j.Subject)
	} else {
		t, err = s.add(ctx, memory.Place{Project: p}, in.Task)
	}
	if client.CodeOf(err) == client.CodeNotFound {
		return nil // its person has been erased
	} else if err == nil {
		err = s.finish(ctx, p, t)
	}
	if err != nil {
		return err
	}
	return s.DropExpired(ctx, p)
}

// Close does for a logged task what its job does, without waiting for the job.
func (s *Service) Close(ctx context.Context, p project.Project, id string) error {
	t, err := s.Find(ctx, memory.Place{Project: p}, id)
	if err != nil {
		return err
	}
	return s.finish(ctx, p, t)
}

func (s *Service) finish(ctx context.Context, p project.Project, t Stored) error {
	if t.ReceiptID != "" {
		return nil
	}
	var frozen pending
	if err := json.Unmarshal(t.Pending, &frozen); err != nil {
		return job.Permanent(err)
	}
	at := memory.Place{Project: p, Head: frozen.Head, Branch: t.Branch, Reader: memory.Reader{Name: t.Attester}}
	lessons, err := s.learn(ctx, at, t, frozen.Findings)
	if err != nil {
		return err
	}
	var ids []string
	for _, m := range lessons {
		ids = append(ids, m.ID)
		frozen.Predicate.Lessons = append(frozen.Predicate.Lessons, receipt.Lesson{ID: m.ID, Text: receipt.Salt(t.Salt, []byte(m.Text))})
	}
	receiptID, err := s.Notary.Issue(ctx, p, frozen.Predicate)
	if err != nil {
		return err
	}
	return s.MarkClosed(ctx, at, t.ID, ids, receiptID)
}
