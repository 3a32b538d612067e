package transcript

import (
	"cmp"
	"strings"

	"github.com/tome/tome/cmd/tome/internal/agents/hook"
)

// A qwenRecord is what a line of ~/.qwen/projects/*/chats/*.jsonl has beyond a [claudeRecord].
type qwenRecord struct {
	Provenance string `json:"provenance"`
	System     struct {
		Display     string `json:"displayText"` // a prompt as it was typed
		SentToModel bool   `json:"sentToModel"` // of a slash command
	} `json:"systemPayload"`
}

type qwenPart struct {
	Text    string `json:"text"`
	Thought bool   `json:"thought"`
	Call    struct {
		ID   string `json:"id"`
		Name string `json:"name"`
		Args struct {
			Command    string `json:"command"`
			File       string `json:"file_path"`
			Background bool   `json:"is_background"`
		} `json:"args"`
	} `json:"functionCall"`
	Result struct {
		ID       string `json:"id"`
		Response struct {
			Output string `json:"output"`
			Error  string `json:"error"`
		} `json:"response"`
	} `json:"functionResponse"`
}

type qwen struct {
	*session
	expanded bool // the next prompt is what a slash command stands for
}

func (q *qwen) read(rec record) {
	var text strings.Builder
	for _, p := range rec.Message.Parts {
		if !p.Thought {
			text.WriteString(p.Text)
		}
	}
	said := utterance{key: rec.UUID, at: rec.Timestamp, text: text.String()}
	switch {
	case rec.Sidechain:
	case rec.Subtype == "slash_command":
		q.expanded = q.expanded || rec.System.SentToModel
	case rec.Type == "user" && (rec.Subtype == "" || rec.Subtype == "mid_turn_user_message") && cmp.Or(rec.Provenance, "real_user") == "real_user":
		said.text = typed(cmp.Or(rec.System.Display, said.text))
		// With no terminal, nothing marks a command. It keeps its place, so that the numbers do not depend on its file.
		if q.expanded || rec.System.Display == "" && hook.IsCustomCommand(said.text, q.root, ".qwen/commands") {
			said.text = "/command"
		}
		q.prompt(said)
		q.expanded = false
	case rec.Type == "assistant":
		q.expanded = false
		q.answer(rec, said)
	case rec.Type == "tool_result":
		for _, p := range rec.Message.Parts {
			// A command that was refused or stopped has no report.
			if output, failed, ok := hook.Unframe(cmp.Or(p.Result.Response.Error, p.Result.Response.Output)); ok {
				q.result(utterance{key: p.Result.ID, at: rec.Timestamp, text: output}, failed)
			}
		}
	}
}

// answer takes a whole message of the model's, which ends the turn unless it calls a tool.
func (q *qwen) answer(rec record, said utterance) {
	final := true
	for _, p := range rec.Message.Parts {
		switch call := p.Call; {
		case call.Name == "":
			continue
		case call.Name == "run_shell_command" && !call.Args.Background:
			q.call(call.ID, call.Args.Command)
		case call.Name == "edit" || call.Name == "write_file":
			q.edit(rec.Dir, call.Args.File)
		}
		final = false
	}
	if final {
		q.reply(said, true)
	}
}
