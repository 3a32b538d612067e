package qwen

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"github.com/tome/tome/shared/platform/model"
)

// Chat asks in JSON mode, or forces a call to the prompt's tool. A model that
// cannot be made to call it is asked for the arguments in JSON mode.
func (m *Model) Chat(ctx context.Context, p model.Prompt) (string, model.Usage, error) {
	name := m.config.Chat
	if p.Careful {
		name = m.config.Careful
	}
	asked := inJSON
	if p.Tool != nil {
		asked = asToolCall
	}
	message, usage, err := m.complete(ctx, name, asked, func(dropped optionSet) (openai.ChatCompletionResponse, error) {
		return m.openAI(m.config.BaseURL, m.chatOptions(m.lacks[name], p.MaxTokens, dropped)).CreateChatCompletion(ctx, m.chatRequest(name, p, dropped))
	})
	if calls := message.ToolCalls; len(calls) > 0 {
		return calls[0].Function.Arguments, usage, nil
	}
	// Where a model's template opens its thoughts, only their end is marked.
	text := message.Content
	if _, after, ok := strings.Cut(text, "</think>"); ok && !json.Valid([]byte(text)) {
		text = after
	}
	return text, usage, err
}

func (m *Model) chatRequest(name string, p model.Prompt, dropped optionSet) openai.ChatCompletionRequest {
	r, l, t := openai.ChatCompletionRequest{Model: name}, m.lacks[name], p.Tool
	switch {
	case t != nil && !dropped.has(&l.tools):
		r.Tools = []openai.Tool{{Type: openai.ToolTypeFunction,
			Function: &openai.FunctionDefinition{Name: t.Name, Description: t.Description, Parameters: t.Parameters}}}
		r.ToolChoice = "required" // llama.cpp ignores a name
		if m.dashScope {
			r.ToolChoice = openai.ToolChoice{Type: openai.ToolTypeFunction, Function: openai.ToolFunction{Name: t.Name}}
		}
	case t != nil:
		p.Instructions += fmt.Sprintf("\n\nThe function %s: %s\nInstead of calling it, reply with its arguments alone, "+
			"as one JSON object that follows this schema: %s", t.Name, t.Description, t.Parameters)
	case !strings.Contains(strings.ToLower(p.Instructions), "json"): // JSON mode insists on the word
		p.Instructions += "\nReply with one JSON object."
	}
	if r.Tools == nil && !dropped.has(&l.jsonMode) {
		r.ResponseFormat = &openai.ChatCompletionResponseFormat{Type: openai.ChatCompletionResponseFormatTypeJSONObject}
		if m.takesSchemas(l, dropped) && (t != nil || dropped.has(&l.bareJSON)) { // llama.cpp holds a model to JSON only by a schema
			schema := json.RawMessage(`{"type": "object", "additionalProperties": true}`)
			if t != nil {
				schema = t.Parameters
			}
			r.ResponseFormat = &openai.ChatCompletionResponseFormat{
				Type: openai.ChatCompletionResponseFormatTypeJSONSchema, JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: "reply", Schema: schema},
			}
		}
	}
	r.Messages = []openai.ChatCompletionMessage{
		{Role: openai.ChatMessageRoleSystem, Content: p.Instructions},
		{Role: openai.ChatMessageRoleUser, Content: cmp.Or(string(p.Data), "{}")},
	}
	if e := p.Earlier; e != nil {
		r.Messages = append(r.Messages,
			openai.ChatCompletionMessage{Role: openai.ChatMessageRoleAssistant, Content: cmp.Or(strings.TrimSpace(e.Reply), "(nothing)")},
			openai.ChatCompletionMessage{Role: openai.ChatMessageRoleUser,
				Content: "That reply was not accepted: " + e.Problem + "\nSend the whole of it again, corrected."},
		)
	}
	return r
}
