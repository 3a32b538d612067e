package code

import (
	"context"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/code/manifest"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/outline"
)

// ListFiles returns every file of a snapshot but a wiki's and the shared memories'.
func (s *Service) ListFiles(ctx context.Context, at memory.Place) (client.FileList, error) {
	return readIndexed(ctx, s, at, func(snap *Snapshot) (client.FileList, error) {
		files, err := snap.ListedFiles()
		return client.FileList{Basis: snap.Basis(), Files: lists.NonNil(files)}, err
	})
}

// ListedFiles describes every file but a wiki's and the shared memories'.
func (s *Snapshot) ListedFiles() (files []client.ListedFile, err error) {
	details, err := s.Details()
	if err != nil {
		return nil, err
	}
	for i, f := range s.Manifest.Files {
		if d := details[i]; !f.Role.IsTomes() {
			files = append(files, client.ListedFile{
				Path: f.Path, Hash: d.Hash, Lines: f.Lines, Purpose: d.Brief.Purpose,
				Code: f.Role == outline.Source && d.Brief.Language.IsCode(),
			})
		}
	}
	return files, nil
}

// IsWikiPage reports whether a file is a wiki's page, or its copy of a source.
func IsWikiPage(f manifest.File) bool { return f.Role == outline.Wiki }
