// Package erase forgets a memory or erases a person, wherever their words have been copied.
//
// Both take the same steps, as a job that a sweep finishes if it is cut short:
//
//  1. One entry of the log hides the memory or the person from readers.
//  2. Their words are gathered from the log's earlier entries.
//  3. Each kind of record that can hold a copy is searched: jobs, tasks, turns, lessons,
//     events, runs, packs and this machine's queue. A new kind belongs in [Service.erase].
//     A tombstone keeps the words out of what other machines have yet to deliver.
//  4. The earlier entries and the checkpoints are rewritten. Only now are the words lost.
//  5. The drivers drop the bytes that no row or blob leads to.
package erase

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/tome/tome/shared/agent/run"
	"github.com/tome/tome/shared/ask/pack"
	"github.com/tome/tome/shared/ask/wiki/pages"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/code"
	"github.com/tome/tome/shared/memory/decision"
	"github.com/tome/tome/shared/memory/decision/observe"
	"github.com/tome/tome/shared/memory/document"
	"github.com/tome/tome/shared/memory/log"
	"github.com/tome/tome/shared/memory/person"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/memory/task"
	"github.com/tome/tome/shared/platform/job"
	"github.com/tome/tome/shared/text/redact"
)

// A Service erases. It is safe for concurrent use.
type Service struct {
	*memory.Core
	Logs      *log.Service
	Code      *code.Service
	People    *person.Service
	Decisions *decision.Service
	Observer  *observe.Observer
	Tasks     *task.Service
	Documents *document.Service
	Pages     *pages.Service
	Packs     *pack.Service
	Runs      *run.Runner

	// RewriteQueue, if set, rewrites the words that wait on this machine to be delivered to
	// a project, each by what from returns for the time at which they were said.
	RewriteQueue func(ctx context.Context, project string, from func(said time.Time) func(string) string) error
}

// memoryInput is the input of a job whose subject is a memory's id.
type memoryInput struct {
	Project string        `json:"project"` // its name
	By      memory.Reader `json:"by"`
	Reason  string        `json:"reason,omitempty"`
}

// personInput is the input of a job whose subject is a person's key.
type personInput struct {
	Project string `json:"project"`
	By      string `json:"by"`
}

// Memory forgets a memory, and returns what is left of it once its copies are gone.
func (s *Service) Memory(ctx context.Context, at memory.Place, req client.ChangeMemoryRequest) (client.Memory, error) {
	m, err := s.Decisions.Show(ctx, at, req.ID)
	if err != nil {
		return m, err
	}
	if req.Over != "" || len(req.Reason) > client.MaxMemoryBytes || m.Author != at.Reader.Name && !at.Reader.Admin {
		return s.Decisions.Change(ctx, at, req) // which says why not
	}
	asked, err := s.enqueue(ctx, at.Project, job.Erase, m.ID, memoryInput{Project: at.Project.Name, By: at.Reader, Reason: redact.String(req.Reason)})
	if err != nil {
		return client.Memory{}, err
	}
	m, err = s.Decisions.Change(ctx, at, req)
	if err = cmp.Or(err, s.finish(ctx, asked)); err == nil {
		m.Pages, err = s.Pages.Quoting(ctx, at, m.ID)
	}
	return m, err
}

// Person erases a person, and returns once their words are gone.
func (s *Service) Person(ctx context.Context, at memory.Place, userID string) (client.Erasure, error) {
	p, err := s.People.Find(ctx, at, strings.TrimSpace(userID))
	if err != nil {
		return client.Erasure{}, err
	}
	turns, err := s.People.CountTurns(ctx, at.Project, p.Key)
	if err != nil {
		return client.Erasure{}, err
	}
	asked, err := s.enqueue(ctx, at.Project, job.ErasePerson, string(p.Key), personInput{Project: at.Project.Name, By: at.Reader.Name})
	if err != nil {
		return client.Erasure{}, err
	}
	return client.Erasure{UserID: p.UserID, Turns: turns}, s.finish(ctx, asked)
}

func (s *Service) enqueue(ctx context.Context, p project.Project, kind job.Kind, subject string, input any) (req job.Request, err error) {
	req = job.Request{Project: p.ID, Kind: kind, Subject: subject, Own: true}
	if req.Input, err = job.Pack(input); err != nil {
		return req, err
	}
	return req, s.Jobs.Ask(ctx, req)
}

// finish works a job. If another worker holds it, or a dead one, it does the same work
// beside that one, so that the caller is answered only when it is done.
func (s *Service) finish(ctx context.Context, req job.Request) error {
	handle, worked := s.Handlers()[req.Kind], false
	var failure error
	err := s.Jobs.Work(ctx, req.ID(), job.Handlers{req.Kind: func(ctx context.Context, j *job.Job) error {
		worked, failure = true, handle(ctx, j)
		return failure
	}})
	if err != nil || worked {
		return cmp.Or(err, failure)
	}
	return handle(ctx, &job.Job{Request: req})
}

// Handlers returns the handlers of [job.Erase] and [job.ErasePerson].
func (s *Service) Handlers() job.Handlers {
	return job.Handlers{job.Erase: s.eraseMemory, job.ErasePerson: s.erasePerson}
}

func (s *Service) eraseMemory(ctx context.Context, j *job.Job) error {
	in, err := job.Unpack[memoryInput](j.Input)
	if err != nil {
		return job.Permanent(err)
	}
	p, ok, err := s.Projects.WithID(ctx, in.Project, j.Project)
	if !ok {
		return err
	}
	at := memory.Place{Project: p, Reader: in.By}
	_, err = s.Decisions.Change(ctx, at, client.ChangeMemoryRequest{ID: j.Subject, Action: client.Forget, Reason: in.Reason})
	if _, refused := errors.AsType[*client.Error](err); err != nil && !refused {
		return err
	}
	erasure, err := s.planForMemory(ctx, at, j.Subject)
	if err != nil || erasure == nil {
		return err
	}
	if err := s.Observer.FindSources(ctx, p, erasure, j.Subject); err != nil {
		return err
	}
	return s.erase(ctx, p, erasure, in.By.Name)
}

func (s *Service) erasePerson(ctx context.Context, j *job.Job) error {
	in, err := job.Unpack[personInput](j.Input)
	if err != nil {
		return job.Permanent(err)
	}
	key := person.Key(j.Subject)
	p, ok, err := s.Projects.WithID(ctx, in.Project, j.Project)
	if !ok {
		return err
	}
	if err := s.People.Hide(ctx, p, key); err != nil {
		return err
	}
	tasks, err := s.Runs.Erase(ctx, p, key)
	if err != nil {
		return err
	}
	erasure, err := s.planForPerson(ctx, p, key, tasks)
	if err != nil {
		return err
	}
	return s.erase(ctx, p, erasure, in.By)
}

// erase takes an erasure's copies out of all that is stored. The log's items come early,
// since the lessons among them have copies of their own.
func (s *Service) erase(ctx context.Context, p project.Project, erasure *erasure, by string) error {
	for _, step := range []func() error{
		func() error { return s.saveTombstone(ctx, erasure) },
		func() error { return s.Tasks.EmptyJobs(ctx, p) },
		func() error { return s.eraseLogged(ctx, erasure, by) },
		func() error { return s.saveTombstone(ctx, erasure) }, // with its lessons
		func() error { return s.eraseQueued(ctx, p, erasure) },
		func() error { return s.Observer.Erase(ctx, p, erasure) },
		func() error { return s.Runs.EraseCopies(ctx, p, erasure) },
		// A task may have been made from an event or a run that was not yet clean.
		func() error { return s.Tasks.EmptyJobs(ctx, p) },
		func() error { return s.eraseLogged(ctx, erasure, by) },
		func() error { return s.rewriteHistory(ctx, erasure) },
		func() error { return s.Pages.PurgeOld(ctx, memory.Place{Project: p}) },
		func() error { return s.ScrubDrivers(ctx, p) },
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) eraseQueued(ctx context.Context, p project.Project, erasure *erasure) error {
	if s.RewriteQueue == nil {
		return nil
	}
	return s.RewriteQueue(ctx, p.Name, func(said time.Time) func(string) string { return erasure.From(decision.Holder{At: said}) })
}
