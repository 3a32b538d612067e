package memory

import (
	"cmp"
	"context"
	"maps"
	"slices"
)

// notesFor returns the reader's notes that bear on a goal, the best first. Where one
// has been replaced, what holds in its place does.
func (v *View) notesFor(ctx context.Context, a *assist, q *query) ([]string, error) {
	const weighed = 24
	scores := map[string]float64{}
	hits, err := v.shelf.Search(notesOf(v.reader.Name), q.terms, weighed)
	if err != nil {
		return nil, err
	}
	for _, h := range hits {
		if q.answeredBy(h.Terms) {
			scores[idIn(h.Key)] = h.Score / hits[0].Score
		}
	}
	var ids []string
	for _, id := range slices.SortedFunc(maps.Keys(scores), func(a, b string) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(sortable(b), sortable(a)))
	}) {
		heirs, err := v.heirs(&stored{ID: id})
		if err != nil {
			return nil, err
		}
		ids = with(ids, heirs...)
	}
	return ids, nil
}
