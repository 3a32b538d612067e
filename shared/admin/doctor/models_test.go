package doctor_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tome/tome/localrun/mock/dashscope"
	"github.com/tome/tome/localrun/mock/modelservers"
	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/platform/model"
)

func TestModels(t *testing.T) {
	key, wrong := rand.Text(), rand.Text()
	service := dashscope.New(dashscope.Config{APIKey: key})
	base := serve(t, service) + dashscope.BasePath
	d := diagnose(t, open(t, env{"QWEN_BASE_URL": base, "QWEN_API_KEY": key}))
	for _, name := range []string{"chat", "judge", "embedding", "rerank", "vision", "transcription", "speech"} {
		want(t, d, name+" model", client.VerdictOK, "answers")
	}
	forced := strings.Count(strings.Join(service.Requests(), ""), "tool_choice")
	if got := service.Stats(); got.Chats != 5 || forced != 2 || got.Embeddings != 1 || got.Reranks != 1 || got.Speeches != 1 {
		t.Errorf("got %+v with %d forced tools, want one call for each use of each model", got, forced)
	}

	d = diagnose(t, open(t, env{"QWEN_BASE_URL": base, "QWEN_API_KEY": wrong, "QWEN_EMBEDDING_MODEL": "off", "QWEN_RERANK_URL": base + "/none"}))
	want(t, d, "chat model", client.VerdictFailed, "QWEN_API_KEY")
	want(t, d, "embedding model", client.VerdictOK, "switched off")
	want(t, d, "rerank model", client.VerdictWarning, "QWEN_RERANK_MODEL")
	wantHidden(t, d, wrong)
}

func TestModelOfTheWrongKindIsNamed(t *testing.T) {
	base := serve(t, dashscope.New(dashscope.Config{})) + dashscope.BasePath
	for _, tc := range []struct{ check, variable, value string }{
		{"vision", "QWEN_VISION_MODEL", "qwen-vl-max"},
		{"vision", "QWEN_VISION_MODEL", "qwen-flash"},
		{"transcription", "QWEN_ASR_MODEL", "qwen3.6-flash"},
		{"speech", "QWEN_TTS_MODEL", "qwen3-asr-flash"},
	} {
		want(t, diagnose(t, open(t, env{"QWEN_BASE_URL": base, tc.variable: tc.value})), tc.check+" model", client.VerdictFailed, tc.variable)
		want(t, diagnose(t, open(t, env{"QWEN_BASE_URL": base, tc.variable: "off"})), tc.check+" model", client.VerdictOK, "switched off")
	}
}

func TestModelMustGiveAUsableReply(t *testing.T) {
	for name, tc := range map[string]struct {
		spoilt func(dashscope.Chat) bool
		failed string
	}{
		"a tool call": {func(c dashscope.Chat) bool { return c.Tool != "" }, "chat judge"},
		"JSON":        {func(c dashscope.Chat) bool { return c.Tool == "" && c.File == "" }, "chat"},
		"a file":      {func(c dashscope.Chat) bool { return c.File != "" }, "vision"},
	} {
		base := serve(t, dashscope.New(dashscope.Config{Reply: func(c dashscope.Chat) string {
			if tc.spoilt(c) {
				return ""
			}
			return c.User
		}})) + dashscope.BasePath
		var got []string
		for _, c := range diagnose(t, open(t, env{"QWEN_BASE_URL": base})).Checks {
			if c.Verdict == client.VerdictFailed {
				got = append(got, strings.TrimSuffix(c.Name, " model"))
			}
		}
		if strings.Join(got, " ") != tc.failed {
			t.Errorf("no reply to %s: %q failed, want %s", name, got, tc.failed)
		}
	}
}

func TestOtherServersPass(t *testing.T) {
	for _, server := range []http.Handler{modelservers.OpenAI(), modelservers.Ollama(), modelservers.LlamaCPP(true), modelservers.VLLM(false)} {
		d := diagnose(t, open(t, env{"QWEN_BASE_URL": serve(t, server) + modelservers.BasePath}))
		for _, name := range []string{"chat", "judge", "vision"} {
			want(t, d, name+" model", client.VerdictOK, "answers")
		}
	}
}

func TestWeakModelIsNamedAndMayBeReplaced(t *testing.T) {
	var server atomic.Pointer[http.Handler]
	server.Store(new(modelservers.SmallLlamaCPP()))
	chat := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { (*server.Load()).ServeHTTP(w, r) }))
	a := open(t, env{
		"QWEN_BASE_URL": chat + modelservers.BasePath, "QWEN_CHAT_MODEL": "any",
		"QWEN_EMBEDDING_URL": serve(t, modelservers.LlamaCPPEmbeddings()) + modelservers.BasePath,
	})
	d := diagnose(t, a)
	want(t, d, "chat model", client.VerdictWarning, "0 of 12 right")
	want(t, d, "embedding model", client.VerdictOK, "answers")
	want(t, d, "vision model", client.VerdictWarning, "QWEN_VISION_MODEL")

	server.Store(new(modelservers.LlamaCPP(true)))
	want(t, diagnose(t, a), "chat model", client.VerdictOK, "answers")
	testkit.NoError(t, a.Memory.Session(model.Budget{}).Admit(t.Context(), false)) // with no call
}

func TestEmbedderMustTellTextsApart(t *testing.T) {
	base := serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		var data []string
		for i := range model.MaxEmbedBatch {
			data = append(data, fmt.Sprintf(`{"index": %d, "embedding": [20, %[1]d]}`, i))
		}
		fmt.Fprintf(w, `{"data": [%s]}`, strings.Join(data, ","))
	}))
	want(t, diagnose(t, open(t, env{"QWEN_BASE_URL": base, "QWEN_CHAT_MODEL": "off"})), "embedding model", client.VerdictWarning, "unrelated texts")
}
