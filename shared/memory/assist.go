package memory

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/internal/vector"
	"github.com/tome/tome/shared/model"
	"github.com/tome/tome/shared/redact"
)

// patience is how long a read waits for the model, over all its calls.
const patience = 25 * time.Second

// An assist is a model's part in one read. The read never depends on it: after
// a failure it makes no more calls, and the result says that it is keyless.
type assist struct {
	session  *model.Session // nil if no model is configured
	deadline time.Time
	failure  error
	unranked error // why reranking failed

	embedded string // the text of vector
	vector   vector.Vector
}

func (s *Service) newAssist() *assist {
	return &assist{session: s.Model(model.Budget{Calls: 12, Tokens: 200_000}), deadline: time.Now().Add(patience)}
}

// ready reports whether there is a model, and it has not failed.
func (a *assist) ready() bool { return a.session != nil && a.failure == nil }

// try runs call if the assist is ready, and reports whether it succeeded.
func (a *assist) try(ctx context.Context, role model.Role, call func(context.Context, *model.Session) error) bool {
	if !a.ready() || role == model.Reranking && a.unranked != nil {
		return false
	}
	ctx, cancel := context.WithDeadline(ctx, a.deadline)
	defer cancel()
	err := call(ctx, a.session)
	switch {
	case errors.Is(err, model.ErrUnsupported):
	case role == model.Reranking: // it may be a service of its own
		a.unranked = err
	default:
		a.failure = err
	}
	return err == nil
}

// embed returns the vector of a text and the name of its embedder, or "" if there
// is none to be had. The layers of one read share one call.
func (a *assist) embed(ctx context.Context, text string) (vector.Vector, string) {
	if a.session == nil || a.session.Info().Embedding == "" {
		return nil, ""
	}
	if a.embedded != text && !a.try(ctx, model.Embedding, func(ctx context.Context, m *model.Session) error {
		vectors, err := m.Embed(ctx, []string{redact.String(text)})
		if err == nil {
			a.embedded, a.vector = text, vector.Quantize(vectors[0])
		}
		return err
	}) {
		return nil, ""
	}
	return a.vector, a.session.Info().Embedding
}

// rerank returns the relevance of each document to a text, or none.
func (a *assist) rerank(ctx context.Context, text string, documents []string) (scores []float64) {
	if len(documents) == 0 || a.session == nil || a.session.Info().Rerank == "" {
		return nil
	}
	a.try(ctx, model.Reranking, func(ctx context.Context, m *model.Session) (err error) {
		scores, err = m.Rerank(ctx, redact.String(text), documents)
		return err
	})
	return scores
}

// account traces the assist's calls and describes them, whether or not the read
// failed, and passes its error on.
func (s *Service) account(ctx context.Context, p Project, a *assist, readErr error) (use client.ModelUse, err error) {
	if a.session == nil {
		return use, readErr
	}
	if a.failure != nil {
		use.Notice = "Fell back to keyless: " + a.failure.Error()
	} else if a.unranked != nil {
		use.Notice = "Not reranked: " + a.unranked.Error()
	}
	use.Calls, err = s.Trace(ctx, p, a.session)
	return use, cmp.Or(readErr, err)
}
