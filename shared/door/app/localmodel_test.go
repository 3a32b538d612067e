package app

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tome/tome/shared/platform/model"
	"github.com/tome/tome/shared/platform/model/encoder"
	"github.com/tome/tome/shared/platform/model/encoder/encodertest"
)

func TestLocalModelEmbedsWithoutASession(t *testing.T) {
	a := open(t, env{"TOME_HOME": t.TempDir(), "TOME_LOCAL_MODEL": encodertest.New(1).Write(t)})
	if a.local.opened != nil {
		t.Error("the model was opened before it was needed")
	}
	session := a.Memory.Session(a.Settings.ModelBudget)
	vectors, info, err := a.Memory.Embed(t.Context(), session, "one", "two")
	if err != nil || len(vectors) != 2 || len(vectors[1]) != encodertest.Width || !model.IsLocal(info.Name) {
		t.Errorf("got %v by %+v, %v; want two vectors by the local model", vectors, info, err)
	}
	if session != nil || a.Memory.HasChat() || a.Memory.Encoder() == nil {
		t.Errorf("got the session %v, chat %v and the encoder %v; want the encoder alone", session, a.Memory.HasChat(), a.Memory.Encoder())
	}
}

func TestHostedEmbedderWins(t *testing.T) {
	e := env{"TOME_HOME": t.TempDir(), "TOME_LOCAL_MODEL": encodertest.New(1).Write(t), "QWEN_BASE_URL": "http://127.0.0.1:1/v1"}
	if a := open(t, e); a.Hosted.Embedder != nil || a.Hosted.Reranker != nil {
		t.Errorf("got %+v, want no model that was not named in place of the local one", a.Hosted)
	}
	a := open(t, e.with(env{"QWEN_EMBEDDING_MODEL": "text-embedding-v4"}))
	if info, err := a.Memory.Embedder(); err != nil || info.Name != "text-embedding-v4@512" || a.Memory.Encoder() == nil {
		t.Errorf("got %+v, %v and the encoder %v; want the hosted embedder, and the encoder too", info, err, a.Memory.Encoder())
	}
	if info, err := open(t, e.with(env{"QWEN_EMBEDDING_MODEL": "off"})).Memory.Embedder(); err != nil || !model.IsLocal(info.Name) {
		t.Errorf("with hosted embedding off: got %+v, %v; want the local model", info, err)
	}
}

func TestDamagedLocalModelIsNamed(t *testing.T) {
	dir := encodertest.New(1).Write(t)
	if err := os.Truncate(filepath.Join(dir, encoder.WeightsFile), 100); err != nil {
		t.Fatal(err)
	}
	a := open(t, env{"TOME_HOME": t.TempDir(), "TOME_LOCAL_MODEL": dir})
	vectors, _, err := a.Memory.Embed(t.Context(), nil, "one")
	if vectors != nil || a.Memory.Encoder() != nil || !errors.Is(err, model.ErrDamaged) || !strings.Contains(err.Error(), encoder.WeightsFile) {
		t.Errorf("got %v, %v; want no vectors, and an error that names %s", vectors, err, encoder.WeightsFile)
	}
}
