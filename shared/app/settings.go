package app

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"github.com/tome/tome/shared/internal/seal"
	"github.com/tome/tome/shared/memory"
)

// Settings are what the environment says. .env.example describes each.
type Settings struct {
	Home       string // local data; empty if the user has no home folder
	SecretKey  []byte // encrypts credentials; locally one is made on first use
	WebhookURL string // where git hosts reach the webhook function
	Lifetimes  memory.Lifetimes
}

// ReadSettings reports every setting that is wrong, not only the first.
func ReadSettings(getenv func(string) string) (Settings, error) {
	env := environment{getenv: getenv}
	defaults := memory.DefaultLifetimes()
	s := Settings{
		Home:       cmp.Or(env.text("TOME_HOME"), defaultHome(getenv)),
		SecretKey:  env.key("TOME_SECRET_KEY"),
		WebhookURL: strings.TrimSuffix(env.text("TOME_WEBHOOK_URL"), "/"),
		Lifetimes: memory.Lifetimes{
			Project: env.number("TOME_PROJECT_TTL_DAYS", defaults.Project),
			Card:    env.number("TOME_CARD_TTL_DAYS", defaults.Card),
		},
	}
	return s, errors.Join(env.problems...)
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
		e.problems = append(e.problems, fmt.Errorf("%s must be %d hexadecimal digits; `openssl rand -hex %d` makes them", name, 2*seal.KeyBytes, seal.KeyBytes))
	}
	return key
}
