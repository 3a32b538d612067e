package service

import (
	"context"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/support"
	"github.com/tome/tome/shared/support/demo"
)

// Investigate implements [client.Support].
func (s *Service) Investigate(ctx context.Context, req client.InvestigateRequest) (client.Investigation, error) {
	return write(ctx, s, req.Scope, func(at memory.Place) (client.Investigation, error) {
		r, err := support.New(s.app).Launch(ctx, at, s.caller, req)
		return client.InvestigationOf(r), err
	})
}

// DemoRecovery implements [client.Support]. It is of no project, so it is for a
// caller who may write to all.
func (s *Service) DemoRecovery(ctx context.Context, _ client.DemoRequest) (client.Demo, error) {
	if err := s.caller.May(client.PermitWrite, client.AllProjects); err != nil {
		return client.Demo{}, err
	}
	return demo.Run(ctx)
}
