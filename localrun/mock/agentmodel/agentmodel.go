// Package agentmodel is a scripted model for real coding agents to talk to. It speaks
// the streaming APIs of Anthropic, OpenAI (chat and responses) and Gemini, and keeps
// what it was sent.
package agentmodel

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// A Step is one answer of the model: a call of a tool, or else a reply that ends the turn.
type Step struct {
	Text  string
	Tool  string
	Input any // as the client's tool takes it

	// After, if set, is waited for, and Answered is closed, so that two conversations keep an order.
	After, Answered chan struct{}
}

// A Script is the model's side of one conversation.
type Script struct {
	steps []Step
	cue   []byte

	mu       sync.Mutex
	requests []string
}

// Requests returns the body of the request that each step so far has answered.
func (s *Script) Requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// A Model is an [http.Handler]. The zero value answers everything with "OK.".
type Model struct {
	mu      sync.Mutex
	scripts []*Script
	answers int
}

// Play has the model answer with steps, in order, the requests that hold a cue: some
// words that JSON does not escape. Of several scripts whose cues a request holds, the last counts.
func (m *Model) Play(cue string, steps ...Step) *Script {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.scripts = slices.Insert(m.scripts, 0, &Script{steps: steps, cue: []byte(cue)})
	return m.scripts[0]
}

// next returns the answer to a request, and a fresh id. A request that offers no tools,
// as for a title or a summary, takes no step.
func (m *Model) next(body []byte) (Step, string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.answers++
	id := fmt.Sprint("mock", m.answers)
	i := slices.IndexFunc(m.scripts, func(s *Script) bool { return bytes.Contains(body, s.cue) })
	if i < 0 || !bytes.Contains(body, []byte(`"tools":[{`)) {
		return Step{Text: "OK."}, id
	}
	s := m.scripts[i]
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.requests) == len(s.steps) {
		return Step{Text: "OK."}, id
	}
	s.requests = append(s.requests, string(body))
	return s.steps[len(s.requests)-1], id
}

func (m *Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var write func(stream, Step, string)
	switch path := r.URL.Path; {
	case path == "/v1/messages":
		write = messages
	case path == "/v1/responses":
		write = responses
	case path == "/v1/chat/completions":
		write = chat
	case strings.HasSuffix(path, ":streamGenerateContent"):
		write = gemini
	default:
		http.NotFound(w, r)
		return
	}
	body, err := io.ReadAll(r.Body)
	if err != nil || !json.Valid(body) {
		http.Error(w, "the body is not JSON", http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	step, id := m.next(body)
	if step.After != nil {
		select {
		case <-step.After:
		case <-r.Context().Done():
		}
	}
	if write(stream{w}, step, id); step.Answered != nil {
		close(step.Answered)
	}
}
