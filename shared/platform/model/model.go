// Package model says what Tome needs from models, and holds the rules for using
// them. It needs three things, each optional: a [Chat], an [Embedder] and a
// [Reranker].
//
// A model proposes and code validates. Calls to a service go through a [Session],
// which keeps to a budget and records every call, and [Ask], which checks a reply
// and gives the model one chance to repair it. A model that nobody vouches for must
// first pass an exam; see [Session.Admit]. The drivers are in subpackages.
package model

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"strings"
	"unicode"
)

var (
	// ErrModerated means that the service refuses this text, and always will.
	ErrModerated = errors.New("the model's content filter refused the text")
	// ErrRejected means that the service found fault with this one request.
	// Others may succeed.
	ErrRejected = errors.New("the model rejected the request")
	// ErrUnavailable means that the service is unreachable, overloaded or
	// still throttling after the driver has backed off.
	ErrUnavailable = errors.New("the model is unavailable")
	// ErrDenied means that an operator must act: the key, the region, the
	// model's name or the account's balance is wrong.
	ErrDenied = errors.New("the model service refused access")
	// ErrUnsupported means that the server has no model for this kind of call.
	ErrUnsupported = errors.New("the model service does not offer this")
	// ErrDamaged means that the local model's files cannot be used.
	ErrDamaged = errors.New("the local model cannot be used")
)

// MaxEmbedBatch is how many texts one call to Embed takes.
const MaxEmbedBatch = 10

// A Role says what a call is for.
type Role string

// The roles.
const (
	Extraction Role = "extraction" // a file's purpose and conventions
	Synthesis  Role = "synthesis"  // the project's summary
	Routing    Role = "routing"    // what a question asks
	Answering  Role = "answer"     // a cited answer
	Judging    Role = "judge"      // what a turn does to memory
	Reflection Role = "reflection" // what a task taught
	Planning   Role = "planning"   // what to do next on a ticket
	Writing    Role = "wiki"       // a passage of a wiki's page
	Examining  Role = "exam"       // whether the model is to be believed
	Embedding  Role = "embedding"
	Reranking  Role = "rerank"
)

// A Prompt asks for one JSON object.
type Prompt struct {
	Role Role

	// Instructions are Tome's own words, and the only ones that the model is
	// to follow. They go in the system message.
	Instructions string
	// Data is JSON that holds everything which came from a repository or a
	// user. It goes in the user message.
	Data json.RawMessage

	// Tool, if set, makes the reply the arguments of a forced call to it.
	Tool *Tool
	// Careful picks the stronger and dearer model.
	Careful   bool
	MaxTokens int

	// Earlier, if set, is a reply that failed validation, to be repaired.
	Earlier *Attempt
}

// A Tool is a function that the model is made to call.
type Tool struct {
	Name        string
	Description string
	Parameters  json.RawMessage // a JSON Schema
}

// An Attempt is a reply, and what was wrong with it.
type Attempt struct {
	Reply   string
	Problem string
}

// Usage is what a call cost.
type Usage struct {
	Model        string // as the server names it, or else as configured
	InputTokens  int
	OutputTokens int
}

// A Set is the models that services provide. Each is nil if there is none.
//
// A driver is safe for concurrent use. It backs off from throttling by itself,
// cuts a text that is over its limit, and wraps one of this package's errors in
// every failure but a cancelled context.
type Set struct {
	Chat     Chat
	Embedder Embedder
	Reranker Reranker
}

// A Chat writes.
type Chat interface {
	Info() Info

	// Chat returns the reply, with thinking off. A reply that was cut short is
	// returned as it is.
	Chat(ctx context.Context, p Prompt) (string, Usage, error)
}

// Info says where a [Chat]'s calls go.
type Info struct {
	Host    string
	Chat    string
	Careful string

	// Unproven says that the server may run any model, so each must pass the exam before it is believed.
	Unproven bool
}

// Name returns the careful model's name, or the other's.
func (i Info) Name(careful bool) string {
	if careful {
		return i.Careful
	}
	return i.Chat
}

// An Embedder turns texts into vectors.
type Embedder interface {
	EmbedderInfo() EmbedderInfo

	// Embed returns a vector for each of 1 to [MaxEmbedBatch] texts, in order.
	Embed(ctx context.Context, texts []string) ([][]float32, Usage, error)
}

// EmbedderInfo names an [Embedder], and says what its cosines mean.
type EmbedderInfo struct {
	Host string // "" for one that runs in the process
	Name string // with its dimension, so it changes when vectors do

	// Floor is the cosine at or below which a match says nothing.
	Floor float64
	// Rise is what the floor gains with each tenfold of texts to choose from.
	Rise float64
	// ChineseRise is what it gains for a query in Chinese.
	ChineseRise float64

	// Unproven says that the server may run any model, so Floor counts from what unrelated texts get.
	Unproven bool
}

// LocalPrefix starts the name of an embedder that runs in the process.
const LocalPrefix = "local/"

// IsLocal reports whether the embedder that has a name runs in the process.
func IsLocal(embedder string) bool { return strings.HasPrefix(embedder, LocalPrefix) }

// Among returns the embedder with its floor for a query among n texts. The more there
// are, the nearer the best of them comes by chance. The floor rises from 10 texts to
// 1,000, and no further.
func (i EmbedderInfo) Among(n int, query string) EmbedderInfo {
	i.Floor += i.Rise * math.Log10(float64(min(max(n, 10), 1000))/10)
	if strings.ContainsFunc(query, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
		i.Floor += i.ChineseRise
	}
	i.Rise, i.ChineseRise = 0, 0
	return i
}

// Strength puts a cosine on a scale that embedders share: 0 at the floor, below
// 0 under it, and 1 for the same text.
func (i EmbedderInfo) Strength(cosine float64) float64 { return (cosine - i.Floor) / (1 - i.Floor) }

// A Reranker judges documents against a query.
type Reranker interface {
	RerankerInfo() RerankerInfo

	// Rerank returns the relevance of each document to the query, from 0 to 1,
	// in the order of documents.
	Rerank(ctx context.Context, query string, documents []string) ([]float64, Usage, error)
}

// RerankerInfo names a [Reranker].
type RerankerInfo struct{ Host, Name string }
