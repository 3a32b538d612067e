package doctor

import (
	"context"
	"errors"
	"fmt"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/model"
)

// modelProbes returns one small call for each model that is in use.
func modelProbes(m model.Model) []probe {
	if m == nil {
		return []probe{known("model", ok("none is configured, so answers are keyless"))}
	}
	info := m.Info()
	chat := func(role model.Role, careful bool) func(context.Context) (model.Usage, error) {
		return func(ctx context.Context) (model.Usage, error) {
			_, usage, err := m.Chat(ctx, model.Prompt{
				Role: role, Careful: careful, MaxTokens: 16, Instructions: `Reply with the JSON object {"ok": true}.`, Data: []byte("{}"),
			})
			return usage, err
		}
	}
	var probes []probe
	add := func(name, configured, variable string, call func(context.Context) (model.Usage, error)) {
		probes = append(probes, probe{name + " model", func(ctx context.Context) client.Check {
			if configured == "" {
				return ok("switched off")
			}
			_, err := call(ctx)
			return judgeModel(fmt.Sprintf("%s at %s", configured, info.Host), variable, err)
		}})
	}
	add("chat", info.Chat, "QWEN_CHAT_MODEL", chat(model.Answering, false))
	if info.Careful != info.Chat {
		add("judge", info.Careful, "QWEN_JUDGE_MODEL", chat(model.Synthesis, true))
	}
	add("embedding", info.Embedding, "QWEN_EMBEDDING_MODEL", func(ctx context.Context) (model.Usage, error) {
		_, usage, err := m.Embed(ctx, []string{"trial"})
		return usage, err
	})
	add("rerank", info.Rerank, "QWEN_RERANK_MODEL", func(ctx context.Context) (model.Usage, error) {
		_, usage, err := m.Rerank(ctx, "trial", []string{"trial"})
		return usage, err
	})
	return probes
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
