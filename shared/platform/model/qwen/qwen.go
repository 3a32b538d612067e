// Package qwen is the chat, embedder and reranker for Qwen on Alibaba Cloud Model
// Studio (DashScope), and for any other server that speaks OpenAI's protocol.
//
// It starts by asking for everything that DashScope offers. What a server turns
// out to lack, be it a parameter or a whole endpoint, is left out from then on.
package qwen

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tome/tome/shared/platform/model"
)

const (
	dashScopePath = "/compatible-mode/v1"
	defaultBase   = "https://dashscope-intl.aliyuncs.com" + dashScopePath

	// attemptTimeout leaves a slow server time to write the longest reply.
	attemptTimeout = 2 * time.Minute

	// similarityFloor is the cosine below which a match is taken to say nothing.
	similarityFloor = 0.45
)

// Config says which server and models to use. An empty field takes its default.
type Config struct {
	APIKey  string // a server of one's own may need none
	BaseURL string // DashScope in Singapore

	Chat      string // qwen3.6-flash; "off" for none
	Careful   string // qwen3.7-plus, but Chat if that is named and the server is not DashScope
	Embedding string // text-embedding-v4; "off" for none
	Rerank    string // qwen3-rerank; "off" for none

	// Each of these may be "off". Speech is off unless BaseURL is shaped like
	// DashScope's, since it is not part of OpenAI's protocol there.
	Vision        string // qwen3.6-flash
	Transcription string // qwen3-asr-flash
	Speech        string // qwen3-tts-flash

	// RerankURL defaults to DashScope's path on the same host if BaseURL is
	// shaped like DashScope's, and otherwise to BaseURL and "/rerank".
	RerankURL string
	// EmbeddingURL is the base URL of a server for embeddings alone. It defaults to BaseURL.
	EmbeddingURL string
	Dimensions   int // 512

	// Trust says that the chat models need pass no exam, as those of DashScope never do.
	Trust bool
}

// A Model is a client of one server.
type Model struct {
	given, config Config // without and with the defaults

	host, embeddingHost, rerankHost string

	dashScope bool
	client    *http.Client
	firstWait time.Duration

	// What the server has been found to lack.
	noEmbeddings, noRerank, noDimension atomic.Bool
	lacks                               map[string]*lacks // by model
}

// New checks the configuration. It makes no call.
func New(c Config) (*Model, error) {
	given := c
	c.APIKey = strings.TrimSpace(c.APIKey)
	if strings.ContainsFunc(c.APIKey, func(r rune) bool { return r < ' ' || r > '~' }) {
		return nil, errors.New("the model's API key holds a character that no key has; copy it again")
	}
	if c.Dimensions < 0 {
		return nil, fmt.Errorf("embeddings cannot have %d dimensions", c.Dimensions)
	}
	c.Dimensions = cmp.Or(c.Dimensions, 512)
	c.Embedding, c.Rerank = unlessOff(setting(c.Embedding, "text-embedding-v4")), unlessOff(setting(c.Rerank, "qwen3-rerank"))
	c.Vision, c.Transcription = unlessOff(setting(c.Vision, "qwen3.6-flash")), unlessOff(setting(c.Transcription, "qwen3-asr-flash"))
	c.Speech = unlessOff(setting(c.Speech, "qwen3-tts-flash"))

	c.BaseURL = strings.TrimRight(setting(c.BaseURL, defaultBase), "/")
	host, err := checkURL(c.BaseURL, c.APIKey != "")
	if err != nil {
		return nil, fmt.Errorf("the model's base URL %w", err)
	}
	root, dashScope := strings.CutSuffix(c.BaseURL, dashScopePath)
	rerankPath := "/rerank"
	if dashScope {
		rerankPath = "/compatible-api/v1/reranks"
	} else {
		c.Speech, c.Careful = "", setting(c.Careful, c.Chat)
	}
	c.Chat, c.Careful = unlessOff(setting(c.Chat, "qwen3.6-flash")), setting(c.Careful, "qwen3.7-plus")
	c.RerankURL = setting(c.RerankURL, root+rerankPath)
	rerankHost, err := checkURL(c.RerankURL, c.APIKey != "")
	if err != nil {
		return nil, fmt.Errorf("the model's rerank URL %w", err)
	}
	c.EmbeddingURL = strings.TrimRight(setting(c.EmbeddingURL, c.BaseURL), "/")
	embeddingHost, err := checkURL(c.EmbeddingURL, c.APIKey != "")
	if err != nil {
		return nil, fmt.Errorf("the model's embedding URL %w", err)
	}

	m := &Model{config: c, host: host, dashScope: dashScope, firstWait: 100 * time.Millisecond, client: &http.Client{
		Timeout: attemptTimeout,
		// A redirect would take the text to a host that the user was not told of.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	m.given, m.embeddingHost, m.rerankHost = given, embeddingHost, rerankHost
	m.lacks = map[string]*lacks{c.Chat: {}, c.Careful: {}, c.Vision: {}, c.Transcription: {}}
	m.noEmbeddings.Store(c.Embedding == "")
	m.noRerank.Store(c.Rerank == "")
	return m, nil
}

// Set returns the model in each role that is not switched off, whatever the
// server has been found to lack.
func (m *Model) Set() model.Set {
	var set model.Set
	if m.config.Chat != "" {
		set.Chat = m
	}
	if m.config.Embedding != "" {
		set.Embedder = m
	}
	if m.config.Rerank != "" {
		set.Reranker = m
	}
	return set
}

// Named is [Model.Set] without what the server is only guessed to have: on another than
// DashScope, an embedder or a reranker with neither a name nor a URL.
func (m *Model) Named() model.Set {
	set := m.Set()
	if !m.dashScope && m.given.Embedding+m.given.EmbeddingURL == "" {
		set.Embedder = nil
	}
	if !m.dashScope && m.given.Rerank+m.given.RerankURL == "" {
		set.Reranker = nil
	}
	return set
}

// Info implements [model.Chat].
func (m *Model) Info() model.Info {
	return model.Info{Host: m.host, Chat: m.config.Chat, Careful: m.config.Careful, Unproven: !m.dashScope && !m.config.Trust}
}

// EmbedderInfo implements [model.Embedder].
func (m *Model) EmbedderInfo() model.EmbedderInfo {
	name := fmt.Sprintf("%s@%d", m.config.Embedding, m.config.Dimensions)
	return model.EmbedderInfo{Host: m.embeddingHost, Name: name, Floor: similarityFloor, Unproven: !m.dashScope || m.given.EmbeddingURL != ""}
}

// RerankerInfo implements [model.Reranker].
func (m *Model) RerankerInfo() model.RerankerInfo {
	return model.RerankerInfo{Host: m.rerankHost, Name: m.config.Rerank}
}

func setting(value, fallback string) string { return cmp.Or(strings.TrimSpace(value), fallback) }

func unlessOff(name string) string {
	if strings.EqualFold(name, "off") {
		return ""
	}
	return name
}

// checkURL never quotes the URL, which may be a key in the wrong setting.
func checkURL(raw string, keyed bool) (host string, err error) {
	u, err := url.Parse(raw)
	if err != nil || u.Hostname() == "" || u.Scheme != "https" && u.Scheme != "http" {
		return "", errors.New("must look like " + defaultBase)
	}
	if u.User != nil || strings.ContainsAny(raw, "?#") {
		return "", errors.New("must hold no password, query or fragment; the key has a setting of its own")
	}
	if u.Scheme == "http" && keyed && !isLoopback(u.Hostname()) {
		return "", errors.New("must use https, or the key would travel in the clear")
	}
	return u.Host, nil
}

func isLoopback(host string) bool {
	address, _ := netip.ParseAddr(host) // a name gives the zero address
	return address.IsLoopback() || strings.EqualFold(host, "localhost")
}

// fit makes text acceptable under a limit of tokens, none of which is shorter
// than a byte. Servers refuse a blank text.
func fit(text string, tokens int) string {
	if text = strings.ToValidUTF8(text[:min(len(text), tokens)], ""); strings.TrimSpace(text) == "" {
		return "-"
	}
	return text
}
