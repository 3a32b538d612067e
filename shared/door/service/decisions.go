package service

import (
	"cmp"
	"context"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
)

// judged is [write] for a change that the judge decides. It waits for its turn with the judge.
func judged(ctx context.Context, s *service, scope client.Scope, change func(memory.Place) (client.Observed, error)) (client.Observed, error) {
	return write(ctx, s, scope, func(at memory.Place) (client.Observed, error) {
		done, err := s.app.Decisions.AwaitJudge(ctx, at.Project)
		if err != nil {
			return client.Observed{}, err
		}
		defer done()
		return change(at)
	})
}

func (s *service) Observe(ctx context.Context, e client.Event) (client.Observed, error) {
	return judged(ctx, s, e.Scope, func(at memory.Place) (client.Observed, error) {
		return s.app.Eraser.LateEvent(ctx, at, e, func(e client.Event) (client.Observed, error) { return s.app.Observer.Observe(ctx, at, e) })
	})
}

func (s *service) Remember(ctx context.Context, req client.RememberRequest) (client.Observed, error) {
	return judged(ctx, s, req.Scope, func(at memory.Place) (client.Observed, error) { return s.app.Observer.Remember(ctx, at, req) })
}

func (s *service) ListMemories(ctx context.Context, req client.ListMemoriesRequest) (client.Memories, error) {
	return read(ctx, s, req.Scope, func(at memory.Place) (client.Memories, error) { return s.app.Decisions.List(ctx, at, req) })
}

func (s *service) ShowMemory(ctx context.Context, req client.MemoryRequest) (client.Memory, error) {
	return read(ctx, s, req.Scope, func(at memory.Place) (client.Memory, error) { return s.app.Decisions.Show(ctx, at, req.ID) })
}

func (s *service) MemoryHistory(ctx context.Context, req client.MemoryRequest) (client.Memories, error) {
	return read(ctx, s, req.Scope, func(at memory.Place) (client.Memories, error) { return s.app.Decisions.History(ctx, at, req.ID) })
}

func (s *service) ChangeMemory(ctx context.Context, req client.ChangeMemoryRequest) (client.Memory, error) {
	return write(ctx, s, req.Scope, func(at memory.Place) (client.Memory, error) {
		if req.Action == client.Forget {
			return s.app.Eraser.Memory(ctx, at, req)
		}
		return s.app.Decisions.Change(ctx, at, req)
	})
}

func (s *service) Rejudge(ctx context.Context, req client.RejudgeRequest) (client.Rejudged, error) {
	return write(ctx, s, req.Scope, func(at memory.Place) (client.Rejudged, error) { return s.app.Observer.Rejudge(ctx, at, req) })
}

func (s *service) Promote(ctx context.Context, req client.PromoteRequest) (client.Memories, error) {
	return write(ctx, s, req.Scope, func(at memory.Place) (client.Memories, error) {
		promoted, err := s.app.Decisions.Promote(ctx, at, cmp.Or(req.Target, at.Branch), "promoted by hand")
		return client.Memories{Memories: promoted}, err
	})
}

func (s *service) ListEvents(ctx context.Context, req client.ListEventsRequest) (client.Events, error) {
	return read(ctx, s, req.Scope, func(at memory.Place) (client.Events, error) { return s.app.Observer.Events(ctx, at, req) })
}

func (s *service) Compile(ctx context.Context, req client.CompileRequest) (client.Compiled, error) {
	return read(ctx, s, req.Scope, func(at memory.Place) (client.Compiled, error) { return s.app.Packs.Compile(ctx, at, req) })
}

func (s *service) ShowPack(ctx context.Context, req client.PackRequest) (client.StoredPack, error) {
	return read(ctx, s, req.Scope, func(at memory.Place) (client.StoredPack, error) { return s.app.Packs.Show(ctx, at, req.CompileID) })
}

func (s *service) ShareMemories(ctx context.Context, req client.ShareRequest) (client.SharedFiles, error) {
	return write(ctx, s, req.Scope, func(at memory.Place) (client.SharedFiles, error) { return s.app.Decisions.Share(ctx, at, req.IDs) })
}

func (s *service) UnshareMemory(ctx context.Context, req client.MemoryRequest) (client.SharedFiles, error) {
	return write(ctx, s, req.Scope, func(at memory.Place) (client.SharedFiles, error) { return s.app.Decisions.Unshare(ctx, at, req.ID) })
}
