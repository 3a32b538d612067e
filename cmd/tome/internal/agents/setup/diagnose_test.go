package setup_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tome/tome/cmd/tome/internal/agents/hook/queue"
	"github.com/tome/tome/cmd/tome/internal/agents/setup"
)

// released is Codex's hooks.json as the last release wrote it, in brief.
const released = `{"hooks":{"SessionStart":[{"hooks":[H]}],"UserPromptSubmit":[{"hooks":[H]}],` +
	`"PostToolUse":[{"matcher":"Bash","hooks":[H]}],"Stop":[{"hooks":[H]}]}}`

func (m *machine) writeReleased() string {
	text := strings.ReplaceAll(released, "H", `{"type":"command","command":"tome hook codex || true","timeout":10}`)
	m.write("repo/.codex/hooks.json", text, 0o644)
	return text
}

func TestAnUpgradeLeavesTrustedHooksInTheirPlaces(t *testing.T) {
	m := newMachine(t)
	before := m.writeReleased()
	m.setup(only("codex"))
	const added = `,{"matcher":"apply_patch","hooks":[{"type":"command","command":"tome hook codex || true","timeout":10}]}`
	if got := m.read("repo/.codex/hooks.json"); got != strings.Replace(before, `],"Stop"`, added+`],"Stop"`, 1) {
		t.Errorf("got %s", got)
	}
}

func TestOpenCodeGetsAPlugin(t *testing.T) {
	const file = "repo/.opencode/plugins/tome.js"
	m := newMachine(t)
	m.roundTrip(setup.Options{Clients: []string{"opencode"}, Flags: []string{"--project", `a"HOOK_COMMAND`}}, func() {
		if want := `const serverCommand = ["tome", "mcp", "--project", "a\"HOOK_COMMAND"]`; !strings.Contains(m.read(file), want) {
			t.Errorf("got %.400s, want %s", m.read(file), want)
		}
	})
	m.write(file, "// mine", 0o644)
	m.roundTrip(only("opencode"), func() {
		if got := m.read(file); got != "// mine" {
			t.Errorf("got %.100s", got)
		}
	})
}

func TestDiagnose(t *testing.T) {
	write := func(name, text string) func(*machine) {
		return func(m *machine) { m.write(name, strings.ReplaceAll(text, "ROOT", m.path("repo")), 0o644) }
	}
	trust := `projects."ROOT".trust_level = "trusted"` + "\n"
	for _, key := range []string{"session_start:0", "user_prompt_submit:0", "post_tool_use:0", "stop:0"} {
		trust += `hooks.state."ROOT/.codex/hooks.json:` + key + `:0".trusted_hash = "sha256:1"` + "\n"
	}
	for _, tt := range []struct {
		client string
		change func(*machine)
		want   string
	}{
		{"claude", func(*machine) {}, "^warning: are set up, and have not fired here lately\n$"},
		{"opencode", func(m *machine) { m.onPath = false }, "tome is not on PATH"},
		{"claude", func(m *machine) { m.check(os.Remove(m.path("repo/.claude/settings.local.json"))) }, "loads none when it is started in a subfolder"},
		{"claude", write("home/.claude/settings.json", `{"disableAllHooks": true}`), "disableAllHooks"},
		{"claude", write("home/.claude/settings.json", `{"hooks":`), "settings.json is not valid JSON"},
		{"claude", func(m *machine) { m.setup(setup.Options{Clients: []string{"claude"}, Global: true}) }, "may run twice"},
		{"cursor", write("repo/.cursor/hooks.json", `{}`), "Cursor is not set up"},
		{"cursor", write("repo/.cursor/hooks.json", `{"hooks": {"stop": [{"command": "/gone/tome hook cursor"}]}}`), "/gone/tome, which is not there"},
		{"codex", func(m *machine) { m.writeReleased() }, "(?s)some are missing.*does not trust this project.*skips 4 of the 4"},
		{"codex", write("home/.codex/config.toml", trust), "^[^\n]*skips 1 of the 5[^\n]*\n$"},
		{"codex", write("home/.codex/config.toml", "features.hooks = false"), "features.hooks"},
		{"qwen", func(*machine) {}, "^[^\n]*not approved[^\n]*\n$"},
		{"qwen", write("home/.qwen/mcpApprovals.json", `{"ROOT": {"tome": {"status": "approved"}}}`), "^warning: are set up"},
		{"gemini", write("home/.gemini/trustedFolders.json", `{"/": "TRUST_FOLDER", "ROOT": "DO_NOT_TRUST"}`), "does not trust this folder"},
		{"gemini", write("home/.gemini/trustedFolders.json", `{"ROOT/a": "TRUST_PARENT"}`), "^warning: are set up"},
		{"gemini", write("home/.gemini/settings.json", `{"hooksConfig": {"enabled": false}}`), "hooksConfig.enabled"},
		{"gemini", func(m *machine) {
			write("repo/pay/a.go", "")(m)
			write("home/.gemini/tmp/pay/.project_root", "ROOT/pay")(m)
			write("home/.gemini/tmp/pay/chats/session.jsonl", "{}")(m)
		}, "was started in the subfolder pay lately"},
	} {
		m := newMachine(t)
		m.setup(only(tt.client))
		tt.change(m)
		got, files := "", m.files()
		for _, c := range setup.Diagnose(t.Context(), m.options(setup.Options{}), queue.Queue{Dir: m.path("hooks"), Now: time.Now}) {
			if got += fmt.Sprintf("%s: %s\n", c.Verdict, c.Detail); c.Name != tt.client+" hooks" || c.Fix == "" {
				t.Errorf("got %+v", c)
			}
		}
		if m.unchanged("a diagnosis", files); !regexp.MustCompile(tt.want).MatchString(got) {
			t.Errorf("%s: got %q, want %q", tt.client, got, tt.want)
		}
	}
}
