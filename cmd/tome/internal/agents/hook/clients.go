package hook

import "time"

// A Subscription is an event for which a client must run "tome hook CLIENT".
type Subscription struct {
	Event   string
	Matcher string // of tool names, or "" for every occurrence
	Timeout time.Duration
}

// cursorPrompt is the one event whose reply must say that the client may go on.
const cursorPrompt = "beforeSubmitPrompt"

// A kind is what an event means to Tome, whatever a client calls it.
type kind int

const (
	ignored kind = iota
	started
	compacting // the conversation is about to be compacted, in a client that does not start it again
	prompted
	woke      // the agent sets to work on something that the user did not write
	ran       // a shell command ended
	ranBadly  // a shell command failed, in a client that has an event for that
	usedFile  // a tool read or edited files, or did nothing that is kept
	usedTool  // the same, and a chance to add a pack, in a client whose prompts take none
	responded // the assistant wrote something, which may be its last word
	stopped
)

// A dialect is how one client speaks to its hooks.
type dialect struct {
	events []clientEvent
	// exitStatus says that a command which is not reported as failed exited with 0.
	exitStatus bool
	// continues says that the prompt event also fires within a turn, for text that
	// no user wrote.
	continues bool
	// flat says that replies have Cursor's form, in which a prompt takes no context.
	flat bool
	// lastChunk says that a command's payload may have only the end of its output.
	lastChunk bool
	// opensLate says that the opening must wait for a prompt. Gemini CLI puts a start's
	// context in front of the prompt, which is then no longer known for a slash command.
	opensLate bool
	// commands is the folder of custom commands, if a prompt does not show that it is one.
	commands string
}

type clientEvent struct {
	name, matcher string
	kind          kind
}

// Clients returns the names of the clients whose payloads are understood.
func Clients() []string { return []string{"claude", "cursor", "codex", "qwen", "gemini", "opencode"} }

// dialectOf gives the shell and the tools for files a subscription each. Codex trusts
// a hook by its place and its content, so one that is released must keep both.
func dialectOf(client string) dialect {
	common := func(shell, files string) []clientEvent {
		return []clientEvent{
			{"SessionStart", "", started}, {"UserPromptSubmit", "", prompted},
			{"PostToolUse", shell, ran}, {"PostToolUse", files, ran}, {"Stop", "", stopped},
		}
	}
	withFailures := func(shell, files string) []clientEvent {
		return append(common(shell, files), clientEvent{"PostToolUseFailure", shell, ranBadly})
	}
	switch client {
	case "claude":
		return dialect{events: withFailures("Bash", "Read|Edit|MultiEdit|Write|NotebookEdit"), exitStatus: true}
	case "codex":
		return dialect{events: common("Bash", "apply_patch"), lastChunk: true}
	case "qwen":
		return dialect{events: withFailures("run_shell_command", "^(read_file|edit|write_file)$"), continues: true}
	case "opencode": // as Tome's plugin speaks for it
		return dialect{events: withFailures("bash", "read|edit|write|apply_patch"), exitStatus: true}
	case "gemini":
		return dialect{opensLate: true, commands: ".gemini/commands", events: []clientEvent{
			{"SessionStart", "", started}, {"BeforeAgent", "", prompted}, {"AfterTool", "^(run_shell_command|read_file|replace|write_file)$", ran},
			{"AfterAgent", "", stopped}, {"PreCompress", "manual", compacting}, // "auto" fires before every request
		}}
	case "cursor":
		return dialect{flat: true, events: []clientEvent{
			{"sessionStart", "", started}, {cursorPrompt, "", prompted}, {"afterShellExecution", "", ran},
			{"postToolUse", "", usedTool}, {"afterAgentResponse", "", responded}, {"stop", "", stopped},
		}}
	}
	return dialect{}
}

// Subscriptions returns the events to register with one of [Clients], and nothing for any other.
func Subscriptions(client string) (all []Subscription) {
	for _, e := range dialectOf(client).events {
		all = append(all, Subscription{Event: e.name, Matcher: e.matcher, Timeout: clientTimeout})
	}
	return all
}
