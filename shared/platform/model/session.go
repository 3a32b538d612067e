package model

import (
	"context"
	"errors"
	"sync"
	"time"
)

// ErrCapped means that a call was not made because the budget is spent.
var ErrCapped = errors.New("the cap on model calls or tokens is reached")

// A Budget is a number of calls and of tokens.
type Budget struct {
	Calls  int `json:"calls"`
	Tokens int `json:"tokens"`
}

// Outcome says how a call ended.
type Outcome string

// The outcomes.
const (
	Succeeded Outcome = "ok"
	Invalid   Outcome = "invalid" // the reply failed validation
	Moderated Outcome = "moderated"
	Failed    Outcome = "failed"
)

// A Call is the trace of one call. It holds none of the text.
type Call struct {
	Role         Role      `json:"role"`
	Model        string    `json:"model"`
	InputTokens  int       `json:"input_tokens"`
	OutputTokens int       `json:"output_tokens"`
	Outcome      Outcome   `json:"outcome"`
	At           time.Time `json:"at"`
}

// A Session is the calls of one piece of work. It is safe for concurrent use.
type Session struct {
	models Set
	now    func() time.Time

	// Grades, if set before the first call, keeps the exam's results for other sessions.
	Grades    GradeBook
	examining sync.Mutex
	grades    map[string]Grade // by the model's name

	mu    sync.Mutex
	left  Budget
	calls []Call
}

// NewSession returns a session that may spend budget.
func NewSession(models Set, budget Budget, now func() time.Time) *Session {
	return &Session{models: models, now: now, left: budget, grades: map[string]Grade{}}
}

// Info describes the session's [Chat], and is zero if it has none.
func (s *Session) Info() Info {
	if s.models.Chat == nil {
		return Info{}
	}
	return s.models.Chat.Info()
}

// EmbedderInfo describes the session's [Embedder], and is zero if it has none.
func (s *Session) EmbedderInfo() EmbedderInfo {
	if s.models.Embedder == nil {
		return EmbedderInfo{}
	}
	return s.models.Embedder.EmbedderInfo()
}

// Left returns what remains of the budget.
func (s *Session) Left() Budget {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.left
}

// TakeCalls returns the calls that have ended since it was last called.
func (s *Session) TakeCalls() []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	calls := s.calls
	s.calls = nil
	return calls
}

// Embed returns a vector for each of up to [MaxEmbedBatch] texts, or
// [ErrUnsupported].
func (s *Session) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	if s.models.Embedder == nil {
		return nil, ErrUnsupported
	}
	return spend(s, Embedding, s.EmbedderInfo().Name, estimate(texts...), func() ([][]float32, Usage, error) {
		return s.models.Embedder.Embed(ctx, texts)
	})
}

// Rerank returns the relevance of each document to the query, from 0 to 1, or
// [ErrUnsupported].
func (s *Session) Rerank(ctx context.Context, query string, documents []string) ([]float64, error) {
	if s.models.Reranker == nil {
		return nil, ErrUnsupported
	}
	most := len(documents)*estimate(query) + estimate(documents...)
	return spend(s, Reranking, s.models.Reranker.RerankerInfo().Name, most, func() ([]float64, Usage, error) {
		return s.models.Reranker.Rerank(ctx, query, documents)
	})
}

// spend makes one call. It sets the most that the call can cost aside first, so
// that calls in flight together cannot overrun the budget.
func spend[T any](s *Session, role Role, name string, most int, call func() (T, Usage, error)) (result T, _ error) {
	s.mu.Lock()
	if s.left.Calls < 1 || s.left.Tokens < most {
		s.mu.Unlock()
		return result, ErrCapped
	}
	s.left.Calls--
	s.left.Tokens -= most
	s.mu.Unlock()

	result, usage, err := call()
	trace := Call{Role: role, Model: name, InputTokens: usage.InputTokens, OutputTokens: usage.OutputTokens, Outcome: Failed, At: s.now().UTC()}
	switch {
	case err == nil:
		trace.Outcome = Succeeded
	case errors.Is(err, ErrInvalid):
		trace.Outcome = Invalid
	case errors.Is(err, ErrModerated):
		trace.Outcome = Moderated
	}
	spent := usage.InputTokens + usage.OutputTokens
	if spent == 0 && err == nil { // the server does not count
		spent = most
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	s.left.Tokens += most - spent
	s.calls = append(s.calls, trace)
	return result, err
}

// estimate errs high: a token is seldom less than three bytes.
func estimate(texts ...string) int {
	bytes := 0
	for _, text := range texts {
		bytes += len(text)
	}
	return bytes/3 + 1
}
