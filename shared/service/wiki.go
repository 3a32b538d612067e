package service

import (
	"context"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
)

// ListFiles implements [client.Wiki].
func (s *Service) ListFiles(ctx context.Context, req client.ListFilesRequest) (client.FileList, error) {
	return read(ctx, s, req.Scope, func(at memory.Place) (client.FileList, error) {
		return s.app.Memory.ListFiles(ctx, at)
	})
}

// WritePassage implements [client.Wiki].
func (s *Service) WritePassage(ctx context.Context, req client.PassageRequest) (client.Passage, error) {
	if err := s.allow(client.PermitRead, &req.Scope); err != nil {
		return client.Passage{}, err
	}
	return s.app.Memory.WritePassage(ctx, req, func() (memory.Project, error) {
		at, err := s.site.Open(ctx, req.Scope)
		return at.Project, err
	})
}
