package setup

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tome/tome/cmd/tome/internal/agents/hook"
)

// An agent says where a client keeps its configuration, and in what dialect.
type agent struct {
	name     string // its folder is this with a dot before it
	title    string
	programs []string // that show it to be installed
	homeVar  string   // moves the user's folder
	servers  string   // files in its folder
	hooks    string
	// personal is a file that is not committed, and that the client reads wherever in the
	// repository it starts. It gets the same hooks, and the client runs them once.
	personal string
	rootOnly bool          // started in a subfolder, it reads none of the repository's configuration
	flat     bool          // hooks are listed with no groups around them, under a version
	unit     time.Duration // of a hook's timeout
	next     string        // what the user has still to do
}

func agents() []agent {
	return []agent{
		{
			name: "claude", title: "Claude Code", programs: []string{"claude"}, homeVar: "CLAUDE_CONFIG_DIR",
			hooks: "settings.json", personal: "settings.local.json", unit: time.Second,
			next: "start a new conversation, and approve the server if it asks.",
		},
		{
			name: "cursor", title: "Cursor", programs: []string{"cursor", "cursor-agent"}, servers: "mcp.json", hooks: "hooks.json", flat: true, unit: time.Second,
			next: "turn the server on in its MCP settings.",
		},
		{
			name: "codex", title: "Codex", programs: []string{"codex"}, homeVar: "CODEX_HOME", servers: "config.toml", hooks: "hooks.json", unit: time.Second,
			next: "trust the project, then trust the hooks under /hooks. Until then it skips them without a word.",
		},
		{
			// Versions that count in seconds still read 1000 or more as milliseconds.
			name: "qwen", title: "Qwen Code", programs: []string{"qwen"}, homeVar: "QWEN_HOME",
			servers: "settings.json", hooks: "settings.json", rootOnly: true, unit: time.Millisecond,
			next: "start it again, and trust the folder if it asks. A repository's server waits for 'qwen mcp approve tome'.",
		},
		{
			name: "gemini", title: "Gemini CLI", programs: []string{"gemini"}, servers: "settings.json", hooks: "settings.json", rootOnly: true, unit: time.Millisecond,
			next: "start it again, and trust the folder if it asks.",
		},
		{name: "opencode", title: "OpenCode", programs: []string{"opencode"}, hooks: pluginFile, next: "start it again."},
	}
}

func (r *run) userFolder(a agent) string {
	switch a.name {
	case "gemini":
		return filepath.Join(cmp.Or(r.Getenv("GEMINI_CLI_HOME"), r.home), ".gemini")
	case "opencode":
		return filepath.Join(cmp.Or(r.Getenv("XDG_CONFIG_HOME"), filepath.Join(r.home, ".config")), "opencode")
	}
	return cmp.Or(r.Getenv(a.homeVar), filepath.Join(r.home, "."+a.name))
}

// isInstalled reports whether an agent is on this machine or in this repository.
func (r *run) isInstalled(a agent) bool {
	marks := []string{r.userFolder(a)}
	if !r.Global {
		marks = append(marks, filepath.Join(r.report.Root, "."+a.name), filepath.Join(r.report.Root, strings.ToUpper(a.name)+".md"))
	}
	return slices.ContainsFunc(marks, func(path string) bool {
		_, err := os.Stat(path)
		return err == nil && filepath.IsAbs(path)
	}) || slices.ContainsFunc(a.programs, func(program string) bool {
		_, err := r.LookPath(program)
		return err == nil
	})
}

// files returns an agent's files in the repository, or the user's own.
func (r *run) files(a agent, global bool) (servers, hooks string) {
	folder := filepath.Join(r.report.Root, "."+a.name)
	if global {
		folder = r.userFolder(a)
	}
	switch {
	case a.servers != "":
		servers = filepath.Join(folder, a.servers)
	case global: // Claude Code lists its servers beside its folder
		servers = filepath.Join(cmp.Or(r.Getenv(a.homeVar), r.home), ".claude.json")
	default:
		servers = filepath.Join(r.report.Root, ".mcp.json")
	}
	return servers, filepath.Join(folder, a.hooks)
}

// personalFile returns "" if the agent has none. All worktrees share that of the main one.
func (r *run) personalFile(a agent) string {
	if a.personal == "" || r.checkout == nil {
		return ""
	}
	return filepath.Join(r.mainRoot(), "."+a.name, a.personal)
}

// mainRoot returns the top of the repository's main worktree.
func (r *run) mainRoot() string {
	if filepath.Base(r.checkout.CommonDir) == ".git" {
		return filepath.Dir(r.checkout.CommonDir)
	}
	return r.checkout.Root
}

func (r *run) planAgent(a agent) error {
	r.report.Clients = append(r.report.Clients, a.name)
	plan := r.planSettings
	if a.hooks == pluginFile {
		plan = r.planPlugin
	}
	err := plan(a)
	if !r.DryRun && slices.ContainsFunc(r.report.Files, func(f File) bool { return f.Client == a.name && f.Action != Unchanged }) {
		r.advise("%s: %s", a.title, a.next)
	}
	if _, own := r.files(a, true); a.rootOnly && !r.Global && len(r.installed(a, own)) == 0 {
		r.advise("Start %s in the repository's root: in a subfolder it records nothing. 'tome setup %s --global' covers every folder.",
			a.title, a.name)
	}
	return err
}

func (r *run) planSettings(a agent) error {
	servers, hooks := r.files(a, r.Global)
	server := r.command(!r.Global, "mcp")
	setServer := r.jsonServer
	if filepath.Ext(servers) == ".toml" {
		setServer = r.tomlServer
	}
	err := r.configure(a.name, servers, "MCP server: "+server.String(), func(text string) (string, error) { return setServer(text, server) })
	if err != nil {
		return err
	}

	wanted := hook.Subscriptions(a.name)
	var events []string
	for _, s := range wanted {
		events = append(events, s.Event)
	}
	// A teammate may have no tome, or one so old that it answers with status 2,
	// which agents take as an order to block the prompt.
	line := r.command(!r.Global, "hook", a.name).String() + " || true"
	entry := "hooks on " + strings.Join(slices.Compact(events), ", ") + ": " + line
	if r.Remove {
		wanted = nil
	}
	setHooks := func(text string) (string, error) { return r.jsonHooks(text, a, wanted, line) }
	if err := r.configure(a.name, hooks, entry, setHooks); err != nil || r.personalFile(a) == "" {
		return err
	}
	if err := r.configure(a.name, r.personalFile(a), "the same hooks, for a start in a subfolder", setHooks); err != nil {
		return err
	}
	if r.Remove && r.mainRoot() != r.checkout.Root && len(r.installed(a, r.personalFile(a))) > 0 {
		r.note("%s reads %s in every worktree, so its hooks go too. To have them back, run 'tome setup %s' in another.", a.title, r.personalFile(a), a.name)
	}
	return r.planExclude(a)
}

// planExclude keeps an agent's personal file out of git, if setup creates it, and until setup deletes it.
func (r *run) planExclude(a agent) error {
	path := filepath.Join(r.checkout.CommonDir, "info", "exclude")
	lines := "# tome setup\n/." + a.name + "/" + a.personal + "\n"
	personal, err := r.open(r.personalFile(a), 0o644)
	if err != nil {
		return err
	}
	return r.configure(a.name, path, "ignores ."+a.name+"/"+a.personal, func(text string) (string, error) {
		switch {
		case r.Remove && personal.after == "":
			return strings.Replace(text, lines, "", 1), nil
		case r.Remove || personal.exists || strings.Contains(text, lines):
			return text, nil
		}
		return lines + text, nil
	})
}
