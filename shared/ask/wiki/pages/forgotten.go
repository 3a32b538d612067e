package pages

import (
	"context"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/code"
	"github.com/tome/tome/shared/memory/code/manifest"
	"github.com/tome/tome/shared/memory/decision"
	"github.com/tome/tome/shared/text/wikipage"
)

// Quoting returns the paths of the wiki's pages that rest on a memory. They are
// in git, which no erasure changes.
func (s *Service) Quoting(ctx context.Context, at memory.Place, id string) ([]string, error) {
	return s.pagesThat(ctx, at, func(v *decision.View, page *manifest.Page) (bool, error) {
		return quotes(v, page, func(m *client.Memory) bool { return m.ID == id })
	})
}

func (s *Service) pagesThat(ctx context.Context, at memory.Place, match func(*decision.View, *manifest.Page) (bool, error)) ([]string, error) {
	return decision.Read(ctx, s.Decisions, at, func(v *decision.View) (paths []string, _ error) {
		for file, f := range v.Manifest.Files {
			card, err := pageCard(v.Snapshot, file)
			if err != nil {
				return nil, err
			} else if card.Page == nil {
				continue
			}
			if ok, err := match(v, card.Page); err != nil {
				return nil, err
			} else if ok {
				paths = append(paths, f.Path)
			}
		}
		return paths, nil
	})
}

// QuotingForgotten returns the paths of the pages that are not shown.
func (s *Service) QuotingForgotten(ctx context.Context, at memory.Place) ([]string, error) {
	return s.pagesThat(ctx, at, quotesForgotten)
}

// PurgeOld has the next refresh drop the cards of files that are gone, if the project has
// a wiki, since an earlier version of a page may quote what is being erased.
func (s *Service) PurgeOld(ctx context.Context, at memory.Place) error {
	pages, err := s.pagesThat(ctx, at, func(*decision.View, *manifest.Page) (bool, error) { return true, nil })
	if len(pages) > 0 {
		_, err = s.Code.EditExclusions(ctx, at.Project, func(e *code.Exclusions) bool {
			e.Due++
			return true
		})
	}
	return err
}

// notShown stands in for a page that quotes a forgotten memory.
const notShown = "This page quotes a memory that has been forgotten, so it is not shown. Build the wiki again or delete the page, and commit."

func quotesForgotten(v *decision.View, page *manifest.Page) (bool, error) {
	return quotes(v, page, func(m *client.Memory) bool {
		return slices.ContainsFunc(m.Changes, func(c client.Change) bool { return c.Action == client.Forget })
	})
}

// quotes reports whether a page rests on a memory that passes a test.
func quotes(v *decision.View, page *manifest.Page, pass func(*client.Memory) bool) (bool, error) {
	for key, was := range page.Grounds() {
		if strings.HasPrefix(key, wikipage.MemoryPrefix) {
			if m, err := (wikipage.Memories{Find: v.Find}).Meant(key, was); err != nil || m != nil && pass(m) {
				return err == nil, err
			}
		}
	}
	return false, nil
}
