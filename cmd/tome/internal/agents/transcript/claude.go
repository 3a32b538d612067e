package transcript

import "strings"

const interrupted = "[Request interrupted by user"

// A claudeRecord is a line of ~/.claude/projects/*/*.jsonl. A message of the
// assistant takes one line for each of its blocks.
type claudeRecord struct {
	SessionID string `json:"sessionId"`
	UUID      string `json:"uuid"`
	Dir       string `json:"cwd"`
	Subtype   string `json:"subtype"`
	Origin    origin `json:"origin"`
	Denial    string `json:"toolDenialKind"`

	Sidechain bool `json:"isSidechain"`
	Meta      bool `json:"isMeta"`
	Summary   bool `json:"isCompactSummary"`
	Unsent    bool `json:"isVisibleInTranscriptOnly"`
	APIError  bool `json:"isApiErrorMessage"`

	Message struct {
		Model      string     `json:"model"`
		Content    content    `json:"content"`
		StopReason string     `json:"stop_reason"`
		Parts      []qwenPart `json:"parts"` // in place of the others, in Qwen Code's
	} `json:"message"`

	// What the user typed while a turn was under way.
	Attachment struct {
		Type   string  `json:"type"`
		Mode   string  `json:"commandMode"`
		Prompt content `json:"prompt"`
		Origin origin  `json:"origin"`
	} `json:"attachment"`
}

type origin struct {
	Kind string `json:"kind"`
}

func (o origin) human() bool { return o.Kind == "" || o.Kind == "human" }

func readClaude(s *session, rec record) {
	if rec.Sidechain || rec.Meta || rec.Summary || rec.Unsent || rec.APIError || rec.Message.Model == "<synthetic>" {
		return
	}
	said := func(text string) utterance { return utterance{key: rec.UUID, at: rec.Timestamp, text: text} }
	blocks := rec.Message.Content
	switch rec.Type {
	case "user":
		for _, b := range blocks {
			if b.Type == "tool_result" {
				claudeResult(s, rec, b)
			} else if strings.HasPrefix(b.Text, interrupted) {
				s.dropReply()
			}
		}
		if rec.Origin.human() {
			s.prompt(said(blocks.text(typed)))
		}
	case "attachment":
		if a := rec.Attachment; a.Type == "queued_command" && (a.Mode == "" || a.Mode == "prompt") && a.Origin.human() {
			s.prompt(said(a.Prompt.text(typed)))
		}
	case "assistant":
		if reason := rec.Message.StopReason; reason != "tool_use" {
			s.reply(said(blocks.text(strings.TrimSpace)), reason == "end_turn" || reason == "stop_sequence")
		}
		for _, b := range blocks {
			if b.Type == "tool_use" && b.Name == "Bash" && !b.Input.Background {
				s.call(b.ID, b.Input.Command)
			} else if b.Type == "tool_use" {
				s.dropReply()
			}
			if b.Name == "Edit" || b.Name == "MultiEdit" || b.Name == "Write" {
				s.edit(rec.Dir, b.Input.File)
			}
		}
	case "system":
		if rec.Subtype == "turn_duration" || rec.Subtype == "stop_hook_summary" {
			s.endTurn()
		}
	}
}

func claudeResult(s *session, rec record, b block) {
	if _, running := s.commands[b.ToolUseID]; !running {
		return
	}
	output := parseContent(b.Output).text(func(text string) string {
		return strings.TrimSpace(reminder().ReplaceAllString(text, ""))
	})
	// A command that was refused, stopped or left running has neither passed nor failed.
	if rec.Denial != "" || strings.Contains(output, interrupted) || hasPrefix(output,
		"The user doesn't want", "<tool_use_error>", "Permission to use", "Permission for this", "Command running in background") {
		delete(s.commands, b.ToolUseID)
		return
	}
	s.result(utterance{key: b.ToolUseID, at: rec.Timestamp, text: output}, b.IsError)
}
