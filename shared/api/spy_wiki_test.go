package api_test

import (
	"context"

	"github.com/tome/tome/shared/client"
)

func (s *spy) ListFiles(_ context.Context, r client.ListFilesRequest) (client.FileList, error) {
	return note[client.FileList](s, "ListFiles", r)
}

func (s *spy) WritePassage(_ context.Context, r client.PassageRequest) (client.Passage, error) {
	return note[client.Passage](s, "WritePassage", r)
}
