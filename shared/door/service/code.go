package service

import (
	"context"

	"github.com/tome/tome/shared/ask/excerpt"
	"github.com/tome/tome/shared/ask/impact"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/code/refs"
)

func (s *service) Refresh(ctx context.Context, req client.RefreshRequest) (client.Refresh, error) {
	if req.Verify {
		if err := s.verify(ctx, req.Scope); err != nil {
			return client.Refresh{}, err
		}
	}
	return repairing(ctx, s, req.Scope, func() (client.Refresh, error) { return s.site.Refresh(ctx, req.Scope, false) })
}

func (s *service) RecallFile(ctx context.Context, req client.RecallFileRequest) (client.File, error) {
	return read(ctx, s, req.Scope, func(at memory.Place) (client.File, error) {
		file, err := s.app.Code.RecallFile(ctx, at, req.Path)
		if err == nil && req.Line > 0 {
			file.Blob, err = s.app.Code.QuotableBlob(ctx, at, file.Path)
			excerpt.AddToFile(ctx, at.Tree, req, &file)
		}
		return file, err
	})
}

func (s *service) RecallProject(ctx context.Context, req client.RecallProjectRequest) (client.Overview, error) {
	return read(ctx, s, req.Scope, func(at memory.Place) (client.Overview, error) {
		return s.overview(ctx, at, req)
	})
}

func (s *service) SaveProject(ctx context.Context, req client.RecallProjectRequest) (client.Overview, error) {
	return read(ctx, s, req.Scope, func(at memory.Place) (client.Overview, error) {
		if err := s.summarize(ctx, at); err != nil {
			return client.Overview{}, err
		}
		return s.overview(ctx, at, req)
	})
}

func (s *service) overview(ctx context.Context, at memory.Place, req client.RecallProjectRequest) (client.Overview, error) {
	if req.NoModel {
		return s.app.Code.RecallKeyless(ctx, at)
	}
	return s.app.Code.RecallProject(ctx, at)
}

func (s *service) Search(ctx context.Context, req client.SearchRequest) (client.SearchResults, error) {
	return read(ctx, s, req.Scope, func(at memory.Place) (client.SearchResults, error) {
		found, err := s.app.Searcher.Search(ctx, at, req)
		excerpt.AddToResults(ctx, at.Tree, req.Query, found.Results)
		return found, err
	})
}

func (s *service) Route(ctx context.Context, req client.RouteRequest) (client.Answer, error) {
	return read(ctx, s, req.Scope, func(at memory.Place) (client.Answer, error) {
		answer, err := s.app.Router.Route(ctx, at, req.Question)
		excerpt.AddToSources(ctx, at.Tree, req.Question, answer.Sources)
		return answer, err
	})
}

func (s *service) ListCommits(ctx context.Context, req client.ListCommitsRequest) (client.CommitList, error) {
	return read(ctx, s, req.Scope, func(at memory.Place) (client.CommitList, error) { return s.app.History.List(ctx, at, req) })
}

func (s *service) FindRefs(ctx context.Context, req client.RefsRequest) (client.Refs, error) {
	return read(ctx, s, req.Scope, func(at memory.Place) (client.Refs, error) {
		found, err := refs.Find(ctx, s.app.Code, at, req)
		excerpt.AddToLines(ctx, at.Tree, found.Lines())
		return found, err
	})
}

func (s *service) FindImpact(ctx context.Context, req client.ImpactRequest) (client.Impact, error) {
	return read(ctx, s, req.Scope, func(at memory.Place) (client.Impact, error) { return impact.Find(ctx, s.app.Decisions, at, req) })
}
