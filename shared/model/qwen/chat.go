package qwen

import (
	"cmp"
	"context"
	"strings"
	"sync/atomic"

	openai "github.com/sashabaranov/go-openai"

	"github.com/tome/tome/shared/model"
)

const maxOutputTokens = 32 << 10

// chatOptions are the parameters that go-openai has no field for, drops when
// they are zero, or refuses for some models' names.
type chatOptions struct {
	thinking
	Template            *thinking `json:"chat_template_kwargs,omitempty"` // where self-hosted servers look
	Temperature         *float64  `json:"temperature,omitempty"`
	MaxTokens           int       `json:"max_tokens,omitempty"`
	MaxCompletionTokens int       `json:"max_completion_tokens,omitempty"`
}

type thinking struct {
	Enabled *bool `json:"enable_thinking,omitempty"`
}

// Chat asks in JSON mode, or forces a call to the prompt's tool.
func (m *Model) Chat(ctx context.Context, p model.Prompt) (string, model.Usage, error) {
	request := chatRequest(p)
	request.Model = m.config.Chat
	if p.Careful {
		request.Model = m.config.Careful
	}
	e := endpoint{model: request.Model, options: []option{
		{&m.noThinking, []string{"enable_thinking", "chat_template_kwargs"}},
		{&m.noMaxTokens, []string{"max_completion_tokens"}},
		{&m.noTemperature, []string{"temperature"}},
	}}
	message, usage, err := m.complete(ctx, e, func(without func(*atomic.Bool) bool) (openai.ChatCompletionResponse, error) {
		return m.openAI(m.chatOptions(p, without)).CreateChatCompletion(ctx, request)
	})
	if err != nil {
		return "", usage, err
	}
	if calls := message.ToolCalls; len(calls) > 0 {
		return calls[0].Function.Arguments, usage, nil
	}
	// A server that cannot stop a model from thinking may leave its thoughts in.
	text := message.Content
	if strings.HasPrefix(strings.TrimSpace(text), "<think>") {
		_, text, _ = strings.Cut(text, "</think>")
	}
	return text, usage, nil
}

// complete is [Model.call] for a completion, and returns its first choice.
func (m *Model) complete(ctx context.Context, e endpoint, send func(without func(*atomic.Bool) bool) (openai.ChatCompletionResponse, error)) (none openai.ChatCompletionMessage, _ model.Usage, _ error) {
	var reply openai.ChatCompletionResponse
	err := m.call(ctx, e, func(without func(*atomic.Bool) bool) (err error) {
		if reply, err = send(without); err == nil && len(reply.Choices) == 0 {
			return errMalformed
		}
		return err
	})
	usage := model.Usage{Model: cmp.Or(reply.Model, e.model), InputTokens: reply.Usage.PromptTokens, OutputTokens: reply.Usage.CompletionTokens}
	switch {
	case err != nil:
		return none, usage, err
	case reply.Choices[0].FinishReason == openai.FinishReasonContentFilter:
		return none, usage, model.ErrModerated
	}
	return reply.Choices[0].Message, usage, nil
}

func (m *Model) chatOptions(p model.Prompt, without func(*atomic.Bool) bool) (o chatOptions) {
	if !without(&m.noThinking) {
		o.Enabled = new(false)
		if !m.dashScope {
			o.Template = &thinking{o.Enabled}
		}
	}
	if !without(&m.noTemperature) {
		o.Temperature = new(0.0)
	}
	if most := min(p.MaxTokens, maxOutputTokens); without(&m.noMaxTokens) {
		o.MaxCompletionTokens = most
	} else {
		o.MaxTokens = most
	}
	return o
}

func chatRequest(p model.Prompt) (r openai.ChatCompletionRequest) {
	if t := p.Tool; t != nil {
		r.Tools = []openai.Tool{{Type: openai.ToolTypeFunction, Function: &openai.FunctionDefinition{Name: t.Name, Description: t.Description, Parameters: t.Parameters}}}
		r.ToolChoice = openai.ToolChoice{Type: openai.ToolTypeFunction, Function: openai.ToolFunction{Name: t.Name}}
	} else {
		r.ResponseFormat = &openai.ChatCompletionResponseFormat{Type: openai.ChatCompletionResponseFormatTypeJSONObject}
		if !strings.Contains(strings.ToLower(p.Instructions), "json") { // JSON mode insists on the word
			p.Instructions += "\nReply with one JSON object."
		}
	}
	r.Messages = []openai.ChatCompletionMessage{
		{Role: openai.ChatMessageRoleSystem, Content: p.Instructions},
		{Role: openai.ChatMessageRoleUser, Content: cmp.Or(string(p.Data), "{}")},
	}
	if e := p.Earlier; e != nil {
		r.Messages = append(r.Messages,
			openai.ChatCompletionMessage{Role: openai.ChatMessageRoleAssistant, Content: cmp.Or(strings.TrimSpace(e.Reply), "(nothing)")},
			openai.ChatCompletionMessage{Role: openai.ChatMessageRoleUser, Content: "That reply was not accepted: " + e.Problem + "\nSend the whole of it again, corrected."},
		)
	}
	return r
}
