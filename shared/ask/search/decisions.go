package search

import (
	"context"
	"iter"
	"slices"

	"github.com/tome/tome/shared/ask/rank"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/decision"
	"github.com/tome/tome/shared/memory/log/logindex"
)

// A DecisionHit is a memory that bears on a query.
type DecisionHit = rank.Hit[*decision.Stored]

// FindDecisions ranks the memories that hold against a query: by words, and with a
// model by meaning too, and then reranked. Those that match and no longer hold
// are returned apart, as history, and are not reranked.
func FindDecisions(ctx context.Context, v *decision.View, a *memory.Assist, q *Query) (held, history []*DecisionHit, err error) {
	byWords, err := loadDecisions(v, v.Index.Ranked(decision.Keys, q.terms, decision.ExpectedHits), decision.SearchDepth, 0)
	if err != nil {
		return nil, nil, err
	}
	byMeaning, err := decisionsByMeaning(ctx, v, a, q)
	if err != nil {
		return nil, nil, err
	}
	layer := rank.Layer[*decision.Stored]{
		Threshold: rank.Threshold{Limit: rank.All},
		Key:       func(m *decision.Stored) string { return m.ID },
		Rerank:    reranker(ctx, a, q),
		Show:      func(h *DecisionHit) (string, error) { return h.Item.Text, nil },
	}
	held, err = layer.Rank(byWords.held, byMeaning.held)
	return held, layer.Fuse(byWords.ended, byMeaning.ended), err
}

// decisionHits are the memories that one retriever found, by whether they still hold.
type decisionHits struct{ held, ended []*DecisionHit }

// loadDecisions reads the matches that score above a floor, until depth of them hold. Those that files state
// are counted apart, so that they crowd out nothing that people said. The best match by words scores 1, and so does the best by meaning that holds.
func loadDecisions(v *decision.View, matches iter.Seq2[logindex.Hit, error], depth int, floor float64) (found decisionHits, _ error) {
	var best float64
	held := map[bool]int{} // by whether a file states them
	for h, err := range matches {
		if err != nil || held[false] == depth || h.Score <= floor {
			return found, err
		}
		stated := decision.FromFile(decision.IDIn(h.Key))
		if held[stated] == depth {
			continue
		}
		above, near := h.Score-floor, h.Terms == 0
		if !near {
			best = max(best, above)
		}
		m, err := decision.Load(v.Index, decision.IDIn(h.Key))
		if err != nil {
			return found, err
		} else if !v.Sees(m) || m.Text == "" {
			continue
		}
		hit := &DecisionHit{Item: m, Score: above / max(best, above), Terms: h.Terms, Near: near}
		if status, _, err := v.Status(m); err != nil {
			return found, err
		} else if status == client.Active {
			best, found.held = max(best, above), append(found.held, hit)
			held[stated]++
		} else if len(found.ended) < depth {
			found.ended = append(found.ended, hit)
		}
	}
	return found, nil
}

func decisionsByMeaning(ctx context.Context, v *decision.View, a *memory.Assist, q *Query) (none decisionHits, _ error) {
	if v.Logged.Seq == 0 {
		return none, nil
	}
	asked, embedder := a.Embed(ctx, q.Text)
	if asked == nil {
		return none, nil
	}
	memories, err := v.Index.Count(decision.Keys)
	if err != nil {
		return none, err
	}
	matches := v.Index.Nearest(decision.Keys, embedder.Name, asked)
	return loadDecisions(v, matches, nearest, embedder.Among(memories, q.Text).Floor)
}

// IsAbout reports whether the query is about a memory, and does not merely share a word with it.
func (q *Query) IsAbout(h *DecisionHit) bool {
	return h.Near || q.answeredBy(h.Terms) || len(q.terms) <= 4 && q.Touches(h.Item.Subject)
}

// decisionResults words sorted hits, and puts ahead of each the newer memories that
// qualify it, with its score. However the list is then cut, none is left without them.
func decisionResults(v *decision.View, hits []*DecisionHit) (all []client.Result, _ error) {
	for _, h := range hits {
		group, err := v.Group(h.Item.ID)
		if err != nil {
			return nil, err
		}
		for _, m := range group {
			if !slices.ContainsFunc(all, func(r client.Result) bool { return r.ID == m.ID }) {
				all = append(all, client.Result{Source: DecisionSource(m.ID), Text: withWarnings(m), Score: h.Score})
			}
			if m.ID == h.Item.ID {
				break
			}
		}
	}
	return all, nil
}

// DecisionSource cites a memory.
func DecisionSource(id string) client.Source {
	return client.Source{Layer: client.LayerDecision, ID: id}
}

// withWarnings returns a memory's text, tagged if it cannot be trusted as it is.
func withWarnings(m client.Memory) string {
	if m.NeedsReview || m.Unreviewed || m.ByAgent || len(m.ConflictsWith) > 0 || !decision.IsStanding(m) || !m.ExpiresAt.IsZero() {
		return m.Text + " [" + m.Tag() + "]"
	}
	return m.Text
}
