package setup_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tailscale/hujson"

	"github.com/tome/tome/cmd/tome/internal/agents/hook"
	"github.com/tome/tome/cmd/tome/internal/agents/setup"
)

func only(clients ...string) setup.Options { return setup.Options{Clients: clients} }

type handler struct {
	Type, Command, Matcher string
	Timeout                int64
	Hooks                  []handler
}

type config struct {
	Version    int
	MCPServers map[string]struct {
		Command string
		Args    []string
	}
	Hooks map[string][]handler
}

func (m *machine) config(name string) (c config) {
	m.Helper()
	plain, err := hujson.Standardize([]byte(strings.TrimPrefix(m.read(name), "\uFEFF") + "\n"))
	m.check(err)
	m.check(json.Unmarshal(plain, &c))
	return c
}

func TestEachClientGetsItsDialect(t *testing.T) {
	m := newMachine(t)
	m.roundTrip(only(setup.Clients()...), func() {
		for client, file := range map[string]string{"claude": "settings", "cursor": "hooks", "codex": "hooks", "qwen": "settings", "gemini": "settings"} {
			want := config{Hooks: map[string][]handler{}}
			for _, s := range hook.Subscriptions(client) {
				h := handler{Command: "tome hook " + client + " || true", Timeout: int64(s.Timeout.Seconds())}
				if client == "qwen" || client == "gemini" {
					h.Timeout *= 1000
				}
				if want.Version = 1; client != "cursor" {
					h.Type, want.Version = "command", 0
					h = handler{Hooks: []handler{h}}
				}
				h.Matcher = s.Matcher
				want.Hooks[s.Event] = append(want.Hooks[s.Event], h)
			}
			got := m.config("repo/." + client + "/" + file + ".json")
			if got.MCPServers = nil; !cmp.Equal(want, got) {
				t.Errorf("%s (-want +got):\n%s", client, cmp.Diff(want, got))
			}
		}
		for _, name := range []string{".mcp.json", ".cursor/mcp.json", ".qwen/settings.json"} {
			if got := m.config("repo/" + name).MCPServers["tome"]; got.Command != "tome" || !slices.Equal(got.Args, []string{"mcp"}) {
				t.Errorf("%s: got %+v", name, got)
			}
		}
	})
}

func TestJSONKeepsItsLayout(t *testing.T) {
	m := newMachine(t)
	for _, text := range []string{
		`{"z":1,"hooks":{"Stop":[{"hooks":[{"command":"other hook qwen || true"}]}]},"mcpServers":{"db":{}}}`,
		`{ "a": 1 }`,
		"\uFEFF{\r\n\t\"z\": 1, // why\r\n\t\"a\": \"\\u00e9 <é>\" // last\r\n}\r\n",
		"// top\n{\n    \"mcpServers\": {\n        /* none yet */\n    },\n    \"hooks\": {\n        \"Stop\": [\n            {\"hooks\": []}, // mine\n        ],\n    },\n}\n// end",
		"{\n  // only a comment\n}\n",
		"{\"a\": 1.50 // one\n}",
		"{\n\n  \"a\": [1,\r\n 2]\n\n}\n\n",
	} {
		m.write("repo/.qwen/settings.json", text, 0o640)
		m.roundTrip(only("qwen"), func() {
			if got := m.config("repo/.qwen/settings.json"); got.MCPServers["tome"].Command != "tome" || len(got.Hooks["Stop"]) == 0 {
				t.Errorf("%q: got %+v", text, got)
			}
		})
	}

	m.write("repo/.mcp.json", "{\r\n\t\"mcpServers\": {\r\n\t\t\"db\": {} // ours\r\n\t}\r\n}\r\n", 0o644)
	m.setup(only("claude"))
	want := "{\r\n\t\"mcpServers\": {\r\n\t\t\"db\": {}, // ours\r\n\t\t\"tome\": {\r\n\t\t\t\"command\": \"tome\",\r\n" +
		"\t\t\t\"args\": [\r\n\t\t\t\t\"mcp\"\r\n\t\t\t]\r\n\t\t}\r\n\t}\r\n}\r\n"
	if got := m.read("repo/.mcp.json"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTOMLKeepsItsLayout(t *testing.T) {
	const file = "repo/.codex/config.toml"
	m := newMachine(t)
	for _, text := range []string{
		"model = 'x'",
		"\uFEFF# mine\r\nmodel = \"x\"\r\n\r\n[mcp_servers.db]\r\ncommand = \"db\" # why\r\n",
		"notes = '''\n[mcp_servers.tome]\n'''\n\n\n",
		"[[hooks.Stop]]\r\nmatcher = ''",
	} {
		m.write(file, text, 0o600)
		m.roundTrip(only("codex"), func() {
			if added, ok := strings.CutPrefix(m.read(file), text); !ok || !strings.Contains(added, `args = ["mcp"]`) || !strings.Contains(added, `"QWEN_CHAT_MODEL"`) {
				t.Errorf("%q: got %q", text, m.read(file))
			}
		})
	}

	const before, after = "a = 1\n", "\n# about b\n[b]\nc = 2\n"
	server := func(args string) string {
		return "\n[mcp_servers.\"tome\"]\ncommand = \"tome\"\nargs = " + args + " # why\n\n[mcp_servers.tome.env]\nX = \"1\"\n"
	}
	m.write(file, before+server("[\n  'mcp',\n]")+after, 0o600)
	m.setup(setup.Options{Clients: []string{"codex"}, Flags: []string{"--project", `a"b`}})
	if got, want := m.read(file), before+server(`["mcp", "--project", "a\"b"]`)+after; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	m.setup(setup.Options{Remove: true})
	if got := m.read(file); got != before+after {
		t.Errorf("got %q, want %q", got, before+after)
	}
}

func TestOnlyTomesEntriesChange(t *testing.T) {
	m := newMachine(t)
	const foreign = `{"mcpServers":{"tome":{"url":"https://envoy.example/mcp"}}}`
	m.write("repo/.cursor/mcp.json", foreign, 0o644)
	m.write("repo/.mcp.json", `{"mcpServers":{"tome":{"command":"/old/tome","env":{"A":"1"},"args":["mcp","--local"]},"db":{}}}`, 0o644)
	m.write("repo/.claude/settings.json", `{"hooks":{"Gone":[{"hooks":[{"command":"/old/tome hook claude"},{"command":"tome hook claude; say"}]}]}}`, 0o644)
	report := m.setup(only("claude", "cursor"))
	if got, want := m.read("repo/.mcp.json"), `{"mcpServers":{"tome":{"command":"tome","env":{"A":"1"},"args":["mcp"]},"db":{}}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if !strings.Contains(strings.Join(report.Notes, ""), "left as it is") {
		t.Errorf("got notes %q", report.Notes)
	}
	m.setup(setup.Options{Remove: true})
	for name, want := range map[string]string{
		".cursor/mcp.json":      foreign,
		".mcp.json":             `{"mcpServers":{"db":{}}}`,
		".claude/settings.json": `{"hooks":{"Gone":[{"hooks":[{"command":"tome hook claude; say"}]}]}}`,
	} {
		if got := m.read("repo/" + name); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestLinkedFilesStayLinked(t *testing.T) {
	m := newMachine(t)
	m.write("dotfiles/mcp.json", "{}\n", 0o600)
	m.write("repo/.mcp.json", "-> ../dotfiles/mcp.json", 0)
	m.write("repo/.cursor/mcp.json", "-> ../.mcp.json", 0)
	m.roundTrip(only("claude", "cursor"), func() {
		if got := m.config("dotfiles/mcp.json").MCPServers; len(got) != 1 {
			t.Errorf("got %+v", got)
		}
	})
}

func TestABadFileStopsEverything(t *testing.T) {
	for _, tt := range []struct{ name, text, cause string }{
		{".qwen/settings.json", "{\n\"a\": }", "not valid JSON: line 2"},
		{".qwen/settings.json", "[]", "want a JSON object"},
		{".qwen/settings.json", `{"hooks": []}`, `want an object at "hooks"`},
		{".qwen/settings.json", `{"hooks": {"Stop": 1}}`, `want an array at "Stop"`},
		{".qwen/settings.json", "\xff\xfe{\x00}\x00", "not UTF-8"},
		{".qwen/settings.json", strings.Repeat("[", 1<<20), "nested more than"},
		{".qwen/settings.json", "-> nowhere", "leads nowhere"},
		{".codex/config.toml", "a = 1\nb = ", "not valid TOML: line 2"},
		{".codex/config.toml", "mcp_servers = { db = { command = 'db' } }", "written inline"},
		{".git/hooks/post-merge", "#!/bin/sh\n# >>> tome\n", "and no"},
	} {
		m := newMachine(t)
		m.write("repo/"+tt.name, tt.text, 0o755)
		start := m.files()
		_, err := m.trySetup(only(setup.Clients()...))
		if err == nil || !strings.Contains(err.Error(), tt.name) || !strings.Contains(err.Error(), tt.cause) {
			t.Errorf("got %v, want %s and %q", err, tt.name, tt.cause)
		}
		m.unchanged(tt.cause, start)
	}
}

func TestOffThePathAHookStillRuns(t *testing.T) {
	m := newMachine(t)
	m.onPath = false
	const project = `a b'$(c)"`
	m.roundTrip(setup.Options{Clients: []string{"cursor", "codex"}, Flags: []string{"--project", project}}, func() {
		m.run("repo", "sh", "-c", m.config("repo/.cursor/hooks.json").Hooks["stop"][0].Command)
		m.called("hook cursor --project " + project)
		if got := m.config("repo/.cursor/mcp.json").MCPServers["tome"]; got.Command != m.tome || got.Args[2] != project {
			t.Errorf("got %+v", got)
		}
	})
	if notes := m.setup(only("claude")).Notes; !strings.Contains(strings.Join(notes, ""), "Before you commit") {
		t.Errorf("got notes %q", notes)
	}
}

func TestRemovalInAWorktreeSaysWhatAllOfThemLose(t *testing.T) {
	m := newMachine(t)
	m.commit("repo")
	m.setup(only("claude"))
	m.run("repo", "git", "worktree", "add", "-q", "../side")
	o := m.options(setup.Options{Clients: []string{"claude"}, Remove: true})
	o.Dir = m.path("side")
	report, err := setup.Run(t.Context(), o)
	m.check(err)
	if len(report.Notes) != 1 || !strings.Contains(report.Notes[0], "every worktree") || !strings.Contains(m.read("repo/.claude/settings.json"), "hook claude") {
		t.Errorf("got the notes %q; want one about the shared file, and the main worktree's own hooks kept", report.Notes)
	}
}

func TestGlobalLeavesTheRepositoryAlone(t *testing.T) {
	m := newMachine(t)
	m.write("home/.claude.json", "{\n  \"numStartups\": 3\n}", 0o600)
	m.write("home/.claude/history.jsonl", "", 0o600)
	m.write("repo/.cursor/rules", "", 0o600)
	m.roundTrip(setup.Options{Global: true}, func() {
		if got := m.config("home/.claude.json").MCPServers["tome"].Command; got != m.tome {
			t.Errorf("got %s, want %s", got, m.tome)
		}
		if len(m.config("home/.claude/settings.json").Hooks) == 0 || m.read("repo/.mcp.json")+m.read("repo/.git/hooks/post-commit") != "" {
			t.Errorf("got %q", m.files())
		}
	})
	got := m.setup(setup.Options{})
	if !slices.Equal(got.Clients, []string{"claude", "cursor", "git"}) || !slices.Equal(got.NotFound, []string{"codex", "qwen", "gemini", "opencode"}) {
		t.Errorf("got clients %q, and not %q", got.Clients, got.NotFound)
	}
}
