package transcript

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tome/tome/cmd/tome/internal/agents/hook"
	"github.com/tome/tome/shared/text/lazy"
)

// A codexPayload is the body of a line of ~/.codex/sessions/**/rollout-*.jsonl.
// Most things are there twice: as a response_item, which the model sees, and as
// an event_msg, which the user does.
type codexPayload struct {
	Type       string `json:"type"`
	ID         string `json:"id"`
	Dir        string `json:"cwd"`
	ForkedFrom string `json:"forked_from_id"`
	Source     struct {
		Subagent json.RawMessage `json:"subagent"`
	} `json:"source"`

	Role    string  `json:"role"`
	Phase   string  `json:"phase"`
	Content content `json:"content"`
	Message string  `json:"message"`

	CallID    string    `json:"call_id"`
	Name      string    `json:"name"`
	Arguments string    `json:"arguments"` // JSON, in a string
	Input     string    `json:"input"`
	Action    shellCall `json:"action"`
	Output    content   `json:"output"`

	Command    commandLine `json:"command"`
	Status     string      `json:"status"`
	ExitCode   *int        `json:"exit_code"`
	Aggregated string      `json:"aggregated_output"`

	Changes map[string]json.RawMessage `json:"changes"` // by path

	Item *codexPayload `json:"item"`
}

type shellCall struct {
	Command commandLine `json:"command"`
	Cmd     commandLine `json:"cmd"`
	Process json.Number `json:"session_id"` // that write_stdin waits for
}

// A commandLine is written as a string, or as a program's arguments.
type commandLine string

func (c *commandLine) UnmarshalJSON(data []byte) error {
	var args []string
	if json.Unmarshal(data, &args) != nil {
		*c = commandLine(parseContent(data).text(strings.TrimSpace))
	} else if len(args) == 3 && strings.HasSuffix(args[0], "sh") && (args[1] == "-lc" || args[1] == "-c") {
		*c = commandLine(args[2])
	} else {
		*c = commandLine(strings.Join(args, " "))
	}
	return nil
}

// compacted stands for a compaction's summary. Earlier releases imported that, so
// it keeps its place, and the events after it keep their numbers.
const compacted = "(compacted)"

type codex struct {
	*session
	parent   string // the session that this one was forked from
	dir      string
	subagent bool

	final    bool              // the held reply ends its turn, unless it turns out to be a compaction's summary
	shown    bool              // prompts come as event_msg, which holds nothing injected
	unshown  string            // the prompt that was taken before that was known
	started  map[string]string // the call that started each process that is left running
	awaiting map[string]string // the same, by the id of a later call that waits for it
}

func newCodex(meta *codexPayload, root string) *codex {
	return &codex{
		session: newSession("codex", meta.ID, root), parent: meta.ForkedFrom, dir: meta.Dir, subagent: meta.Source.Subagent != nil,
		started: map[string]string{}, awaiting: map[string]string{},
	}
}

// descendsFrom reports whether a header is one that a fork copied with its history.
func (c *codex) descendsFrom(meta *codexPayload) bool {
	if c == nil || c.parent == "" || c.parent != meta.ID {
		return false
	}
	c.parent = meta.ForkedFrom
	return true
}

func (c *codex) read(rec record) {
	switch p := rec.Payload; {
	case c.subagent:
	case rec.Type == "compacted":
		if c.held.text != "" && strings.HasSuffix(strings.TrimSpace(p.Message), c.held.text) {
			c.held.text = compacted
		}
		if c.final {
			c.endTurn()
		}
	case rec.Type == "response_item":
		if c.final {
			c.endTurn()
		}
		c.final = p.Phase == "final_answer"
		c.response(p, rec.Timestamp)
	case rec.Type == "event_msg" && p.Type == "item_completed" && p.Item != nil:
		c.event(p.Item, rec.Timestamp)
	case rec.Type == "event_msg":
		c.event(p, rec.Timestamp)
	}
}

func (c *codex) event(p *codexPayload, at string) {
	switch p.Type {
	case "user_message", "UserMessage":
		text := cmp.Or(typed(p.Message), p.Content.text(typed))
		if c.shown || text != c.unshown {
			c.prompt(utterance{at: at, text: text})
		}
		c.shown = true
	case "exec_command_end", "CommandExecution":
		if id := cmp.Or(p.CallID, p.ID); p.ExitCode != nil && p.Status != "declined" {
			c.commands[id] = string(p.Command)
			c.result(utterance{key: id, at: at, text: p.Aggregated}, *p.ExitCode != 0)
		}
	case "FileChange", "patch_apply_end":
		for _, file := range slices.Sorted(maps.Keys(p.Changes)) {
			if p.Status != "failed" && p.Status != "declined" {
				c.edit(c.dir, file)
			}
		}
	case "task_complete", "turn_complete":
		c.endTurn()
	case "turn_aborted":
		c.dropReply()
	}
}

func (c *codex) response(p *codexPayload, at string) {
	switch {
	case p.Type == "message" && p.Role == "user" && !c.shown:
		if text := p.Content.text(typed); text != "" {
			c.unshown = text
			c.prompt(utterance{at: at, text: text})
		}
	case p.Type == "message" && p.Role == "assistant" && p.Phase != "commentary":
		c.reply(utterance{key: p.ID, at: at, text: p.Content.text(strings.TrimSpace)}, false)
	case p.Type == "function_call_output":
		c.output(p, at)
	case strings.HasSuffix(p.Type, "_call"):
		call := p.Action
		switch p.Name {
		case "shell", "shell_command", "container.exec", "exec_command", "write_stdin":
			_ = json.Unmarshal([]byte(p.Arguments), &call) // Codex ran nothing that it could not read
		}
		if first, ok := c.started[call.Process.String()]; ok {
			c.awaiting[p.CallID] = first
		}
		command := string(cmp.Or(call.Command, call.Cmd))
		c.call(p.CallID, command)
		for _, file := range hook.PatchedFiles(p.Input + command) {
			c.edit(c.dir, file)
		}
	}
}

var processState = lazy.Regexp(`(?m)^(?:(?:Exit code:|Process exited with code) (-?\d+)|Process running with session ID (\d+))`)

// output reads a command's result, which is JSON or has a header of a few lines.
func (c *codex) output(p *codexPayload, at string) {
	id := cmp.Or(c.awaiting[p.CallID], p.CallID)
	delete(c.awaiting, p.CallID)
	text := p.Output.text(strings.TrimSpace)
	var result struct {
		Output   string       `json:"output"`
		Metadata codexPayload `json:"metadata"`
	}
	if json.Unmarshal([]byte(text), &result) == nil && result.Metadata.ExitCode != nil {
		c.result(utterance{key: id, at: at, text: result.Output}, *result.Metadata.ExitCode != 0)
		return
	}
	header, body, _ := strings.Cut(text, "\nOutput:")
	switch state := processState().FindStringSubmatch(header); {
	case state == nil: // refused or aborted
		delete(c.commands, id)
	case state[2] != "":
		c.started[state[2]] = id
	default:
		c.result(utterance{key: id, at: at, text: strings.TrimSpace(body)}, state[1] != "0")
	}
}
