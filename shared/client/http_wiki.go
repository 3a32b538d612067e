package client

import "context"

// ListFiles implements [Wiki].
func (h *HTTP) ListFiles(ctx context.Context, req ListFilesRequest) (FileList, error) {
	return get[FileList](ctx, h, "/api/files", req)
}

// WritePassage implements [Wiki].
func (h *HTTP) WritePassage(ctx context.Context, req PassageRequest) (Passage, error) {
	return post[Passage](ctx, h, "/api/passages", req)
}

// ListWikiPages implements [Wiki].
func (h *HTTP) ListWikiPages(ctx context.Context, req ListWikiPagesRequest) (WikiPageList, error) {
	return get[WikiPageList](ctx, h, "/api/wiki/pages", req)
}

// ShowWikiPage implements [Wiki].
func (h *HTTP) ShowWikiPage(ctx context.Context, req ShowWikiPageRequest) (WikiPage, error) {
	return get[WikiPage](ctx, h, "/api/wiki/page", req)
}
