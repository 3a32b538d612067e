package client

import "context"

// AddDocument implements [Documents].
func (h *HTTP) AddDocument(ctx context.Context, req AddDocumentRequest) (Document, error) {
	return post[Document](ctx, h, "/api/documents", req)
}

// ListDocuments implements [Documents].
func (h *HTTP) ListDocuments(ctx context.Context, req ListDocumentsRequest) (DocumentList, error) {
	return get[DocumentList](ctx, h, "/api/documents", req)
}

// SetDocumentAudience implements [Documents].
func (h *HTTP) SetDocumentAudience(ctx context.Context, req SetDocumentAudienceRequest) (Document, error) {
	return post[Document](ctx, h, "/api/documents/audience", req)
}

// RemoveDocument implements [Documents].
func (h *HTTP) RemoveDocument(ctx context.Context, req RemoveDocumentRequest) (Document, error) {
	return post[Document](ctx, h, "/api/documents/remove", req)
}
