package llama

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tome/tome/localrun/mock/modelservers"
	"github.com/tome/tome/localrun/tests/fixture"
	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/door/workflow"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/platform/model"
	"github.com/tome/tome/shared/platform/model/qwen"
)

const question = "charge an order"

// connect stands for a new process that has the server's chat.
func connect(t *testing.T, w *fixture.Installation, server http.Handler, trust bool) {
	s := httptest.NewServer(server)
	t.Cleanup(s.Close)
	m := testkit.Must(qwen.New(qwen.Config{BaseURL: s.URL + modelservers.BasePath, Chat: "small", Trust: trust}))
	w.OpenWith(memory.Config{Hosted: model.Set{Chat: m}, ModelBudget: model.Budget{Calls: 100, Tokens: 1e6}})
}

func saying(reply string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"choices": [{"message": {"content": %q}}]}`, reply)
	}
}

func enrich(t *testing.T, w *fixture.Installation) client.Enrichment {
	e := workflow.Enricher(w.Services)
	e.Announce = func(int, string) {}
	return testkit.Must(e.Run(t.Context(), w.At.Project))
}

func TestWeakModelIsAsGoodAsNone(t *testing.T) {
	story := func(w *fixture.Installation) string {
		observed := testkit.Must(w.Observer.Observe(t.Context(), w.At, client.Event{
			SessionID: "s", EventID: "e", SequenceNo: 1, Actor: client.User, Text: "From now on, always write commit messages in English.",
		}))
		m := observed.FinalResult.Memory
		if m == nil || observed.Notice != "" {
			t.Fatalf("got %+v, want a memory, and nothing queued", observed)
		}
		return fmt.Sprint(m.Type, m.Text, testkit.Must(w.Router.Route(t.Context(), w.At, question)).Answer)
	}
	want, w := story(fixture.Shop(t)), fixture.Shop(t)
	var requests atomic.Int32
	connect(t, w, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		saying(`{"relation": "nothing", "reason": "duplicate"}`)(w, r) // as the real model judges
	}), false)
	if got := story(w); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := enrich(t, w); !strings.Contains(got.Stopped, "exam") || len(got.Refused) > 0 {
		t.Errorf("got %+v, want it stopped by the exam", got)
	}
	if got := requests.Load(); got != 1 {
		t.Errorf("got %d requests, want the exam alone", got)
	}
}

func TestNonsenseOfATrustedModelIsNotServed(t *testing.T) {
	loop := strings.Repeat("It is a file. ", 9)
	for _, reply := range []string{
		`{"intent": "search"}`,
		`{"intent": "search", "purpose": "...", "answer": "...", "citations": [1]}`,
		`{"intent": "search", "purpose": "` + loop + `", "answer": "` + loop + `[1]"}`,
		`{"intent": "search", "answer": "See the manual [99]."}`,
	} {
		w := fixture.Shop(t)
		want := testkit.Must(w.Router.Route(t.Context(), w.At, question))
		connect(t, w, saying(reply), true)
		if got := testkit.Must(w.Router.Route(t.Context(), w.At, question)); got.Answer != want.Answer || len(got.Sources) == 0 || got.Notice == "" {
			t.Errorf("%s: got %q with the notice %q, want %q", reply, got.Answer, got.Notice, want.Answer)
		}
		if got := enrich(t, w); got.Enriched > 0 {
			t.Errorf("%s: %d files got that purpose", reply, got.Enriched)
		}
	}
}

func TestAFailedChatDoesNotStopSearchByMeaning(t *testing.T) {
	w, down := fixture.New(t), httptest.NewServer(http.NotFoundHandler())
	defer down.Close()
	embedder := httptest.NewServer(modelservers.LlamaCPPEmbeddings())
	defer embedder.Close()
	w.OpenWith(memory.Config{Hosted: testkit.Must(qwen.New(qwen.Config{BaseURL: down.URL, EmbeddingURL: embedder.URL + modelservers.BasePath})).Set()})
	a := w.Memory.NewAssist()
	a.Try(t.Context(), model.Routing, func(ctx context.Context, s *model.Session) error { return s.Admit(ctx, false) })
	if v, _ := a.Embed(t.Context(), question); a.CanChat() || v == nil {
		t.Errorf("can chat: %v, and the vector has %d dimensions; want the embedder alone", a.CanChat(), len(v))
	}
}
