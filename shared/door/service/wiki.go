package service

import (
	"context"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/project"
)

func (s *service) ListFiles(ctx context.Context, req client.ListFilesRequest) (client.FileList, error) {
	return read(ctx, s, req.Scope, func(at memory.Place) (client.FileList, error) {
		return s.app.Code.ListFiles(ctx, at)
	})
}

func (s *service) ListGuides(ctx context.Context, req client.ListGuidesRequest) (client.GuideList, error) {
	return read(ctx, s, req.Scope, func(at memory.Place) (client.GuideList, error) {
		return s.app.Pages.Guides(ctx, at)
	})
}

func (s *service) WritePassage(ctx context.Context, req client.PassageRequest) (client.Passage, error) {
	return s.app.Router.WritePassage(ctx, req, func() (project.Project, error) {
		at, err := s.site.Open(ctx, req.Scope)
		return at.Project, err
	})
}

func (s *service) ListWikiPages(ctx context.Context, req client.ListWikiPagesRequest) (client.WikiPageList, error) {
	return read(ctx, s, req.Scope, func(at memory.Place) (client.WikiPageList, error) {
		return s.app.Pages.List(ctx, at)
	})
}

func (s *service) ShowWikiPage(ctx context.Context, req client.ShowWikiPageRequest) (client.WikiPage, error) {
	return read(ctx, s, req.Scope, func(at memory.Place) (client.WikiPage, error) {
		return s.app.Pages.Show(ctx, at, req.Path)
	})
}
