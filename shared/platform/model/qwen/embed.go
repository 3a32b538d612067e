package qwen

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	openai "github.com/sashabaranov/go-openai"

	"github.com/tome/tome/shared/platform/model"
)

const (
	// embedTokens leaves room under the limit of 8,192 for a tokenizer's own marks.
	embedTokens = 8000
	// leastEmbedBytes fits the window of any embedder.
	leastEmbedBytes = 250
)

// Embed returns vectors of the configured dimension, or of the model's own if
// the server offers no choice. Texts that the server finds too long are cut by
// halves until it takes them.
func (m *Model) Embed(ctx context.Context, texts []string) ([][]float32, model.Usage, error) {
	if len(texts) < 1 || len(texts) > model.MaxEmbedBatch {
		err := fmt.Errorf("%w: a call embeds 1 to %d texts, not %d", model.ErrRejected, model.MaxEmbedBatch, len(texts))
		return nil, model.Usage{Model: m.config.Embedding}, err
	}
	for most := embedTokens; ; most /= 2 {
		vectors, usage, err := m.embed(ctx, texts, most)
		if !errors.Is(err, errTooLong) || most <= leastEmbedBytes {
			return vectors, usage, err
		}
	}
}

func (m *Model) embed(ctx context.Context, texts []string, most int) ([][]float32, model.Usage, error) {
	usage := model.Usage{Model: m.config.Embedding}
	input := make([]string, len(texts))
	for i, text := range texts {
		input[i] = fit(text, most)
	}
	var vectors [][]float32
	e := endpoint{host: m.embeddingHost, model: m.config.Embedding, absent: &m.noEmbeddings, options: []option{{&m.noDimension, []string{"dimension"}}}}
	err := m.call(ctx, e, func(dropped optionSet) error {
		request := openai.EmbeddingRequest{Input: input, Model: openai.EmbeddingModel(e.model), EncodingFormat: openai.EmbeddingEncodingFormatFloat}
		if !dropped.has(&m.noDimension) {
			request.Dimensions = m.config.Dimensions
		}
		reply, err := m.openAI(m.config.EmbeddingURL, nil).CreateEmbeddings(ctx, request)
		if err != nil {
			return err
		}
		usage = model.Usage{Model: cmp.Or(string(reply.Model), e.model), InputTokens: cmp.Or(reply.Usage.PromptTokens, reply.Usage.TotalTokens)}
		vectors, err = inOrder(reply.Data, len(texts))
		return err
	})
	return vectors, usage, err
}

// inOrder insists on one vector for each text, all of one length.
func inOrder(data []openai.Embedding, texts int) ([][]float32, error) {
	if len(data) != texts {
		return nil, errMalformed
	}
	vectors := make([][]float32, texts)
	for _, d := range data {
		if d.Index < 0 || d.Index >= texts || vectors[d.Index] != nil || len(d.Embedding) == 0 || len(d.Embedding) != len(data[0].Embedding) {
			return nil, errMalformed
		}
		vectors[d.Index] = d.Embedding
	}
	return vectors, nil
}
