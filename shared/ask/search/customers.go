package search

import (
	"context"
	"maps"
	"slices"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/decision"
	"github.com/tome/tome/shared/memory/document"
	"github.com/tome/tome/shared/text/doctext"
)

// wholeLibrary is the most passages that [Service.ForCustomers] returns without choosing among them.
const wholeLibrary = 300

// A HelpPassage is a passage of a document for customers.
type HelpPassage struct {
	Source     client.Source
	Text       string
	Title      string // of its document
	Number, Of int    // among its document's passages, from 1
	// Rank is its place in a search, and Nearness its place by meaning alone. Each is from 1, or 0 if it has none.
	Rank, Nearness int
}

// ForCustomers returns what may answer a query, in the documents' order: every passage that is meant for
// customers, or of a large library those that a search finds, with their neighbours. It reads nothing
// else: no other document, wiki page, file or memory.
func (s *Service) ForCustomers(ctx context.Context, at memory.Place, query string) ([]HelpPassage, error) {
	if err := memory.CheckText("query", query); err != nil {
		return nil, err
	}
	a := s.NewAssist()
	found, err := decision.Read(ctx, s.Decisions, at, func(v *decision.View) (found []HelpPassage, _ error) {
		err := s.Documents.ReadLibrary(ctx, v.Snapshot, v.Logged, client.ForCustomers, func(l *document.Library) (err error) {
			found, err = helpPassages(ctx, l, a, query)
			return err
		})
		return found, err
	})
	_, err = s.Account(ctx, at.Project, a, err)
	return found, err
}

func helpPassages(ctx context.Context, l *document.Library, a *memory.Assist, query string) (found []HelpPassage, _ error) {
	const neighbours = 2 // on each side, which may hold the rest of a section
	q := NewQuery(doctext.WithJoined(query))
	q.Text, q.Lenient = query, true
	hits, err := rankPassages(ctx, l, a, q, shortlisted)
	if err != nil {
		return nil, err
	}
	near, err := passagesByMeaning(ctx, l, a, q, false)
	if err != nil {
		return nil, err
	}
	rank, nearness, wanted := map[int]int{}, map[int]int{}, map[int]bool{}
	for i, h := range hits[:min(len(hits), shortlisted)] {
		rank[h.Item] = i + 1
	}
	for i, h := range bestPassages(near, nearest, "meaning") {
		nearness[h.Item] = i + 1
	}
	for _, item := range slices.Concat(slices.Collect(maps.Keys(rank)), slices.Collect(maps.Keys(nearness))) {
		for i := item - neighbours; i <= item+neighbours; i++ {
			wanted[i] = true
		}
	}
	for item := range l.Live {
		if len(l.Live) > wholeLibrary && !wanted[item] {
			continue
		}
		r, err := passageAt(l, item)
		if err != nil {
			return nil, err
		}
		d, number := l.Passage(item)
		found = append(found, HelpPassage{r.Source, r.Text, d.Title, number, d.Chunks, rank[item], nearness[item]})
	}
	return found, nil
}
