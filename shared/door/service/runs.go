package service

import (
	"context"

	"github.com/tome/tome/shared/agent/run"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
)

// onRuns calls a method of the scope's runs, and withholds what the caller may not see.
func onRuns[Request, Result any](
	ctx context.Context, s *service, locate locator, scope client.Scope,
	req Request, method func(*run.Runs, context.Context, Request) (Result, error),
) (Result, error) {
	return visit(ctx, s, locate, scope, func(at memory.Place) (none Result, _ error) {
		result, err := method(s.app.Runs.For(at, s.caller), ctx, req)
		if err == nil {
			err = run.Withhold(ctx, s.app.Decisions, at, runsIn(&result)...)
		}
		if err != nil {
			return none, err
		}
		return result, nil
	})
}

// runsIn returns the runs of a result that may go to others than their owner.
func runsIn(result any) (runs []*client.Run) {
	switch result := result.(type) {
	case *client.Run:
		runs = append(runs, result)
	case *client.RunList:
		for i := range result.Runs {
			runs = append(runs, &result.Runs[i])
		}
	}
	return runs
}

func (s *service) StartRun(ctx context.Context, req client.StartRunRequest) (client.Lease, error) {
	return onRuns(ctx, s, s.site.Open, req.Scope, req, (*run.Runs).StartRun)
}

func (s *service) ResumeRun(ctx context.Context, req client.ResumeRunRequest) (client.Lease, error) {
	return onRuns(ctx, s, s.projectOnly, req.Scope, req, (*run.Runs).ResumeRun)
}

func (s *service) BeginStep(ctx context.Context, req client.BeginStepRequest) (client.Step, error) {
	return onRuns(ctx, s, s.projectOnly, req.Scope, req, (*run.Runs).BeginStep)
}

func (s *service) FinishStep(ctx context.Context, req client.FinishStepRequest) (client.Step, error) {
	return onRuns(ctx, s, s.projectOnly, req.Scope, req, (*run.Runs).FinishStep)
}

func (s *service) CompleteRun(ctx context.Context, req client.CompleteRunRequest) (client.Run, error) {
	return onRuns(ctx, s, s.projectOnly, req.Scope, req, (*run.Runs).CompleteRun)
}

func (s *service) DecideStep(ctx context.Context, req client.DecideStepRequest) (client.Run, error) {
	return onRuns(ctx, s, s.projectOnly, req.Scope, req, (*run.Runs).DecideStep)
}

func (s *service) ConfirmStep(ctx context.Context, req client.ConfirmStepRequest) (client.Run, error) {
	return onRuns(ctx, s, s.projectOnly, req.Scope, req, (*run.Runs).ConfirmStep)
}

func (s *service) ShowRun(ctx context.Context, req client.RunRequest) (client.Run, error) {
	return onRuns(ctx, s, s.projectOnly, req.Scope, req, (*run.Runs).ShowRun)
}

func (s *service) ListRuns(ctx context.Context, req client.ListRunsRequest) (client.RunList, error) {
	return onRuns(ctx, s, s.projectOnly, req.Scope, req, (*run.Runs).ListRuns)
}

func (s *service) ShowPolicy(ctx context.Context, req client.PolicyRequest) (client.Policy, error) {
	return onRuns(ctx, s, s.projectOnly, req.Scope, req, (*run.Runs).ShowPolicy)
}

func (s *service) SetPolicy(ctx context.Context, req client.SetPolicyRequest) (client.Policy, error) {
	return onRuns(ctx, s, s.site.Open, req.Scope, req, (*run.Runs).SetPolicy)
}
