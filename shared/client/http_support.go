package client

import "context"

// Investigate implements [Support].
func (h *HTTP) Investigate(ctx context.Context, req InvestigateRequest) (Investigation, error) {
	return post[Investigation](ctx, h, "/api/tasks/run", req)
}

// DemoRecovery implements [Support].
func (h *HTTP) DemoRecovery(ctx context.Context, req DemoRequest) (Demo, error) {
	return post[Demo](ctx, h, "/api/demo/failure-recovery", req)
}
