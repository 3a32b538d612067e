package memory

import (
	"context"
	"slices"

	"github.com/tome/tome/shared/platform/model"
	"github.com/tome/tome/shared/platform/model/encoder"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/vector"
)

// Encoder opens the local model, whichever embedder is in use. It returns nil if
// there is none, or it is damaged.
func (s *Core) Encoder() *encoder.Encoder {
	if s.encoder == nil {
		return nil
	}
	return s.encoder()
}

// Embedder describes the embedder in use: the hosted one, or else the local one,
// which it opens. It has no name if there is none. The error wraps
// [model.ErrDamaged], and Tome goes on as if there were none.
func (s *Core) Embedder() (model.EmbedderInfo, error) {
	e, err := s.EmbedderFor(nil)
	return e.EmbedderInfo, err
}

// Embed returns a vector for each text, and the embedder that made them. With no
// embedder it returns none, and no error. A hosted embedder is called through
// session, which is from [Core.Session]; the local one spends nothing.
func (s *Core) Embed(ctx context.Context, session *model.Session, texts ...string) ([]vector.Vector, model.EmbedderInfo, error) {
	e, err := s.EmbedderFor(session)
	if e.Name == "" {
		return nil, e.EmbedderInfo, err
	}
	vectors, err := e.Vectors(ctx, texts)
	if err != nil {
		return nil, model.EmbedderInfo{}, err
	}
	return vectors, e.EmbedderInfo, nil
}

// unrelated are texts on no subject that a project has, two in each language.
var unrelated = []string{"Her garden is full of tulips in spring.", "Always whisk the eggs before you add the flour.", "春天她的花园里开满了郁金香。", "加面粉之前一定要先把鸡蛋打散。"}

// EmbedQuery is [Core.Embed] for a text to search by, and its vector is nil if there is no embedder.
// Some models find any two texts much alike, so the floor of an unproven one is raised by how near it
// puts unrelated texts: the second nearest, in case the query is about one of them.
func (s *Core) EmbedQuery(ctx context.Context, session *model.Session, text string) (vector.Vector, model.EmbedderInfo, error) {
	texts := []string{text}
	if s.Hosted.Embedder != nil && s.Hosted.Embedder.EmbedderInfo().Unproven {
		texts = append(texts, unrelated...)
	}
	vectors, info, err := s.Embed(ctx, session, texts...)
	if len(vectors) == 0 {
		return nil, info, err
	} else if len(vectors) > 1 {
		cosines := lists.Map(vectors[1:], func(v vector.Vector) float64 { return vector.Cosine(vectors[0], v) })
		slices.Sort(cosines)
		info.Floor += (1 - info.Floor) * max(0, cosines[len(cosines)-2])
	}
	return vectors[0], info, nil
}

// An Embedder is a hosted one within a session, or the local one. It has no name if
// there is none.
type Embedder struct {
	model.EmbedderInfo
	embed func(context.Context, []string) ([][]float32, error)
}

// EmbedderFor returns the hosted embedder, called through session, or else the local one.
func (s *Core) EmbedderFor(session *model.Session) (Embedder, error) {
	if s.Hosted.Embedder != nil {
		return Embedder{s.Hosted.Embedder.EmbedderInfo(), session.Embed}, nil
	}
	return s.LocalEmbedder()
}

// LocalEmbedder opens the local embedder. It has no name if there is none.
func (s *Core) LocalEmbedder() (Embedder, error) {
	local, err := s.local()
	if local == nil || err != nil {
		return Embedder{}, err
	}
	return Embedder{local.EmbedderInfo(), func(ctx context.Context, texts []string) ([][]float32, error) {
		vectors, _, err := local.Embed(ctx, texts)
		return vectors, err
	}}, nil
}

// Vectors returns the vector of each text.
func (e Embedder) Vectors(ctx context.Context, texts []string) ([]vector.Vector, error) {
	vectors := make([]vector.Vector, 0, len(texts))
	for batch := range slices.Chunk(texts, model.MaxEmbedBatch) {
		raw, err := e.embed(ctx, batch)
		if err != nil {
			return nil, err
		}
		for _, v := range raw {
			vectors = append(vectors, vector.Quantize(v))
		}
	}
	return vectors, nil
}

// VectorsInContext puts a reply's vector halfway between that of the reply alone and
// that of the exchange. Together they find more evidence than either does.
func (e Embedder) VectorsInContext(ctx context.Context, inputs []EmbedInput) ([]vector.Vector, error) {
	var texts, exchanges []string
	for _, in := range inputs {
		if texts = append(texts, in.Text); in.Before != "" {
			exchanges = append(exchanges, in.Before+"\n"+in.Text)
		}
	}
	all, err := e.Vectors(ctx, slices.Concat(texts, exchanges))
	if err != nil {
		return nil, err
	}
	vectors, wider := all[:len(texts)], all[len(texts):]
	for i, in := range inputs {
		if in.Before != "" {
			vectors[i], wider = vector.Between(vectors[i], wider[0]), wider[1:]
		}
	}
	return vectors, nil
}

// An EmbedInput is a text and, if it is a reply, the end of what it answers.
type EmbedInput struct{ Text, Before string }
