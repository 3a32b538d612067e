package laptop

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize/english"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/enrich"
	"github.com/tome/tome/shared/job"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/observe"
	"github.com/tome/tome/shared/refresh"
	"github.com/tome/tome/shared/sweep"
)

// Refresh also does what no read waits for: it finishes the project's jobs,
// tidies its data, and has the model enrich it.
func (o owned) Refresh(ctx context.Context, req client.RefreshRequest) (client.Refresh, error) {
	report, err := o.Tome.Refresh(ctx, req)
	if err != nil {
		return report, err
	}
	a := o.laptop.App
	p, err := a.Memory.Project(ctx, report.ProjectID)
	if err != nil {
		return report, err
	}
	if err := o.laptop.tidy(ctx, p, req.NoModel); err != nil {
		a.Log.WarnContext(ctx, "the refresh is done, but tidying up after it failed", "error", err)
	}
	if req.NoModel || !a.Memory.HasModel() {
		return report, nil
	}
	enricher := enrich.Enricher{Memory: a.Memory, Budget: a.Settings.ModelBudget, Progress: o.laptop.site.refresher.Progress, Announce: o.laptop.announce}
	enrichment, err := enricher.Run(ctx, p)
	report.Enrichment = &enrichment
	return report, err
}

func (l *Laptop) announce(files int, host string) {
	if l.notify != nil {
		l.notify(fmt.Sprintf("Sending the outlines of up to %s to %s.", english.Plural(files, "file", ""), host))
	}
}

// tidy works the jobs that a stopped server left, and sweeps the project.
func (l *Laptop) tidy(ctx context.Context, p memory.Project, noModel bool) error {
	a := l.App
	pipeline := refresh.Pipeline{Refresher: *l.site.refresher, Jobs: a.Jobs, Repo: a.Repo}
	errands := (&observe.Observer{Memory: a.Memory, Jobs: a.Jobs}).Handlers()
	if noModel {
		delete(errands, job.Judge)
	}
	for _, stage := range []job.Handlers{{job.Extract: pipeline.Extract}, {job.Synthesize: pipeline.Synthesize}, errands} {
		jobs, err := a.Jobs.List(ctx, p.ID)
		for i := 0; err == nil && i < len(jobs); i++ {
			if stage[jobs[i].Kind] != nil {
				err = a.Jobs.Work(ctx, jobs[i].ID(), stage)
			}
		}
		if err != nil {
			return err
		}
	}
	sweeper := sweep.Sweeper{Memory: a.Memory, Jobs: a.Jobs, Repo: a.Repo, Log: a.Log}
	return sweeper.Tidy(ctx, p)
}
