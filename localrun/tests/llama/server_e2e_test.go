//go:build e2e

package llama

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tome/tome/localrun/tests/programs"
	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/platform/model"
	"github.com/tome/tome/shared/platform/model/qwen"
)

const chatURL, embeddingURL = "http://127.0.0.1:8080/v1", "http://127.0.0.1:8081/v1"

func TestRealLlamaCPP(t *testing.T) {
	chat, embedder := gguf(t, chatModel()), gguf(t, embeddingModel())
	programs.Isolated(t, []programs.Program{llamaCPP()}, func() {
		// The cache's type and the kind of attention are the quickest for a build with no vector code.
		serve(t, chat, "8080", "--ctx-size", "2048", "--parallel", "1", "--flash-attn", "off", "-ctk", "f32", "-ctv", "f32")
		serve(t, embedder, "8081", "--embeddings")
		t.Run("the driver", testDriver)
		t.Run("a user", testUser)
	})
}

// serve returns once the server has loaded its model.
func serve(t *testing.T, file, port string, flags ...string) {
	var log bytes.Buffer
	server := exec.CommandContext(t.Context(), "llama-server", append(flags, "--model", file, "--host", "127.0.0.1", "--port", port, "--threads", "1")...)
	server.Env, server.Stderr = append(os.Environ(), "MKL_NUM_THREADS=1"), &log
	testkit.NoError(t, server.Start())
	ended := make(chan error, 1)
	go func() { ended <- server.Wait() }()
	for {
		select {
		case err := <-ended:
			t.Fatalf("llama-server: %v\n%s", err, &log)
		case <-time.After(100 * time.Millisecond):
		}
		if resp, err := http.Get("http://127.0.0.1:" + port + "/health"); err == nil {
			if resp.Body.Close(); resp.StatusCode == http.StatusOK {
				return
			}
		}
	}
}

// testDriver holds the real server to what its mocks do.
func testDriver(t *testing.T) {
	m := testkit.Must(qwen.New(qwen.Config{BaseURL: chatURL, Chat: "smol"}))
	p := model.Prompt{Instructions: "Answer the question.", Data: []byte(`"What is the capital of France?"`), MaxTokens: 20}
	if text, _, err := m.Chat(t.Context(), p); !strings.HasPrefix(text, "{") || err != nil {
		t.Errorf("JSON mode: got %q, %v", text, err)
	}
	p.Tool = &model.Tool{Name: "answer", Description: "Give the answer.", Parameters: []byte(
		`{"type":"object","properties":{"city":{"enum":["Paris","Rome"]}},"required":["city"],"additionalProperties":false}`)}
	var reply struct{ City string }
	if text, _, err := m.Chat(t.Context(), p); err != nil || json.Unmarshal([]byte(text), &reply) != nil || reply.City == "" {
		t.Errorf("a forced tool: got %q, %v", text, err)
	}
	p.Data = bytes.Repeat([]byte("1"), 5000)
	if _, _, err := m.Chat(t.Context(), p); !errors.Is(err, model.ErrRejected) || !strings.Contains(err.Error(), "larger context") {
		t.Errorf("a long prompt: got %v", err)
	}
	if _, _, err := m.Embed(t.Context(), []string{"a"}); !errors.Is(err, model.ErrUnsupported) {
		t.Errorf("embedding with the chat's server: got %v", err)
	}
	m = testkit.Must(qwen.New(qwen.Config{BaseURL: embeddingURL}))
	if _, _, err := m.Chat(t.Context(), model.Prompt{Instructions: "Greet.", MaxTokens: 5}); !errors.Is(err, model.ErrUnsupported) {
		t.Errorf("a chat with the embedder's server: got %v", err)
	}
}

// testUser has the settings that docs/models.md gives.
func testUser(t *testing.T) {
	t.Chdir(t.TempDir())
	outside := t.TempDir()
	manual, ticket := filepath.Join(outside, "manual.md"), filepath.Join(outside, "ticket.txt")
	for path, text := range map[string]string{
		"README.md": "# Shop\n\nShop takes orders and charges them.\n",
		"retry.go":  "// Package shop charges orders.\npackage shop\n\n// Retry tries a declined charge again, with backoff.\nfunc Retry() {}\n",
		// The second passage has more tokens than the embedder's batch.
		manual: "# Refunds\n\nA refund is paid to the card within five days.\n\n# Codes\n\n" + strings.Repeat("a-1 b-2 c-3 ", 90),
		ticket: "When is my refund paid to my card?\n",
	} {
		testkit.NoError(t, os.WriteFile(path, []byte(text), 0o644))
	}
	for name, value := range map[string]string{
		"QWEN_BASE_URL": chatURL, "QWEN_CHAT_MODEL": "SmolLM2-135M-Instruct", "QWEN_EMBEDDING_URL": embeddingURL, "QWEN_EMBEDDING_MODEL": "all-MiniLM-L6-v2",
		"QWEN_RERANK_MODEL": "off", "TOME_LOCAL_MODEL": "off",
	} {
		t.Setenv(name, value)
	}
	const unfit = `failed Tome's exam \(\d of 12 right\)`
	for _, step := range []struct {
		args          []string
		want, wantNot string
	}{
		// A refresh has the most patience, so the exam is sat here however busy the machine is.
		{[]string{"refresh"}, unfit, "Sending the outlines"},
		{[]string{"remember", "Automobiles are parked in the garage", "--json"}, `"made_by":"rules"`, "notice"},
		{[]string{"search", "where do cars stay"}, "Automobiles are parked", "Not searched"},
		{[]string{"kb", "add", manual}, "manual", "keyword alone"},
		{[]string{"route", "backoff after a declined charge"}, `(?s)retry\.go.*` + unfit + "|" + unfit + `.*retry\.go`, "Nothing known"},
		{[]string{"wiki", "query", "When is a refund paid?"}, "within five days", "SmolLM2"},
		{[]string{"support", "investigate", ticket}, "within five days", "SmolLM2"},
		{[]string{"status"}, `exam +SmolLM2-135M-Instruct +1 `, "Unfinished work"},
	} {
		out := mustRun(t, exec.Command("tome", step.args...))
		t.Logf("tome %s\n%s", step.args, out)
		if !regexp.MustCompile(step.want).MatchString(out) || strings.Contains(out, step.wantNot) {
			t.Errorf("tome %s: want %q, and not %q", step.args[0], step.want, step.wantNot)
		}
	}

	// The doctor holds the exam again, and on a busy machine says instead that the server is slow.
	out, _ := exec.Command("tome", "doctor").Output()
	t.Logf("tome doctor\n%s", out)
	for _, want := range []string{`warning +chat model .*` + unfit + `|chat model +no answer within`, `ok +embedding model`} {
		if !regexp.MustCompile(want).Match(out) {
			t.Errorf("tome doctor: want %q", want)
		}
	}
}
