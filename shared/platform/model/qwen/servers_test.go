package qwen

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tome/tome/localrun/mock/dashscope"
	"github.com/tome/tome/localrun/mock/modelservers"
	"github.com/tome/tome/shared/platform/model"
)

const schema = `{"type":"object","properties":{"lantern_count":{"type":"integer"}}}`

func toolPrompt() model.Prompt {
	return model.Prompt{
		Instructions: "Count.", Data: []byte(`{"lantern_count":3}`), MaxTokens: 100,
		Tool: &model.Tool{Name: "count", Description: "Record the count.", Parameters: []byte(schema)},
	}
}

func picture() model.File { return model.File{Type: "image/png", Data: []byte("\x89PNG\r\n\x1a\n")} }

func TestOtherServers(t *testing.T) {
	for name, tc := range map[string]struct {
		server        http.Handler
		chat, careful string
		calls, thinks bool // it can be made to call a tool; it cannot be kept from thinking
	}{
		"OpenAI":                     {modelservers.OpenAI(), "gpt-5.4", "gpt-5.4", true, false},
		"OpenAI, two generations":    {modelservers.OpenAI(), "gpt-4.1", "gpt-5.4", true, false},
		"OpenAI, always reasoning":   {modelservers.OpenAI(), "gpt-5-mini", "gpt-5-mini", true, true},
		"Ollama":                     {modelservers.Ollama(), "qwen3", "qwen3", false, false},
		"Ollama, no tools":           {modelservers.Ollama(), "gemma3", "gemma3", false, false},
		"llama.cpp":                  {modelservers.LlamaCPP(true), "qwen3", "qwen3", true, false},
		"llama.cpp, no jinja":        {modelservers.LlamaCPP(false), "qwen3", "qwen3", false, false},
		"vLLM, no parser":            {modelservers.VLLM(false), "qwen3", "qwen3", false, false},
		"vLLM, a parser that lapses": {modelservers.VLLM(true), "qwen3", "qwen3", false, false},
	} {
		t.Run(name, func(t *testing.T) {
			var last []byte
			c := Config{BaseURL: modelservers.BasePath, Chat: tc.chat, Careful: tc.careful, Vision: tc.careful}
			m, requests := connect(t, c, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				last, _ = io.ReadAll(r.Body)
				r.Body = io.NopCloser(bytes.NewReader(last))
				tc.server.ServeHTTP(w, r)
			}))
			plain, careful := toolPrompt(), toolPrompt()
			plain.Tool, careful.Careful = nil, true
			for round := range 2 {
				requests.Store(0)
				if text, _, err := m.See(t.Context(), "Describe it.", picture()); text != modelservers.Prose || err != nil {
					t.Errorf("an image: got %q, %v", text, err)
				}
				for i, p := range []model.Prompt{plain, toolPrompt(), careful} {
					text, usage, err := m.Chat(t.Context(), p)
					if text != string(p.Data) || err != nil || (usage.OutputTokens > p.MaxTokens) != tc.thinks {
						t.Errorf("prompt %d: got %q, %+v, %v; want %s", i, text, usage, err, p.Data)
					}
				}
				if got := requests.Load(); round == 1 && got != 4 {
					t.Errorf("got %d requests for 4 calls, want the server's ways remembered", got)
				}
			}
			if bytes.Contains(last, []byte("tool_choice")) != tc.calls || !bytes.Contains(last, []byte("properties")) {
				t.Errorf("got %s, want the schema, in a tool only if the server calls one", last)
			}
			if _, _, err := m.Transcribe(t.Context(), model.File{Type: "audio/wav"}); !errors.Is(err, model.ErrRejected) {
				t.Errorf("a recording: got %v, want it rejected", err)
			}
		})
	}
}

func TestRepeatedCallIsCountedTwice(t *testing.T) {
	m, requests := connect(t, Config{BaseURL: modelservers.BasePath}, modelservers.VLLM(true))
	if _, usage, err := m.Chat(t.Context(), toolPrompt()); err != nil || requests.Load() != 2 || usage.InputTokens != 20 {
		t.Errorf("got %+v, %v after %d requests; want the cost of two", usage, err, requests.Load())
	}
}

func TestThoughtsAreLeftOut(t *testing.T) {
	for content, want := range map[string]string{
		"<think>{hm}</think>{}": "{}", "Maybe {a}.\n</think>\n{}": "{}", `{"a":"</think>"}`: `{"a":"</think>"}`, "<think>{hm": "",
	} {
		m, _ := connect(t, Config{}, always(200, fmt.Sprintf(`{"choices":[{"message":{"content":%q}}]}`, content)))
		if got, _, err := m.Chat(t.Context(), prompt()); strings.TrimSpace(got) != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", content, got, err, want)
		}
	}
}

func TestDefaultVisionModelIsOffered(t *testing.T) {
	m, requests := connect(t, Config{BaseURL: dashscope.BasePath}, dashscope.New(dashscope.Config{}))
	if text, _, err := m.See(t.Context(), "Describe it.", picture()); text == "" || err != nil || requests.Load() != 1 {
		t.Errorf("got %q, %v after %d requests", text, err, requests.Load())
	}
}

func TestASchemaHoldsAModelThatRambles(t *testing.T) {
	m, requests := connect(t, Config{BaseURL: modelservers.BasePath, Chat: "small"}, modelservers.SmallLlamaCPP())
	plain := toolPrompt()
	plain.Tool = nil
	for _, want := range []int32{4, 2} {
		requests.Store(0)
		for _, p := range []model.Prompt{toolPrompt(), plain} {
			if text, _, err := m.Chat(t.Context(), p); text != string(p.Data) || err != nil {
				t.Errorf("got %q, %v; want %s", text, err, p.Data)
			}
		}
		if got := requests.Load(); got != want {
			t.Errorf("got %d requests, want %d", got, want)
		}
	}
}

func TestWhatLlamaCPPCannotDoIsNotAskedAgain(t *testing.T) {
	long := prompt()
	long.Data = bytes.Repeat([]byte("1"), 20_000)
	m, requests := connect(t, Config{BaseURL: modelservers.BasePath}, modelservers.SmallLlamaCPP())
	if _, _, err := m.Chat(t.Context(), long); !errors.Is(err, model.ErrRejected) || !strings.Contains(err.Error(), "larger context") || requests.Load() != 1 {
		t.Errorf("a long prompt: got %v after %d requests", err, requests.Load())
	}
	if _, _, err := m.See(t.Context(), "Describe it.", picture()); !errors.Is(err, model.ErrUnsupported) || requests.Load() != 2 {
		t.Errorf("an image: got %v after %d requests", err, requests.Load())
	}
	m, requests = connect(t, Config{BaseURL: modelservers.BasePath}, modelservers.LlamaCPPEmbeddings())
	if _, _, err := m.Chat(t.Context(), prompt()); !errors.Is(err, model.ErrUnsupported) || requests.Load() != 1 {
		t.Errorf("a chat with an embedder: got %v after %d requests", err, requests.Load())
	}
}

func TestEmbedderOnItsOwnServerTakesALongText(t *testing.T) {
	own := httptest.NewServer(modelservers.LlamaCPPEmbeddings())
	defer own.Close()
	m, toChat := connect(t, Config{Chat: "off", EmbeddingURL: own.URL + modelservers.BasePath}, modelservers.SmallLlamaCPP())
	vectors, _, err := m.Embed(t.Context(), []string{"short", strings.Repeat("long ", 5000)})
	if len(vectors) != 2 || err != nil || toChat.Load() != 0 {
		t.Errorf("got %d vectors, %v, and %d requests to the other server", len(vectors), err, toChat.Load())
	}
	if set := m.Named(); set.Chat != nil || set.Reranker != nil || "http://"+set.Embedder.EmbedderInfo().Host != own.URL {
		t.Errorf("got %+v, want only the embedder, at %s", set, own.URL)
	}
}
