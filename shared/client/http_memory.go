package client

import "context"

// Observe implements [Decisions].
func (h *HTTP) Observe(ctx context.Context, req Event) (Observed, error) {
	return post[Observed](ctx, h, "/api/observe", req)
}

// Remember implements [Decisions].
func (h *HTTP) Remember(ctx context.Context, req RememberRequest) (Observed, error) {
	return post[Observed](ctx, h, "/api/remember", req)
}

// ListMemories implements [Decisions].
func (h *HTTP) ListMemories(ctx context.Context, req ListMemoriesRequest) (Memories, error) {
	return get[Memories](ctx, h, "/api/memories", req)
}

// ShowMemory implements [Decisions].
func (h *HTTP) ShowMemory(ctx context.Context, req MemoryRequest) (Memory, error) {
	return get[Memory](ctx, h, "/api/memories/show", req)
}

// MemoryHistory implements [Decisions].
func (h *HTTP) MemoryHistory(ctx context.Context, req MemoryRequest) (Memories, error) {
	return get[Memories](ctx, h, "/api/memories/history", req)
}

// ChangeMemory implements [Decisions].
func (h *HTTP) ChangeMemory(ctx context.Context, req ChangeMemoryRequest) (Memory, error) {
	return post[Memory](ctx, h, "/api/memories/change", req)
}

// Rejudge implements [Decisions].
func (h *HTTP) Rejudge(ctx context.Context, req RejudgeRequest) (Rejudged, error) {
	return post[Rejudged](ctx, h, "/api/memories/rejudge", req)
}

// Promote implements [Decisions].
func (h *HTTP) Promote(ctx context.Context, req PromoteRequest) (Memories, error) {
	return post[Memories](ctx, h, "/api/memories/promote", req)
}

// ListEvents implements [Decisions].
func (h *HTTP) ListEvents(ctx context.Context, req ListEventsRequest) (Events, error) {
	return get[Events](ctx, h, "/api/events", req)
}

// Compile implements [Decisions].
func (h *HTTP) Compile(ctx context.Context, req CompileRequest) (Compiled, error) {
	return post[Compiled](ctx, h, "/api/compile", req)
}

// ShowPack implements [Decisions].
func (h *HTTP) ShowPack(ctx context.Context, req PackRequest) (StoredPack, error) {
	return get[StoredPack](ctx, h, "/api/packs", req)
}
