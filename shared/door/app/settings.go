package app

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/platform/model"
	"github.com/tome/tome/shared/platform/model/qwen"
	"github.com/tome/tome/shared/platform/seal"
)

// A Platform is what runs the process.
type Platform int

// The platforms.
const (
	PlainPort Platform = iota // a laptop, or any server
	FunctionCompute
	Lambda
)

// Settings are what the environment says. .env.example describes each.
type Settings struct {
	Platform   Platform
	Addr       string // where a function's binary listens
	Home       string // local data; empty if the user has no home folder
	SecretKey  []byte // encrypts credentials; locally one is made on first use
	WebhookURL string // where git hosts reach the webhook function
	Domain     string // the host name at which browsers reach the console, besides loopback
	RateLimit  int    // requests a minute, of one token or one project's webhook; 0 for any number
	Lifetimes  memory.Lifetimes

	SigningSeed []byte // of the Ed25519 key that signs receipts; see [App.SigningKey]

	Cloud       *CloudSettings // nil on a laptop
	Qwen        *qwen.Config   // nil for no model; empty fields take the driver's defaults
	ModelBudget model.Budget   // what one enrichment may spend
}

// ReadSettings reports every setting that is wrong, not only the first.
func ReadSettings(getenv func(string) string) (Settings, error) {
	env := environment{getenv: getenv}
	defaults := memory.DefaultLifetimes()
	platform, addr, home := PlainPort, "127.0.0.1:9000", defaultHome(getenv)
	switch scratch := filepath.Join(os.TempDir(), "tome"); {
	case env.anySet("AWS_LAMBDA_RUNTIME_API"):
		platform, home = Lambda, scratch
	case env.anySet("FC_FUNCTION_NAME", "FC_INSTANCE_ID", "FC_CUSTOM_LISTEN_PORT"):
		platform, home = FunctionCompute, scratch
		addr = "0.0.0.0:" + cmp.Or(env.text("FC_CUSTOM_LISTEN_PORT"), "9000")
	}
	s := Settings{
		Platform:    platform,
		Addr:        cmp.Or(env.text("TOME_ADDR"), addr),
		Home:        cmp.Or(env.text("TOME_HOME"), home),
		SecretKey:   env.key("TOME_SECRET_KEY"),
		SigningSeed: env.key("TOME_SIGNING_KEY"),
		WebhookURL:  strings.TrimSuffix(env.text("TOME_WEBHOOK_URL"), "/"),
		Domain:      env.text("TOME_DOMAIN"),
		RateLimit:   env.number("TOME_RATE_LIMIT", 120_000),
		Lifetimes: memory.Lifetimes{
			Project: env.number("TOME_PROJECT_TTL_DAYS", defaults.Project),
			Card:    env.number("TOME_CARD_TTL_DAYS", defaults.Card),
			Event:   env.number("TOME_EVENT_TTL_DAYS", defaults.Event),
			Task:    env.number("TOME_TASK_TTL_DAYS", defaults.Task),
		},
		Cloud: env.cloud(platform),
		Qwen:  env.qwen(),
		ModelBudget: model.Budget{
			Calls:  env.number("TOME_MAX_MODEL_CALLS", 500),
			Tokens: env.number("TOME_MAX_MODEL_TOKENS", 1_000_000),
		},
	}
	return s, errors.Join(env.problems...)
}

func (e *environment) qwen() *qwen.Config {
	if !e.anySet("QWEN_API_KEY", "QWEN_BASE_URL") {
		return nil
	}
	return &qwen.Config{
		APIKey:     e.text("QWEN_API_KEY"),
		BaseURL:    e.address("QWEN_BASE_URL"),
		Chat:       e.text("QWEN_CHAT_MODEL"),
		Careful:    e.text("QWEN_JUDGE_MODEL"),
		Embedding:  e.text("QWEN_EMBEDDING_MODEL"),
		Dimensions: e.number("QWEN_EMBEDDING_DIMENSIONS", 0),
		Rerank:     e.text("QWEN_RERANK_MODEL"),
		RerankURL:  e.address("QWEN_RERANK_URL"),

		EmbeddingURL: e.address("QWEN_EMBEDDING_URL"),
		Trust:        e.choice("QWEN_EXAM", "on", "off") == "off",

		Vision:        e.text("QWEN_VISION_MODEL"),
		Transcription: e.text("QWEN_ASR_MODEL"),
		Speech:        e.text("QWEN_TTS_MODEL"),
	}
}

// defaultHome returns Tome's folder in the user's data folder.
func defaultHome(getenv func(string) string) string {
	data := getenv("XDG_DATA_HOME")
	switch home := getenv("HOME"); {
	case data != "":
	case runtime.GOOS == "windows":
		data = getenv("LocalAppData")
	case home != "" && runtime.GOOS == "darwin":
		data = filepath.Join(home, "Library", "Application Support")
	case home != "":
		data = filepath.Join(home, ".local", "share")
	}
	if data == "" {
		return ""
	}
	return filepath.Join(data, "tome")
}

// environment reads variables and collects what is wrong with them.
type environment struct {
	getenv   func(string) string
	problems []error
}

func (e *environment) text(name string) string { return strings.TrimSpace(e.getenv(name)) }

func (e *environment) anySet(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return e.text(name) != "" })
}

// address reads a service's URL. A wrong one is not repeated: it may hold a password.
func (e *environment) address(name string) string {
	text := strings.TrimRight(e.text(name), "/")
	if u, err := url.Parse(text); text != "" && (err != nil || u.Host == "" || (u.Scheme != "https" && u.Scheme != "http")) {
		e.problems = append(e.problems, fmt.Errorf("%s must be a URL that starts with https:// or http://", name))
	}
	return text
}

// choice reads one of a few words, of which the first is the default.
func (e *environment) choice(name string, words ...string) string {
	word := cmp.Or(strings.ToLower(e.text(name)), words[0])
	if !slices.Contains(words, word) {
		e.problems = append(e.problems, fmt.Errorf("%s must be %s, not %q", name, strings.Join(words, " or "), word))
	}
	return word
}

func (e *environment) number(name string, fallback int) int {
	text := e.text(name)
	if text == "" {
		return fallback
	}
	n, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		e.problems = append(e.problems, fmt.Errorf("%s must be a whole number, 0 or more, not %q", name, text))
	}
	return int(n)
}

func (e *environment) key(name string) []byte {
	text := e.text(name)
	if text == "" {
		return nil
	}
	key, err := hex.DecodeString(text)
	if err != nil || len(key) != seal.KeyBytes {
		e.problems = append(e.problems,
			fmt.Errorf("%s must be %d hexadecimal digits; `openssl rand -hex %d` makes them", name, 2*seal.KeyBytes, seal.KeyBytes))
	}
	return key
}

// CacheDir returns the folder for what can be made again, or "" if there is none.
func (s Settings) CacheDir() string {
	if s.Home == "" {
		return ""
	}
	return filepath.Join(s.Home, "cache")
}

// GitCacheDir returns the folder for what makes `git status` quicker, or "".
func (s Settings) GitCacheDir() string {
	if s.Home == "" {
		return ""
	}
	return filepath.Join(s.CacheDir(), "git-index")
}
