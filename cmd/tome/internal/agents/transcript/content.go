package transcript

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tome/tome/cmd/tome/internal/agents/hook"
	"github.com/tome/tome/shared/text/lazy"
)

// Content is a list of blocks, for which both formats allow a bare string.
type content []block

type block struct {
	Type string `json:"type"`
	Text string `json:"text"`

	// Of Claude Code's tool_use.
	ID    string `json:"id"`
	Name  string `json:"name"`
	Input struct {
		Command    string `json:"command"`
		File       string `json:"file_path"`
		Background bool   `json:"run_in_background"`
	} `json:"input"`

	// Of its tool_result. Output stays raw, or nesting would cost quadratic time.
	ToolUseID string          `json:"tool_use_id"`
	Output    json.RawMessage `json:"content"`
	IsError   bool            `json:"is_error"`
}

func (c *content) UnmarshalJSON(data []byte) error {
	*c = parseContent(data)
	return nil
}

// parseContent keeps what it understands: a tool's input may have any shape.
func parseContent(data []byte) content {
	var text string
	if json.Unmarshal(data, &text) == nil {
		return content{{Type: "text", Text: text}}
	}
	var blocks []block
	_ = json.Unmarshal(data, &blocks)
	return blocks
}

// text joins the blocks of text, each after clean has had it.
func (c content) text(clean func(string) string) string {
	var parts []string
	for _, b := range c {
		if slices.Contains([]string{"text", "input_text", "output_text"}, b.Type) {
			if text := clean(b.Text); text != "" {
				parts = append(parts, text)
			}
		}
	}
	return strings.Join(parts, "\n")
}

var reminder = lazy.Regexp(`(?s)<system-reminder>.*?(?:</system-reminder>|$)`)

// typed is [hook.Typed], less the messages that only a transcript has.
func typed(text string) string {
	text = hook.Typed(text)
	if hasPrefix(text, "</image>", interrupted, "# AGENTS.md instructions", "Caveat: The messages below were generated",
		"This session is being continued from a previous conversation") {
		return ""
	}
	return text
}

func hasPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
