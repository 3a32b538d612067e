//go:build e2e

package agents_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tome/tome/localrun/mock/agentmodel"
	"github.com/tome/tome/localrun/tests/programs"
	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/lists"
)

// A world is a repository in which agents are set up, and their model.
type world struct {
	*testing.T
	model      agentmodel.Model
	root, home string
	expand     *strings.Replacer
}

// inWorld runs body in a namespace, with a repository that has the files.
func inWorld(t *testing.T, agents []agent, files map[string]string, body func(*world)) {
	programs.Isolated(t, lists.Map(agents, func(a agent) programs.Program { return a.Program }), func() {
		w := &world{T: t, root: filepath.Join(os.TempDir(), "shop"), home: os.Getenv("HOME")}
		server := httptest.NewServer(&w.model)
		defer server.Close()
		w.expand = strings.NewReplacer("$URL", server.URL, "$ROOT", w.root, "$TMPDIR", os.TempDir())
		w.write(filepath.Join(w.home, ".gitconfig"), "[user]\nname = Ada\nemail = ada@example.com\n")
		w.write(w.path("README.md"), "Shop sells books.\n")
		for name, text := range files {
			w.write(w.path(name), text)
		}
		w.run("git", "init", "-q", "-b", "main")
		for _, a := range agents {
			for name, text := range a.settings {
				w.write(filepath.Join(w.home, name), w.expand.Replace(text))
			}
			w.run("tome", "setup", a.Name, "--no-model")
		}
		w.run("git", "add", "-A")
		w.run("git", "commit", "-qm", "Start")
		w.run("tome", "refresh")
		body(w)
	})
}

func (w *world) path(name string) string { return filepath.Join(w.root, name) }

func (w *world) write(path, text string) {
	testkit.NoError(w, os.MkdirAll(filepath.Dir(path), 0o755))
	testkit.NoError(w, os.WriteFile(path, []byte(text), 0o644))
}

func (w *world) command(env []string, dir, program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(w.Context(), 3*time.Minute)
	w.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.WaitDelay = w.path(dir), 10*time.Second
	cmd.Env = append(cmd.Environ(), lists.Map(env, w.expand.Replace)...)
	return cmd
}

func (w *world) output(cmd *exec.Cmd) []byte {
	w.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		w.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return out
}

func (w *world) run(program string, args ...string) []byte {
	w.Helper()
	return w.output(w.command(nil, ".", program, args...))
}

// ask runs a command of tome's.
func ask[Reply any](w *world, args ...string) (reply Reply) {
	w.Helper()
	testkit.NoError(w, json.Unmarshal(w.run("tome", append(args, "--json")...), &reply))
	return reply
}

// talk starts an agent in a folder, gives it a prompt, and waits until memory has all that its hooks queued.
func (w *world) talk(a agent, dir, prompt string, flags ...string) {
	w.Helper()
	args := slices.Concat(a.args, flags, []string{prompt})
	if slices.Contains(a.args, "-p") {
		args = slices.Concat(flags, a.args, []string{prompt})
	}
	w.output(w.command(a.env, dir, a.Name, args...))
	w.run("tome", "hook", "flush")
}

// converse has a conversation in which the model takes steps, and returns the request that each answered.
func (w *world) converse(a agent, dir, prompt string, steps ...step) []string {
	w.Helper()
	script := w.model.Play(prompt, steps...)
	w.talk(a, dir, prompt)
	if got := len(script.Requests()); got != len(steps) {
		w.Fatalf("%s asked the model %d times, want %d", a.Name, got, len(steps))
	}
	return script.Requests()
}

// wantTimes checks how often the model was sent a text in one request.
func (w *world) wantTimes(what, request, text string, want int) {
	w.Helper()
	if got := strings.Count(request, text); got != want {
		w.Errorf("%s: the model got %q %d times, want %d\n%s", what, text, got, want, w.run("tome", "hook", "status"))
	}
}

// warnings returns what doctor has against an agent's hooks.
func (w *world) warnings(a agent) (details string) {
	w.Helper()
	checks := slices.DeleteFunc(ask[client.Diagnosis](w, "doctor").Checks, func(c client.Check) bool { return c.Name != a.Name+" hooks" })
	if len(checks) == 0 {
		w.Fatalf("doctor says nothing of %s", a.Name)
	}
	for _, c := range checks {
		if c.Verdict != client.VerdictOK {
			details += c.Detail + "\n"
		}
	}
	return details
}

// trustCodexHooks stores what Codex does when its user trusts the hooks under /hooks. Codex itself says what that is.
func (w *world) trustCodexHooks() {
	w.Helper()
	server := w.command(codex().env, ".", "codex", "app-server")
	in, out := testkit.Must(server.StdinPipe()), testkit.Must(server.StdoutPipe())
	testkit.NoError(w, server.Start())
	fmt.Fprintf(in, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"test","version":"1"}}}
{"method":"initialized"}
{"id":2,"method":"hooks/list","params":{"cwds":[%q]}}
`, w.root)
	var reply struct {
		ID     int
		Result struct {
			Data []struct {
				Hooks []struct{ Key, CurrentHash string }
			}
		}
	}
	for replies := json.NewDecoder(out); reply.ID != 2; {
		testkit.NoError(w, replies.Decode(&reply))
	}
	testkit.NoError(w, in.Close())
	testkit.NoError(w, server.Wait())
	file := filepath.Join(w.home, ".codex/config.toml")
	config := string(testkit.Must(os.ReadFile(file)))
	for _, h := range reply.Result.Data[0].Hooks {
		config += fmt.Sprintf("\n[hooks.state.%q]\ntrusted_hash = %q\n", h.Key, h.CurrentHash)
	}
	w.write(file, config)
}
