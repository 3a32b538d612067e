package people

import (
	"cmp"
	"context"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/job"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/observe"
	"github.com/tome/tome/shared/run"
	"github.com/tome/tome/shared/store"
	"github.com/tome/tome/shared/task"
)

// An errand is the input of an erasure, whose subject is the person's key.
type errand struct {
	Project string `json:"project"` // its name
	By      string `json:"by"`
}

// Erase has readers lose a person at once, and then removes their text from
// storage. It is recorded as a job first, so a sweep finishes it wherever it is
// cut short.
func (d *Directory) Erase(ctx context.Context, at memory.Place, userID string) (client.Erasure, error) {
	p, err := d.app.Memory.Person(ctx, at, strings.TrimSpace(userID))
	if err != nil {
		return client.Erasure{}, err
	}
	req := job.Request{Project: at.Project.ID, Kind: job.ErasePerson, Subject: string(p.Key)}
	if req.Input, err = job.Pack(errand{Project: at.Project.Name, By: at.Reader.Name}); err != nil {
		return client.Erasure{}, err
	}
	if err := d.app.Jobs.Ask(ctx, req); err != nil {
		return client.Erasure{}, err
	}
	turns, err := d.app.Memory.HidePerson(ctx, at.Project, p.Key)
	return client.Erasure{UserID: p.UserID, Turns: turns}, cmp.Or(err, d.app.Jobs.Work(ctx, req.ID(), d.Handlers()))
}

// Handlers returns the handler of [job.ErasePerson].
func (d *Directory) Handlers() job.Handlers { return job.Handlers{job.ErasePerson: d.work} }

func (d *Directory) work(ctx context.Context, j *job.Job) error {
	in, err := job.Unpack[errand](j.Input)
	if err != nil {
		return job.Permanent(err)
	}
	mem, key := d.app.Memory, memory.PersonKey(j.Subject)
	p, ok, err := mem.ProjectWithID(ctx, in.Project, j.Project)
	if !ok {
		return err
	}
	if _, err := mem.HidePerson(ctx, p, key); err != nil {
		return err
	}
	if err := d.eraseWork(ctx, memory.Place{Project: p, Reader: memory.Reader{Name: in.By, Admin: true}}, key); err != nil {
		return err
	}
	if err := mem.ScrubPerson(ctx, p, key); err != nil {
		return err
	}
	if files, ok := d.app.Store.(store.Scrubber); ok {
		return files.Scrub(ctx)
	}
	return nil
}

// eraseWork erases the runs that served a person, and the lessons that were drawn
// from them, which may quote them.
func (d *Directory) eraseWork(ctx context.Context, at memory.Place, key memory.PersonKey) error {
	tasks, err := run.New(d.app).Erase(ctx, at.Project, key)
	if err != nil || len(tasks) == 0 {
		return err
	}
	if err := task.New(d.app).Abandon(ctx, at.Project, tasks); err != nil {
		return err
	}
	lessons, err := d.app.Memory.LessonsOf(ctx, at.Project, tasks)
	if err != nil {
		return err
	}
	observer := observe.Observer{Memory: d.app.Memory, Jobs: d.app.Jobs}
	for _, id := range lessons {
		req := client.ChangeMemoryRequest{ID: id, Action: client.Forget, Reason: "the person whom it was learned from has been erased"}
		if _, err := observer.Forget(ctx, at, req); err != nil {
			return err
		}
		// A worker may hold that job, and the store is scrubbed only after it.
		if _, err := d.app.Memory.Erase(ctx, at.Project, id); err != nil {
			return err
		}
	}
	return nil
}
