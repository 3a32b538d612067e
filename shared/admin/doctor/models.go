package doctor

import (
	"context"
	"errors"
	"fmt"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/platform/model"
)

// modelProbes returns a small call of each kind that each model is used for.
func modelProbes(core *memory.Core) []probe {
	m, session := core.Hosted, core.Session(model.Budget{Calls: 20, Tokens: 200_000})
	if session == nil {
		return []probe{known("model", ok("none is configured, so answers are keyless"))}
	}
	var probes []probe
	add := func(name, configured, host, variable string, try func(context.Context, *model.Session) error) {
		probes = append(probes, probe{name + " model", func(ctx context.Context) client.Check {
			if configured == "" {
				return ok("switched off")
			}
			return judgeModel(fmt.Sprintf("%s at %s", configured, host), variable, try(ctx, session))
		}})
	}
	chat, embedder := session.Info(), session.EmbedderInfo()
	var reranker model.RerankerInfo
	if m.Reranker != nil {
		reranker = m.Reranker.RerankerInfo()
	}
	var media model.MediaInfo
	if offered, ok := m.Chat.(model.Media); ok {
		media = offered.MediaInfo()
	}
	add("chat", chat.Chat, chat.Host, "QWEN_CHAT_MODEL", tryChat)
	if chat.Chat != "" && chat.Careful != chat.Chat {
		add("judge", chat.Careful, chat.Host, "QWEN_JUDGE_MODEL", tryJudge)
	}
	add("embedding", embedder.Name, embedder.Host, "QWEN_EMBEDDING_MODEL", tryEmbedding)
	add("rerank", reranker.Name, reranker.Host, "QWEN_RERANK_MODEL", tryRerank)
	add("vision", media.Vision, chat.Host, "QWEN_VISION_MODEL", tryVision)
	add("transcription", media.Transcription, chat.Host, "QWEN_ASR_MODEL", tryTranscription)
	add("speech", media.Speech, chat.Host, "QWEN_TTS_MODEL", trySpeech)
	return probes
}

// localModelProbes has none for a function in the cloud that has no local model.
func localModelProbes(in *Installation) []probe {
	switch info := in.LocalModel(); {
	case info.Problem != "":
		return []probe{known("local model", warning(info.Problem, "Tome works without it. `tome model pull` mends the one in the cache."))}
	case info.Ready:
		return []probe{known("local model", ok("%s is ready", info.Name))}
	case in.Cloud != nil && in.Cloud.InFunction:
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
	var orOff string
	if variable != "QWEN_CHAT_MODEL" && variable != "QWEN_JUDGE_MODEL" {
		orOff = " If you have no use for this model, set it to off."
	}
	switch {
	case errors.Is(err, model.ErrUnfit):
		return warning(err.Error(), fmt.Sprintf("Tome works without it. Serve a stronger model, name it in %s, and run this again. "+
			"QWEN_EXAM=off uses it all the same, which may make memory worse.", variable))
	case errors.Is(err, errAllAlike):
		return warning(err.Error(), "Little will be found by meaning. Serve a model that is made for embeddings, or set QWEN_EMBEDDING_MODEL to off.")
	case errors.Is(err, model.ErrUnsupported):
		return warning(err.Error(), fmt.Sprintf("Tome works without it. Set %s to a model that the server has, or to off.", variable))
	case errors.Is(err, model.ErrDenied):
		return failed(err, fmt.Sprintf("Check QWEN_API_KEY, that QWEN_BASE_URL is in the key's region, "+
			"the name in %s, and the account's balance.%s", variable, orOff))
	case errors.Is(err, model.ErrRejected), errors.Is(err, model.ErrInvalid):
		return failed(err, fmt.Sprintf("Set %s to a model of the right kind that the server has.%s", variable, orOff))
	}
	return failed(err, "Check QWEN_BASE_URL and the network, or try again later. Until then answers are keyless.")
}
