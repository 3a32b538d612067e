package laptop

import (
	"context"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/door/workflow"
)

// Investigate drives the run until it ends or waits.
func (o ownerTome) Investigate(ctx context.Context, req client.InvestigateRequest) (client.Investigation, error) {
	started, err := o.Tome.Investigate(ctx, req)
	if err != nil {
		return started, err
	}
	r, err := o.advanceRun(ctx, req.Scope, started.Run)
	return client.InvestigationOf(r), err
}

// DecideStep goes on with a run that Tome drives.
func (o ownerTome) DecideStep(ctx context.Context, req client.DecideStepRequest) (client.Run, error) {
	r, err := o.Tome.DecideStep(ctx, req)
	if err != nil || r.Agent == "" {
		return r, err
	}
	return o.advanceRun(ctx, req.Scope, r)
}

// ConfirmStep goes on with a run that Tome drives.
func (o ownerTome) ConfirmStep(ctx context.Context, req client.ConfirmStepRequest) (client.Run, error) {
	r, err := o.Tome.ConfirmStep(ctx, req)
	if err != nil || r.Agent == "" {
		return r, err
	}
	return o.advanceRun(ctx, req.Scope, r)
}

// CompleteRun closes the run's task before it returns.
func (o ownerTome) CompleteRun(ctx context.Context, req client.CompleteRunRequest) (_ client.Run, err error) {
	if len(req.Files) == 0 {
		if req.Files, err = o.laptop.site.Changed(ctx, req.Scope); err != nil {
			return client.Run{}, err
		}
	}
	r, err := o.Tome.CompleteRun(ctx, req)
	if err != nil {
		return r, err
	}
	return o.advanceRun(ctx, req.Scope, r)
}

// ResumeRun takes a run that Tome drives as far as it can go.
func (o ownerTome) ResumeRun(ctx context.Context, req client.ResumeRunRequest) (client.Lease, error) {
	lease, err := o.Tome.ResumeRun(ctx, req)
	if err == nil {
		lease.Run, err = o.advanceRun(ctx, req.Scope, lease.Run)
	}
	return lease, err
}

// advanceRun works the jobs that an envoy would, and returns the run as it then stands.
func (o ownerTome) advanceRun(ctx context.Context, scope client.Scope, r client.Run) (client.Run, error) {
	l := o.laptop
	p, err := l.site.Project(ctx, scope)
	if err != nil {
		return r, err
	}
	l.closeTasks(ctx, p, r.TaskID, workflow.Support(l.App).Runner().Handlers())
	return o.ShowRun(ctx, client.RunRequest{Scope: scope, RunID: r.ID})
}
