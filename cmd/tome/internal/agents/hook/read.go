package hook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tome/tome/cmd/tome/internal/agents/hook/excerpt"
	"github.com/tome/tome/cmd/tome/internal/agents/hook/queue"
	"github.com/tome/tome/shared/text/plaintext"
)

const (
	maxPayloadBytes = 16 << 20
	maxMessageBytes = 64 << 10
)

// A payload has the fields of every client's events.
type payload struct {
	Event          string   `json:"hook_event_name"`
	SessionID      string   `json:"session_id"`
	ConversationID string   `json:"conversation_id"`
	AgentID        string   `json:"agent_id"` // of a subagent
	Dir            string   `json:"cwd"`
	Roots          []string `json:"workspace_roots"`
	CursorVersion  string   `json:"cursor_version"`
	Transcript     string   `json:"transcript_path"`
	Timestamp      string   `json:"timestamp"`

	Source    string `json:"source"`
	Prompt    string `json:"prompt"`
	Submitted string `json:"submitted_prompt"` // before Qwen Code expanded its files and commands
	LastReply string `json:"last_assistant_message"`
	Text      string `json:"text"`
	Response  string `json:"prompt_response"`
	Status    string `json:"status"`
	Trigger   string `json:"trigger"`

	Background []backgroundTask `json:"background_tasks"`

	Command      string       `json:"command"`
	Output       string       `json:"output"`
	ToolUseID    string       `json:"tool_use_id"`
	ToolInput    toolInput    `json:"tool_input"`
	ToolResponse toolResponse `json:"tool_response"`
	Error        string       `json:"error"`
	Interrupted  bool         `json:"is_interrupt"`
}

// A backgroundTask is a subagent, or a command, that goes on after the agent has stopped.
type backgroundTask struct {
	Type      string `json:"type"`
	AgentType string `json:"agent_type"`
	Status    string `json:"status"`
}

// awaited reports whether the turn goes on when the task ends. A server or a teammate may never end.
func (b backgroundTask) awaited() bool {
	return b.Status == "running" && (b.Type == "subagent" || b.Type == "" && b.AgentType != "")
}

type toolInput struct {
	File            string `json:"file_path"`
	Notebook        string `json:"notebook_path"`
	Directory       string `json:"directory"` // of a command
	DirPath         string `json:"dir_path"`  // the same, in Gemini CLI
	Command         string `json:"command"`
	RunInBackground bool   `json:"run_in_background"`
	IsBackground    bool   `json:"is_background"`
}

// A toolResponse is an object, or just the output.
type toolResponse struct {
	Stdout      string `json:"stdout"`
	Stderr      string `json:"stderr"`
	Content     string `json:"llmContent"`
	Interrupted bool   `json:"interrupted"`
	Background  string `json:"backgroundTaskId"`
}

func (t *toolResponse) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte(`"`)) {
		return json.Unmarshal(data, &t.Stdout)
	}
	type fields toolResponse
	return decode(data, (*fields)(t))
}

// decode passes over a field of an unexpected type, since tools differ in theirs.
func decode(data []byte, into any) error {
	err := json.Unmarshal(data, into)
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); mistyped {
		return nil
	}
	return err
}

// An event is a payload in Tome's terms, with no secret in it.
type event struct {
	client, name string // the client, and its name for the event
	kind         kind
	session, dir string
	agent        string // the subagent that it comes from, if any
	takesPack    bool   // the reply can carry a pack
	stamp        string // the same only for two hooks on one occurrence, or empty

	source    string // of a start: startup, resume, clear or compact
	text      string // of a prompt or a reply
	synthetic bool   // the prompt may have been written by the client, not the user
	abandoned bool   // the turn was cut short
	result    TestRun
	files     []string // that a tool has read or edited, from dir or absolute
}

// read turns a client's payload into an event. One that Tome has no use for is of
// the kind ignored.
func read(clientName string, in io.Reader) (event, error) {
	d := dialectOf(clientName)
	if d.events == nil {
		return event{}, fmt.Errorf("unknown client: choose from %s, git", strings.Join(Clients(), ", "))
	}
	p, err := readPayload(in)
	if err != nil {
		return event{}, err
	}
	e := event{client: clientName, name: p.Event, session: cmp.Or(p.ConversationID, p.SessionID), dir: p.folder(), source: p.Source, agent: p.AgentID}
	if e.name == "" || e.session == "" {
		return event{}, errors.New("the payload names no event or no conversation")
	}
	e.session = excerpt.Clip(excerpt.Clean(e.session, 1<<10), 100)
	if !d.flat && (p.CursorVersion != "" || p.ConversationID != "" && p.Roots != nil) {
		return e, nil // Cursor runs Claude Code's hooks as well as its own
	}
	for _, known := range d.events {
		if known.name == p.Event {
			e.kind = known.kind
		}
	}
	if p.Timestamp != "" {
		e.stamp = queue.Key(p.Event, p.Timestamp, p.ToolUseID, p.ToolInput.Command)
	}
	switch e.kind {
	case compacting:
		if e.kind, e.source = started, "compact"; p.Trigger != "manual" {
			e.kind = ignored
		}
	case prompted:
		d.readPrompt(p, &e)
	case ran, ranBadly:
		var tested bool
		e.result, tested = d.result(p, e.kind == ranBadly)
		if e.kind, e.files = ran, filesOf(p.ToolInput); !tested {
			e.kind = usedFile
		}
	case usedTool:
		e.takesPack, e.files = true, filesOf(p.ToolInput)
	case responded, stopped:
		e.text = excerpt.Clean(cmp.Or(p.LastReply, p.Text, strings.TrimSuffix(p.Response, "[no response text]")), maxMessageBytes)
		if e.abandoned = p.Status == "aborted" || p.Status == "error"; slices.ContainsFunc(p.Background, backgroundTask.awaited) {
			e.kind = responded
		}
	}
	if e.kind == usedFile && len(e.files) == 0 {
		e.kind = ignored
	}
	return e, nil
}

func (d dialect) readPrompt(p payload, e *event) {
	e.text = excerpt.Clean(Typed(cmp.Or(p.Submitted, p.Prompt)), maxMessageBytes)
	switch {
	case p.AgentID != "" || p.Prompt+p.Submitted == "":
		e.kind = ignored
	case e.text == "" || d.commands != "" && IsCustomCommand(e.text, p.Dir, d.commands):
		e.kind, e.text = woke, ""
	default:
		e.takesPack, e.synthetic = !d.flat, d.continues && p.Submitted == ""
	}
}

func readPayload(in io.Reader) (p payload, _ error) {
	data, err := io.ReadAll(io.LimitReader(in, maxPayloadBytes+1))
	if err != nil {
		return p, err
	}
	if len(data) > maxPayloadBytes {
		_, _ = io.Copy(io.Discard, in) // so that the client's write succeeds
		return p, fmt.Errorf("the payload is over %d MiB", maxPayloadBytes>>20)
	}
	if data, err = plaintext.Decode(data); err == nil {
		err = decode(data, &p)
	}
	if err != nil {
		return p, fmt.Errorf("the payload is not JSON: %w", err)
	}
	return p, nil
}

// folder is empty if the payload names none, which then means the hook's own.
func (p payload) folder() string {
	if len(p.Roots) == 0 {
		return p.Dir
	}
	if root := strings.TrimPrefix(p.Roots[0], "/"); filepath.VolumeName(root) != "" { // as in /c:/src
		return root
	}
	return p.Roots[0]
}
