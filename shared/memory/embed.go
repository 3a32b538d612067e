package memory

import (
	"context"
	"slices"

	"github.com/tome/tome/shared/internal/vector"
	"github.com/tome/tome/shared/model"
	"github.com/tome/tome/shared/model/encoder"
)

// Encoder opens the local model, whichever embedder is in use. It returns nil if
// there is none, or it is damaged.
func (s *Service) Encoder() *encoder.Encoder {
	if s.encoder == nil {
		return nil
	}
	return s.encoder()
}

// LocalDamage opens the local model, and returns why it cannot be used if it is
// there and damaged.
func (s *Service) LocalDamage() error {
	_, err := s.local()
	return err
}

// Embedder describes the embedder in use: the hosted one, or else the local one,
// which it opens. It has no name if there is none. The error wraps
// [model.ErrDamaged], and Tome goes on as if there were none.
func (s *Service) Embedder() (model.EmbedderInfo, error) {
	if s.hosted.Embedder != nil {
		return s.hosted.Embedder.EmbedderInfo(), nil
	}
	local, err := s.local()
	if local == nil || err != nil {
		return model.EmbedderInfo{}, err
	}
	return local.EmbedderInfo(), nil
}

// Embed returns a vector for each text, and the embedder that made them. With no
// embedder it returns none, and no error. A hosted embedder is called through
// session, which is from [Service.Session]; the local one spends nothing.
func (s *Service) Embed(ctx context.Context, session *model.Session, texts ...string) ([]vector.Vector, model.EmbedderInfo, error) {
	info, err := s.Embedder()
	if info.Name == "" {
		return nil, info, err
	}
	embed := session.Embed
	if s.hosted.Embedder == nil {
		local, _ := s.local() // it has opened
		embed = func(ctx context.Context, texts []string) ([][]float32, error) {
			vectors, _, err := local.Embed(ctx, texts)
			return vectors, err
		}
	}
	vectors := make([]vector.Vector, 0, len(texts))
	for batch := range slices.Chunk(texts, model.MaxEmbedBatch) {
		raw, err := embed(ctx, batch)
		if err != nil {
			return nil, model.EmbedderInfo{}, err
		}
		for _, v := range raw {
			vectors = append(vectors, vector.Quantize(v))
		}
	}
	return vectors, info, nil
}
