package qwen

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/tome/tome/shared/platform/model"
)

// The limits of one rerank call. The query counts once for each document.
const (
	rerankDocuments  = 500
	rerankTextTokens = 4000
	rerankCallTokens = 120_000
)

type rerankRequest struct {
	Model     string   `json:"model"`
	Query     string   `json:"query"`
	Documents []string `json:"documents"`
	TopN      int      `json:"top_n"`
}

type ranking struct {
	Results []struct {
		Index int      `json:"index"`
		Score *float64 `json:"relevance_score"`
	} `json:"results"`
}

type rerankReply struct {
	ranking
	Output ranking `json:"output"` // DashScope's native shape
	Model  string  `json:"model"`
	Usage  struct {
		TotalTokens int `json:"total_tokens"`
	} `json:"usage"`
}

// Rerank takes any number of documents, in as many requests as the limits need.
func (m *Model) Rerank(ctx context.Context, query string, documents []string) ([]float64, model.Usage, error) {
	usage := model.Usage{Model: m.config.Rerank}
	query = fit(query, rerankTextTokens)
	scores := make([]float64, 0, len(documents))
	for len(scores) < len(documents) {
		batch := nextBatch(query, documents[len(scores):])
		err := m.call(ctx, endpoint{host: m.rerankHost, model: m.config.Rerank, absent: &m.noRerank}, func(optionSet) error {
			reply, err := post[rerankReply](ctx, m, m.config.RerankURL, rerankRequest{m.config.Rerank, query, batch, len(batch)})
			if err != nil {
				return err
			}
			usage.Model = cmp.Or(reply.Model, usage.Model)
			usage.InputTokens += reply.Usage.TotalTokens
			more, err := reply.scores(len(batch))
			scores = append(scores, more...)
			return err
		})
		if err != nil {
			return nil, usage, err
		}
	}
	// Some servers give logits. Squashing them all keeps their order.
	if slices.ContainsFunc(scores, func(s float64) bool { return s < 0 || s > 1 }) {
		for i, s := range scores {
			scores[i] = 1 / (1 + math.Exp(-s))
		}
	}
	return scores, usage, nil
}

// nextBatch returns as many of the first documents as one request takes.
func nextBatch(query string, documents []string) (batch []string) {
	room := rerankCallTokens
	for _, document := range documents[:min(len(documents), rerankDocuments)] {
		document = fit(document, rerankTextTokens)
		if room -= len(query) + len(document); room < 0 {
			break
		}
		batch = append(batch, document)
	}
	return batch
}

// scores insists on one score for each document.
func (r rerankReply) scores(documents int) ([]float64, error) {
	results := slices.Concat(r.Results, r.Output.Results)
	if len(results) != documents {
		return nil, errMalformed
	}
	scores, seen := make([]float64, documents), make([]bool, documents)
	for _, result := range results {
		if result.Index < 0 || result.Index >= documents || seen[result.Index] || result.Score == nil {
			return nil, errMalformed
		}
		scores[result.Index], seen[result.Index] = *result.Score, true
	}
	return scores, nil
}
