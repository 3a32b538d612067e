package client

import "context"

// Export implements [Transfers].
func (h *HTTP) Export(ctx context.Context, req ExportRequest) (ExportedPage, error) {
	return get[ExportedPage](ctx, h, "/api/export", req)
}

// Import implements [Transfers].
func (h *HTTP) Import(ctx context.Context, req ImportRequest) (Import, error) {
	return post[Import](ctx, h, "/api/import", req)
}
