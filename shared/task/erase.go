package task

import (
	"context"
	"slices"

	"github.com/tome/tome/shared/job"
	"github.com/tome/tome/shared/memory"
)

// Abandon takes the text of tasks out of the jobs that have yet to close them.
func (k *Keeper) Abandon(ctx context.Context, p memory.Project, ids []string) error {
	jobs, err := k.app.Jobs.List(ctx, p.ID)
	if err != nil {
		return err
	}
	nothing, err := job.Pack(errand{Project: p.Name})
	for _, j := range jobs {
		if err == nil && j.Kind == job.Close && slices.Contains(ids, j.Subject) {
			err = k.app.Jobs.Ask(ctx, job.Request{Project: p.ID, Kind: job.Close, Subject: j.Subject, Input: nothing})
		}
	}
	return err
}
