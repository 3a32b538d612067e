package memory

import (
	"context"
	"slices"

	"github.com/tome/tome/shared/client"
)

// byMeaning adds the memories that are near a query in meaning to those that hold and
// to those that no longer do, and adds to the scores of any that are there: 1 for the
// nearest, as for the best by keyword.
func (v *View) byMeaning(ctx context.Context, a *assist, q *query, held, history []recollection) (_, _ []recollection, err error) {
	if v.logged.Seq == 0 {
		return held, history, nil
	}
	asked, embedder := a.embed(ctx, q.text)
	if asked == nil {
		return held, history, nil
	}
	memories, err := v.shelf.Count(memoryKeys)
	if err != nil {
		return nil, nil, err
	}
	embedder = embedder.Among(memories, q.text)
	var best float64
	holding, ended := 0, 0
	for h, err := range v.shelf.Nearest(memoryKeys, embedder.Name, asked, expectedHits) {
		if err != nil {
			return nil, nil, err
		} else if holding == nearest || h.Score <= embedder.Floor {
			break
		}
		m, err := load(v.shelf, idIn(h.Key))
		if err != nil {
			return nil, nil, err
		} else if !v.sees(m) {
			continue
		}
		status, _, err := v.status(m)
		if err != nil {
			return nil, nil, err
		}
		strength := embedder.Strength(h.Score)
		if status == client.Active {
			best = max(best, strength)
			held, holding = addNear(held, m, strength/best), holding+1
		} else if ended < nearest {
			history, ended = addNear(history, m, strength/max(best, strength)), ended+1
		}
	}
	return held, history, nil
}

func addNear(found []recollection, m *stored, score float64) []recollection {
	i := slices.IndexFunc(found, func(r recollection) bool { return r.ID == m.ID })
	if i < 0 {
		i, found = len(found), append(found, recollection{stored: m})
	}
	found[i].near, found[i].score = true, found[i].score+score
	return found
}
