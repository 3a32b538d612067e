package modelservers

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"net/http"
	"strings"
)

// The limits of the mocks of llama.cpp, in tokens.
const (
	contextTokens = 4096
	batchTokens   = 512
	bytesPerToken = 3
)

func serverError(format string, args ...any) treatment {
	return treatment{refusal: fmt.Sprintf(format, args...), status: http.StatusInternalServerError, kind: "server_error"}
}

// LlamaCPP takes a named tool_choice for "auto", and holds a model to JSON only by a
// schema. Without jinja it takes no tools, and says so as if it had failed.
func LlamaCPP(jinja bool) http.Handler {
	return llamaChat(func(r request) treatment {
		if r.Tools != nil && !jinja {
			return serverError("tools param requires --jinja flag")
		}
		return treatment{thinks: r.templateThinks(), calls: r.required()}
	})
}

// SmallLlamaCPP has a model that fails the exam and sees no images. Its template has no
// tools, so forcing one does nothing.
func SmallLlamaCPP() http.Handler {
	return llamaChat(func(r request) treatment {
		for kind, part := range map[string]string{"image": "image_url", "audio": "input_audio"} {
			if r.holds(`"type":"` + part + `"`) {
				return serverError("%s input is not supported - hint: if this is unexpected, you may need to provide the mmproj", kind)
			}
		}
		return treatment{weak: true, rambles: true}
	})
}

func llamaChat(treat func(request) treatment) http.Handler {
	mux := serve(func(r request) treatment {
		if n := len(r.content()) / bytesPerToken; n > contextTokens {
			refusal := fmt.Sprintf("request (%d tokens) exceeds the available context size (%d tokens), try increasing it", n, contextTokens)
			return treatment{refusal: refusal, kind: "exceed_context_size_error"}
		}
		t := treat(r)
		t.needsSchema = true
		return t
	})
	mux.Handle("POST "+BasePath+"/embeddings", notStartedWith("embeddings"))
	mux.Handle("POST "+BasePath+"/rerank", notStartedWith("reranking"))
	return mux
}

func notStartedWith(flag string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		refusal := fmt.Sprintf("This server does not support %s. Start it with `--%[1]s`", flag)
		treatment{refusal: refusal, status: http.StatusNotImplemented, kind: "not_supported_error"}.refuse(w)
	}
}

// LlamaCPPEmbeddings is llama.cpp with an embedder, which counts words. It ignores the
// dimensions that are asked for, and fails on a text that is longer than its batch.
func LlamaCPPEmbeddings() http.Handler {
	mux := serve(func(request) treatment {
		return serverError("the current context does not logits computation. skipping")
	})
	mux.Handle("POST "+BasePath+"/rerank", notStartedWith("reranking"))
	mux.HandleFunc("POST "+BasePath+"/embeddings", func(w http.ResponseWriter, req *http.Request) {
		type embedding struct {
			Index  int          `json:"index"`
			Vector [384]float32 `json:"embedding"`
		}
		var r struct{ Input []string }
		if err := json.NewDecoder(req.Body).Decode(&r); err != nil {
			serverError("%v", err).refuse(w)
			return
		}
		data := make([]embedding, len(r.Input))
		for i, text := range r.Input {
			if n := len(text) / bytesPerToken; n > batchTokens {
				serverError("input (%d tokens) is too large to process. increase the physical batch size (current batch size: %d)", n, batchTokens).refuse(w)
				return
			}
			data[i].Index = i
			for word := range strings.FieldsSeq(text) {
				data[i].Vector[crc32.ChecksumIEEE([]byte(word))%uint32(len(data[i].Vector))]++
			}
		}
		_ = json.NewEncoder(w).Encode(map[string][]embedding{"data": data}) // it fails only if the client has gone
	})
	return mux
}
