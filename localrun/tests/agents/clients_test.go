//go:build e2e

// Package agents_test runs real coding agents against a scripted model, with the hooks and the server that 'tome setup' gives them.
package agents_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tome/tome/localrun/mock/agentmodel"
	"github.com/tome/tome/localrun/tests/programs"
	"github.com/tome/tome/localrun/tests/testkit"
)

type step = agentmodel.Step

// An input is a tool's arguments.
type input map[string]string

// An agent is a real client, and how a model calls its tools.
type agent struct {
	programs.Program
	// settings are files under the home, and env is variables. In both $URL stands for the model's, and $ROOT for the repository.
	settings map[string]string
	env      []string
	args     []string // before the prompt
	// transcripts is a glob under the home, if Tome reads them.
	transcripts string

	shell func(command string) step
	read  func(file string) step
	edit  func(file, old, changed string) step
	mcp   func(name string, in input) step
	// delegate starts a subagent.
	delegate func(prompt string) step
	// stopsTwice says that the subagent runs in the background, and its end starts the agent again.
	stopsTwice bool
}

// platform names the npm package that holds a client's binary.
func platform() string { return "linux-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1) }

func tool(name string, in input) step { return step{Tool: name, Input: in} }

func prefixed(prefix string) func(string, input) step {
	return func(name string, in input) step { return tool(prefix+name, in) }
}

func subagent(name, kind string) func(string) step {
	return func(prompt string) step {
		return tool(name, input{"description": "Mend", "prompt": prompt, "subagent_type": kind})
	}
}

func claude() agent {
	return agent{
		Program: programs.Program{Name: "claude", NPM: []string{"@anthropic-ai/claude-code@2.1.358"}, Bin: "node_modules/@anthropic-ai/claude-code-" + platform()},
		env: []string{
			"ANTHROPIC_BASE_URL=$URL", "ANTHROPIC_API_KEY=made-up", "CLAUDE_CODE_TMPDIR=$TMPDIR", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
			"DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1", "DISABLE_AUTOUPDATER=1",
		},
		args:        []string{"--permission-mode", "acceptEdits", "--allowedTools", "Bash,Read,Edit,mcp__tome", "-p"},
		transcripts: ".claude/projects/*/*.jsonl",
		shell:       func(command string) step { return tool("Bash", input{"command": command}) },
		read:        func(file string) step { return tool("Read", input{"file_path": file}) },
		edit: func(file, old, changed string) step {
			return tool("Edit", input{"file_path": file, "old_string": old, "new_string": changed})
		},
		mcp:        prefixed("mcp__tome__"),
		delegate:   subagent("Agent", "general-purpose"),
		stopsTwice: true,
	}
}

func codex() agent {
	run := func(format string, args ...any) step { return step{Tool: "exec", Input: fmt.Sprintf(format, args...)} }
	// A command that outlasts its first wait gives its output in chunks.
	shell := func(command string) step {
		return run(`let r = await tools.exec_command({cmd: %q, yield_time_ms: 250}); text(r);
			while (r.session_id) text(r = await tools.write_stdin({session_id: r.session_id, chars: ""}))`, command)
	}
	return agent{
		Program: programs.Program{Name: "codex", NPM: []string{"@openai/codex@0.177.3"}},
		settings: map[string]string{".codex/config.toml": `model_provider = "mock"
			check_for_update_on_startup = false
			sandbox_mode = "workspace-write"
			analytics.enabled = false
			feedback.enabled = false
			features = {daemon_auto_start = false, daemon_updates = false, plugins = false, apps = false}
			model_providers.mock = {name = "mock", base_url = "$URL/v1", env_key = "MOCK_KEY", wire_api = "responses"}
			projects."$ROOT".trust_level = "trusted"
			`},
		env:         []string{"MOCK_KEY=made-up"},
		args:        []string{"exec"},
		transcripts: ".codex/sessions/*/*/*/*.jsonl",
		shell:       shell,
		read: func(file string) step {
			return shell("cd " + filepath.Dir(file) + " && sed -n 1,20p " + filepath.Base(file))
		},
		edit: func(file, old, changed string) step {
			return run("text(await tools.apply_patch(%q))", "*** Begin Patch\n*** Update File: "+file+"\n@@\n-"+old+"\n+"+changed+"\n*** End Patch")
		},
		mcp: func(name string, in input) step {
			return run("text(await tools.mcp__tome__%s(%s))", name, testkit.Must(json.Marshal(in)))
		},
	}
}

func qwen() agent {
	return agent{
		Program: programs.Program{Name: "qwen", NPM: []string{"@qwen-code/qwen-code@0.24.4"}},
		settings: map[string]string{".qwen/settings.json": `{"privacy": {"usageStatisticsEnabled": false}, "telemetry": {"enabled": false},
			"general": {"enableAutoUpdate": false}, "memory": {"enableManagedAutoMemory": false, "enableManagedAutoDream": false},
			"security": {"auth": {"selectedType": "openai"}}}`},
		env:         []string{"OPENAI_BASE_URL=$URL/v1", "OPENAI_API_KEY=made-up", "OPENAI_MODEL=qwen3-coder-plus"},
		args:        []string{"--approval-mode", "yolo", "-p"},
		transcripts: ".qwen/projects/*/chats/*.jsonl",
		shell:       func(command string) step { return tool("run_shell_command", input{"command": command}) },
		read:        func(file string) step { return tool("read_file", input{"file_path": file}) },
		edit: func(file, old, changed string) step {
			return tool("edit", input{"file_path": file, "old_string": old, "new_string": changed})
		},
		mcp:        prefixed("mcp__tome__"),
		delegate:   subagent("agent", "general-purpose"),
		stopsTwice: true,
	}
}

func gemini() agent {
	return agent{
		Program: programs.Program{Name: "gemini", NPM: []string{"@google/gemini-cli@0.72.0"}},
		settings: map[string]string{
			".gemini/settings.json": `{"privacy": {"usageStatisticsEnabled": false}, "telemetry": {"enabled": false},
				"general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}, "security": {"auth": {"selectedType": "gemini-api-key"}}}`,
			".gemini/trustedFolders.json": `{"$ROOT": "TRUST_FOLDER"}`,
		},
		env:   []string{"GOOGLE_GEMINI_BASE_URL=$URL", "GEMINI_API_KEY=made-up"},
		args:  []string{"-m", "gemini-2.5-pro", "--approval-mode", "yolo", "-p"},
		shell: func(command string) step { return tool("run_shell_command", input{"command": command}) },
		read:  func(file string) step { return tool("read_file", input{"file_path": file}) },
		edit: func(file, old, changed string) step {
			return tool("replace", input{"file_path": file, "old_string": old, "new_string": changed, "instruction": "Mend it"})
		},
		mcp: prefixed("mcp_tome_"),
	}
}

func opencode() agent {
	return agent{
		Program: programs.Program{Name: "opencode", NPM: []string{"opencode-ai@1.19.5"}, Bin: "node_modules/opencode-" + platform() + "/bin"},
		settings: map[string]string{".config/opencode/opencode.json": `{"autoupdate": false, "share": "disabled", "model": "mock/m", "permission": "allow",
			"enabled_providers": ["mock"],
			"provider": {"mock": {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": "$URL/v1", "apiKey": "made-up"}, "models": {"m": {}}}}}`},
		// Before it loads any plugin it installs a package from npm, or gives up on that.
		env: []string{
			"npm_config_offline=true", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1",
			"OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
		},
		args:  []string{"run"},
		shell: func(command string) step { return tool("bash", input{"command": command, "description": "Run it"}) },
		read:  func(file string) step { return tool("read", input{"filePath": file}) },
		edit: func(file, old, changed string) step {
			return tool("edit", input{"filePath": file, "oldString": old, "newString": changed})
		},
		mcp:      prefixed("tome_"),
		delegate: subagent("task", "general"),
	}
}
