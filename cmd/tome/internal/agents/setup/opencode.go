package setup

import (
	_ "embed"
	"errors"
	"strings"
)

// pluginFile is all that OpenCode needs. It has no hooks that run a command, so a plugin
// runs "tome hook opencode" as Claude Code would, and adds the MCP server too.
const pluginFile = "plugins/tome.js"

const pluginMark = "// Connects OpenCode to Tome."

//go:embed opencode.js
var plugin string

var errForeignPlugin = errors.New("the plugin was not written by 'tome setup'")

func (r *run) planPlugin(a agent) error {
	_, path := r.files(a, r.Global)
	server, hook := r.command(!r.Global, "mcp"), r.command(!r.Global, "hook", a.name)
	list := func(c command) string { return stringList(append([]string{c.Program}, c.Args...)) }
	return r.configure(a.name, path, "a plugin that runs: "+server.String()+", and "+hook.String(), func(text string) (string, error) {
		switch {
		case text != "" && !strings.HasPrefix(text, pluginMark):
			return "", errForeignPlugin
		case r.Remove:
			return "", nil
		}
		return strings.NewReplacer("SERVER_COMMAND", list(server), "HOOK_COMMAND", list(hook), "\n", lineEnd(text)).Replace(plugin), nil
	})
}
