// Package modelservers mocks the chat of servers that speak OpenAI's protocol, each
// with its own way of treating thinking and forced tool calls.
//
// No model runs. When the server holds it to a tool or to JSON, the reply is the
// first user message, or the answers to Tome's exam. Otherwise it is prose.
package modelservers

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/tome/tome/shared/platform/model"
)

// BasePath follows a server's address in a client's base URL.
const BasePath = "/v1"

// Prose is what a model says when nothing holds it to a form.
const Prose = "[mock] Certainly."

// thoughtTokens is what thinking takes of a reply's limit, before the reply.
const thoughtTokens = 1000

type request struct {
	Model    string
	Messages []struct {
		Role    string
		Content json.RawMessage
	}
	Tools          []struct{ Function struct{ Name string } }
	ToolChoice     json.RawMessage `json:"tool_choice"`
	ResponseFormat struct {
		Type   string
		Schema struct{ Schema json.RawMessage } `json:"json_schema"`
	} `json:"response_format"`
	Temperature *float64

	MaxTokens           int    `json:"max_tokens"`
	MaxCompletionTokens int    `json:"max_completion_tokens"`
	Effort              string `json:"reasoning_effort"`
	Thinking            *bool  `json:"enable_thinking"`
	Template            *struct {
		Thinking *bool `json:"enable_thinking"`
	} `json:"chat_template_kwargs"`
}

func (r request) forced() bool { return r.required() || strings.HasPrefix(string(r.ToolChoice), "{") }

func (r request) required() bool { return string(r.ToolChoice) == `"required"` }

func (r request) holds(text string) bool { return strings.Contains(r.content(), text) }

func (r request) content() (all string) {
	for _, m := range r.Messages {
		all += string(m.Content)
	}
	return all
}

func (r request) templateThinks() bool {
	return r.Template == nil || r.Template.Thinking == nil || *r.Template.Thinking
}

// A treatment is what a server makes of a request.
type treatment struct {
	refusal       string
	status        int    // of a refusal; 400 by default
	kind          string // the refusal's type
	thinks, calls bool

	needsSchema bool // JSON mode does nothing without one
	rambles     bool // prose goes on until it is cut off
	weak        bool // it gives the exam back, like all else
}

func (t treatment) refuse(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(cmp.Or(t.status, http.StatusBadRequest))
	fmt.Fprintf(w, `{"error": {"message": %q, "type": %q}}`, t.refusal, cmp.Or(t.kind, "invalid_request_error"))
}

// OpenAI has gpt-4.1, which does not reason; gpt-5-mini, which cannot be stopped;
// and under any other name a model that takes tools only with reasoning off.
func OpenAI() http.Handler {
	return serve(func(r request) treatment {
		t := treatment{thinks: r.Model != "gpt-4.1" && r.Effort != "none", calls: r.forced()}
		switch {
		case r.Template != nil:
			t.refusal = "Unknown parameter: 'chat_template_kwargs'."
		case r.Thinking != nil:
			t.refusal = "Unknown parameter: 'enable_thinking'."
		case r.Model == "gpt-4.1":
			if r.Effort != "" {
				t.refusal = "Unrecognized request argument supplied: reasoning_effort"
			}
		case r.MaxTokens != 0:
			t.refusal = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
		case r.Model == "gpt-5-mini" && !t.thinks:
			t.refusal = "Unsupported value: 'reasoning_effort' does not support 'none' with this model."
		case t.thinks && r.Temperature != nil && *r.Temperature != 1:
			t.refusal = "Unsupported value: 'temperature' supports only the default with this model."
		case t.thinks && r.Model != "gpt-5-mini" && r.Tools != nil:
			t.refusal = "Function tools with reasoning_effort are not supported for this model."
		}
		return t
	})
}

// Ollama ignores tool_choice, and every switch for thinking but reasoning_effort.
// Its gemma3 does not think, and takes no tools.
func Ollama() http.Handler {
	return serve(func(r request) treatment {
		if r.Model == "gemma3" && r.Tools != nil {
			return treatment{refusal: "registry.ollama.ai/library/gemma3:latest does not support tools"}
		}
		return treatment{thinks: r.Model != "gemma3" && r.Effort != "none"}
	})
}

// VLLM has no tool parser, or else one that ignores forcing.
func VLLM(parser bool) http.Handler {
	return serve(func(r request) treatment {
		if r.Tools != nil && !parser {
			return treatment{refusal: fmt.Sprintf("tool_choice=%s requires --tool-call-parser to be set", r.ToolChoice)}
		}
		return treatment{thinks: r.templateThinks()}
	})
}

func serve(treat func(request) treatment) *http.ServeMux {
	mux := http.NewServeMux()
	mux.HandleFunc("POST "+BasePath+"/chat/completions", func(w http.ResponseWriter, req *http.Request) {
		var r request
		err := json.NewDecoder(req.Body).Decode(&r)
		t := treat(r)
		if err != nil || t.calls && len(r.Tools) == 0 {
			t.refusal = "The request is malformed."
		}
		if t.refusal == "" && r.holds(`"type":"input_audio"`) {
			t.refusal = "This model takes no audio."
		}
		if t.refusal != "" {
			t.refuse(w)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		message, finish, spent := r.reply(t)
		fmt.Fprintf(w, `{"model": %q, "choices": [{"message": %s, "finish_reason": %q}], "usage": {"prompt_tokens": 10, "completion_tokens": %d}}`,
			r.Model, message, finish, spent)
	})
	return mux
}

func (r request) reply(t treatment) (message, finish string, spent int) {
	var said json.RawMessage
	for _, m := range r.Messages {
		if m.Role == "user" && said == nil {
			said = m.Content
		}
	}
	if !t.weak && r.holds("You sit an exam") {
		answers, _ := json.Marshal(model.ExamAnswers()) // strings always can be
		said, _ = json.Marshal(string(answers))
	}
	if spent = 10; t.thinks {
		spent += thoughtTokens
	}
	switch limit := cmp.Or(r.MaxCompletionTokens, r.MaxTokens, spent); {
	case limit < spent:
		return `{"content": ""}`, "length", limit
	case t.calls:
		return fmt.Sprintf(`{"content": null, "tool_calls": [{"type": "function", "function": {"name": %q, "arguments": %s}}]}`,
			r.Tools[0].Function.Name, said), "tool_calls", spent
	case r.ResponseFormat.Type == "json_object" && !t.needsSchema, r.ResponseFormat.Schema.Schema != nil:
		return fmt.Sprintf(`{"content": %s}`, said), "stop", spent
	case t.rambles:
		return fmt.Sprintf(`{"content": %q}`, Prose), "length", limit
	}
	return fmt.Sprintf(`{"content": %q}`, Prose), "stop", spent
}
