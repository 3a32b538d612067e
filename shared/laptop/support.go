package laptop

import (
	"context"

	"github.com/tome/tome/shared/client"
)

// Investigate drives the run until it ends or waits.
func (o owned) Investigate(ctx context.Context, req client.InvestigateRequest) (client.Investigation, error) {
	started, err := o.Tome.Investigate(ctx, req)
	if err != nil {
		return started, err
	}
	r, err := o.advanced(ctx, req.Scope, started.Run)
	return client.InvestigationOf(r), err
}

// DecideStep goes on with a run that Tome drives.
func (o owned) DecideStep(ctx context.Context, req client.DecideStepRequest) (client.Run, error) {
	r, err := o.Tome.DecideStep(ctx, req)
	if err != nil || r.Agent == "" {
		return r, err
	}
	return o.advanced(ctx, req.Scope, r)
}
