package client

import "context"

// StartRun implements [Runs].
func (h *HTTP) StartRun(ctx context.Context, req StartRunRequest) (Lease, error) {
	return post[Lease](ctx, h, "/api/runs", req)
}

// ResumeRun implements [Runs].
func (h *HTTP) ResumeRun(ctx context.Context, req ResumeRunRequest) (Lease, error) {
	return post[Lease](ctx, h, "/api/runs/resume", req)
}

// BeginStep implements [Runs].
func (h *HTTP) BeginStep(ctx context.Context, req BeginStepRequest) (Step, error) {
	return post[Step](ctx, h, "/api/runs/steps/begin", req)
}

// FinishStep implements [Runs].
func (h *HTTP) FinishStep(ctx context.Context, req FinishStepRequest) (Step, error) {
	return post[Step](ctx, h, "/api/runs/steps/finish", req)
}

// CompleteRun implements [Runs].
func (h *HTTP) CompleteRun(ctx context.Context, req CompleteRunRequest) (Run, error) {
	return post[Run](ctx, h, "/api/runs/complete", req)
}

// DecideStep implements [Runs].
func (h *HTTP) DecideStep(ctx context.Context, req DecideStepRequest) (Run, error) {
	return post[Run](ctx, h, "/api/runs/decide", req)
}

// ShowRun implements [Runs].
func (h *HTTP) ShowRun(ctx context.Context, req RunRequest) (Run, error) {
	return get[Run](ctx, h, "/api/runs/show", req)
}

// ListRuns implements [Runs].
func (h *HTTP) ListRuns(ctx context.Context, req ListRunsRequest) (RunList, error) {
	return get[RunList](ctx, h, "/api/runs", req)
}

// ShowPolicy implements [Runs].
func (h *HTTP) ShowPolicy(ctx context.Context, req PolicyRequest) (Policy, error) {
	return get[Policy](ctx, h, "/api/policy", req)
}

// SetPolicy implements [Runs].
func (h *HTTP) SetPolicy(ctx context.Context, req SetPolicyRequest) (Policy, error) {
	return post[Policy](ctx, h, "/api/policy", req)
}
