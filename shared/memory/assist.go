package memory

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/platform/model"
	"github.com/tome/tome/shared/text/redact"
	"github.com/tome/tome/shared/text/vector"
)

// modelTimeout is how long a read waits for the model, over all its calls.
const modelTimeout = 25 * time.Second

// An Assist is the models' part in one read. The read never depends on it: after
// a failure it makes no more calls of that kind, nor any to a service that is down, and
// the result says so. The zero assist has no models.
type Assist struct {
	Core       *Core
	session    *model.Session // nil if no model is hosted
	Hosted     model.Set
	deadline   time.Time
	failure    error // why the chat failed
	unembedded error // why embedding failed
	unranked   error // why reranking failed
	Damage     error // why the local model cannot be used

	embedded string // the text of vector
	vector   vector.Vector
	Embedder model.EmbedderInfo
}

// NewAssist returns the assist of one read. Pass it to [Core.Account] afterwards.
func (s *Core) NewAssist() *Assist {
	session := s.Session(model.Budget{Calls: 12, Tokens: 200_000})
	return &Assist{Core: s, session: session, Hosted: s.Hosted, deadline: time.Now().Add(modelTimeout)}
}

// CanChat reports whether there is a model that writes, and no call has failed.
func (a *Assist) CanChat() bool { return a.Hosted.Chat != nil && a.failure == nil }

// Try runs call unless an earlier failure rules it out, and reports whether it succeeded.
func (a *Assist) Try(ctx context.Context, role model.Role, call func(context.Context, *model.Session) error) bool {
	failure := &a.failure
	switch role {
	case model.Embedding:
		failure = &a.unembedded
	case model.Reranking:
		failure = &a.unranked
	}
	if *failure != nil {
		return false
	}
	if role != model.Embedding || a.Hosted.Embedder != nil { // a slow service does not cost the local model its turn
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, a.deadline)
		defer cancel()
	}
	err := call(ctx, a.session)
	switch {
	case errors.Is(err, model.ErrUnsupported):
	case errors.Is(err, model.ErrDamaged):
		a.Damage = err
	case role != model.Reranking && (errors.Is(err, model.ErrUnavailable) || errors.Is(err, model.ErrDenied)):
		a.unranked = err
		if *failure = err; a.session.Info().Host == a.session.EmbedderInfo().Host {
			a.failure, a.unembedded = err, err
		}
	default:
		*failure = err
	}
	return err == nil
}

// Embed returns the vector of a text and its embedder, or nil if there is none to
// be had. The layers of one read share one call.
func (a *Assist) Embed(ctx context.Context, text string) (vector.Vector, model.EmbedderInfo) {
	if a.Core != nil && a.embedded != text {
		a.embedded, a.vector = text, nil
		a.Try(ctx, model.Embedding, func(ctx context.Context, m *model.Session) (err error) {
			a.vector, a.Embedder, err = a.Core.EmbedQuery(ctx, m, redact.String(text))
			return err
		})
	}
	return a.vector, a.Embedder
}

// Comparer returns what gives the cosines of some documents with a text, by the local
// model whatever is hosted. It is nil if there is no local model.
func (a *Assist) Comparer(ctx context.Context, text string) func(documents []string) []float64 {
	if a.Core == nil {
		return nil
	}
	local, err := a.Core.LocalEmbedder()
	if a.Damage = cmp.Or(a.Damage, err); local.Name == "" {
		return nil
	}
	return func(documents []string) (cosines []float64) {
		vectors, err := local.Vectors(ctx, append([]string{redact.String(text)}, documents...))
		if err != nil {
			a.Damage = err
			return nil
		}
		for _, v := range vectors[1:] {
			cosines = append(cosines, vector.Cosine(vectors[0], v))
		}
		return cosines
	}
}

// Rerank returns the relevance of each document to a text, or none.
func (a *Assist) Rerank(ctx context.Context, text string, documents []string) (scores []float64) {
	if len(documents) == 0 || a.Hosted.Reranker == nil {
		return nil
	}
	a.Try(ctx, model.Reranking, func(ctx context.Context, m *model.Session) (err error) {
		scores, err = m.Rerank(ctx, redact.String(text), documents)
		return err
	})
	return scores
}

// Account traces the assist's calls and describes them, whether or not the read
// failed, and passes its error on.
func (s *Core) Account(ctx context.Context, p project.Project, a *Assist, readErr error) (use client.ModelUse, err error) {
	switch {
	case a.failure != nil:
		use.Notice = "Fell back to keyless: " + a.failure.Error()
	case a.Damage != nil || a.unembedded != nil:
		use.Notice = "Not searched by meaning: " + cmp.Or(a.Damage, a.unembedded).Error()
	case a.unranked != nil:
		use.Notice = "Not reranked: " + a.unranked.Error()
	}
	use.Calls, err = s.Trace(ctx, p, a.session)
	return use, cmp.Or(readErr, err)
}
