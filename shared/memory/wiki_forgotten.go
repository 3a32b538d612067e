package memory

import (
	"context"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/internal/manifest"
	"github.com/tome/tome/shared/internal/wikipage"
)

// PagesQuoting returns the paths of the wiki's pages that rest on a memory. They are
// in git, which no erasure changes.
func (s *Service) PagesQuoting(ctx context.Context, at Place, id string) ([]string, error) {
	return view(ctx, s, at, func(v *View) (paths []string, _ error) {
		for file, f := range v.Manifest.Files {
			card, err := v.pageCard(file)
			if err != nil {
				return nil, err
			}
			if card.Page != nil && card.Page.Grounds()[wikipage.MemoryPrefix+id] != "" {
				paths = append(paths, f.Path)
			}
		}
		return paths, nil
	})
}

// inPlaceOf returns what is shown instead of a page that quotes a forgotten memory, or nil.
func (v *View) inPlaceOf(page *manifest.Page) ([]client.WikiNode, error) {
	for key := range page.Grounds() {
		id, ofMemory := strings.CutPrefix(key, wikipage.MemoryPrefix)
		if !ofMemory {
			continue
		}
		if m, err := load(v.logged, id); err != nil || m.forgotten() {
			return paragraphs([]wikipage.Passage{{Text: "This page quotes a memory that has been forgotten, so it is not shown. Build the wiki again or delete the page, and commit."}}), err
		}
	}
	return nil, nil
}
