package memory

import (
	"context"
	"slices"
)

// byMeaning adds to held the memories that are near a query in meaning, and adds
// to the scores of those that it has.
func (v *View) byMeaning(ctx context.Context, a *assist, q *query, held []recollection) ([]recollection, error) {
	if v.logged.Seq == 0 {
		return held, nil
	}
	asked, embedder := a.embed(ctx, q.text)
	if asked == nil {
		return held, nil
	}
	room := nearest
	for h, err := range v.shelf.Nearest(memoryKeys, embedder.Name, asked, expectedHits) {
		if err != nil {
			return nil, err
		} else if room == 0 || h.Score <= embedder.Floor {
			break
		}
		m, err := v.active(idIn(h.Key))
		if err != nil {
			return nil, err
		}
		if m == nil {
			continue
		}
		room--
		i := slices.IndexFunc(held, func(r recollection) bool { return r.ID == m.ID })
		if i < 0 {
			i, held = len(held), append(held, recollection{stored: m})
		}
		held[i].near, held[i].score = true, held[i].score+embedder.Strength(h.Score)
	}
	return held, nil
}
