package doctor

import (
	"context"
	"errors"
	"fmt"

	"github.com/tome/tome/shared/app"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/model"
)

// modelProbes returns one small call for each model that is in use.
func modelProbes(m model.Set) []probe {
	if m == (model.Set{}) {
		return []probe{known("model", ok("none is configured, so answers are keyless"))}
	}
	chat := func(role model.Role, careful bool) func(context.Context) (model.Usage, error) {
		return func(ctx context.Context) (model.Usage, error) {
			_, usage, err := m.Chat.Chat(ctx, model.Prompt{
				Role: role, Careful: careful, MaxTokens: 16, Instructions: `Reply with the JSON object {"ok": true}.`, Data: []byte("{}"),
			})
			return usage, err
		}
	}
	var probes []probe
	add := func(name, configured, host, variable string, call func(context.Context) (model.Usage, error)) {
		probes = append(probes, probe{name + " model", func(ctx context.Context) client.Check {
			_, err := call(ctx)
			return judgeModel(fmt.Sprintf("%s at %s", configured, host), variable, err)
		}})
	}
	off := func(name string) { probes = append(probes, known(name+" model", ok("switched off"))) }
	if m.Chat == nil {
		off("chat")
	} else {
		info := m.Chat.Info()
		add("chat", info.Chat, info.Host, "QWEN_CHAT_MODEL", chat(model.Answering, false))
		if info.Careful != info.Chat {
			add("judge", info.Careful, info.Host, "QWEN_JUDGE_MODEL", chat(model.Synthesis, true))
		}
	}
	if m.Embedder == nil {
		off("embedding")
	} else {
		info := m.Embedder.EmbedderInfo()
		add("embedding", info.Name, info.Host, "QWEN_EMBEDDING_MODEL", func(ctx context.Context) (model.Usage, error) {
			_, usage, err := m.Embedder.Embed(ctx, []string{"trial"})
			return usage, err
		})
	}
	if m.Reranker == nil {
		off("rerank")
	} else {
		info := m.Reranker.RerankerInfo()
		add("rerank", info.Name, info.Host, "QWEN_RERANK_MODEL", func(ctx context.Context) (model.Usage, error) {
			_, usage, err := m.Reranker.Rerank(ctx, "trial", []string{"trial"})
			return usage, err
		})
	}
	return probes
}

// localModelProbes has none for a function in the cloud that has no local model.
func localModelProbes(a *app.App) []probe {
	switch info := a.CheckLocalModel(); {
	case info.Problem != "":
		return []probe{known("local model", warning(info.Problem, "Tome works without it. `tome model pull` mends the one in the cache."))}
	case info.Ready:
		return []probe{known("local model", ok("%s is ready", info.Name))}
	case a.Settings.Platform != app.PlainPort:
		return nil
	default:
		return []probe{known("local model", ok("%s; `tome model status` says more", info.State))}
	}
}

func judgeModel(which, variable string, err error) client.Check {
	if err == nil {
		return ok("%s answers", which)
	}
	err = fmt.Errorf("%s: %w", which, err)
	switch {
	case errors.Is(err, model.ErrUnsupported):
		return warning(err.Error(), fmt.Sprintf("Tome works without it. Set %s to a model that the server has, or to off.", variable))
	case errors.Is(err, model.ErrDenied):
		return failed(err, fmt.Sprintf("Check QWEN_API_KEY, that QWEN_BASE_URL is in the key's region, the name in %s, and the account's balance.", variable))
	case errors.Is(err, model.ErrRejected):
		return failed(err, fmt.Sprintf("Set %s to a model of the right kind that the server has.", variable))
	}
	return failed(err, "Check QWEN_BASE_URL and the network, or try again later. Until then answers are keyless.")
}
