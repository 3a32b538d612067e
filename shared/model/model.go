// Package model says what Tome needs from a language model, and holds the rules
// for using one.
//
// A model proposes and code validates. Callers go through a [Session], which
// keeps to a budget and records every call, and [Ask], which checks a reply and
// gives the model one chance to repair it. The driver is in the subpackage qwen.
package model

import (
	"context"
	"encoding/json"
	"errors"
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

// Info says where calls go.
type Info struct {
	Host      string
	Chat      string
	Careful   string
	Embedding string // with its dimension, so it changes when vectors do; "" if off
	Rerank    string // "" if off
}

// A Model is a service that writes, embeds and reranks. It is safe for
// concurrent use. A driver backs off from throttling by itself, cuts a text
// that is over the service's limit, and wraps one of this package's errors in
// every failure but a cancelled context.
type Model interface {
	Info() Info

	// Chat returns the reply, with thinking off. A reply that was cut short is
	// returned as it is.
	Chat(ctx context.Context, p Prompt) (string, Usage, error)

	// Embed returns a vector for each of 1 to [MaxEmbedBatch] texts, in order.
	Embed(ctx context.Context, texts []string) ([][]float32, Usage, error)

	// Rerank returns the relevance of each document to the query, from 0 to 1,
	// in the order of documents.
	Rerank(ctx context.Context, query string, documents []string) ([]float64, Usage, error)
}
