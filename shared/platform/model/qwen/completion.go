package qwen

import (
	"cmp"
	"context"
	"strings"
	"sync/atomic"

	openai "github.com/sashabaranov/go-openai"

	"github.com/tome/tome/shared/platform/model"
)

const (
	maxOutputTokens = 32 << 10
	// thoughtTokens is added to the limit of a model that cannot be kept from
	// thinking, since its thoughts count against that.
	thoughtTokens = 4 << 10
)

// lacks is what one chat model has been found to refuse or ignore. It differs
// between the models of one server.
type lacks struct {
	tools, jsonMode, effort, thinkingSwitch, maxTokens, temperature atomic.Bool
	tightLimit                                                      atomic.Bool // a limit with no room for thoughts
	schemas                                                         atomic.Bool // JSON mode with a schema
	bareJSON                                                        atomic.Bool // JSON mode with no schema
}

// A form is what a reply is asked to be.
type form int

const (
	inProse form = iota
	inJSON
	asToolCall // or in JSON, if the model lacks tools
)

func (l *lacks) options() []option {
	return []option{
		{&l.tools, []string{"tool_choice", "tool choice", "support tools", "--jinja"}},
		{&l.schemas, []string{"json_schema", "response_format"}},
		{&l.jsonMode, []string{"response_format", "json mode"}},
		{&l.effort, []string{"reasoning_effort", "reasoning value", "think value"}},
		{&l.thinkingSwitch, []string{"enable_thinking", "chat_template_kwargs"}},
		{&l.maxTokens, []string{"max_completion_tokens"}},
		{&l.temperature, []string{"temperature"}},
		{&l.tightLimit, nil},
		{&l.bareJSON, nil},
	}
}

// chatOptions are the parameters that go-openai has no field for, drops when
// they are zero, or refuses for some models' names. Servers know three ways of
// turning thinking off.
type chatOptions struct {
	thinking                      // DashScope
	Template            *thinking `json:"chat_template_kwargs,omitempty"` // llama.cpp and vLLM
	Effort              string    `json:"reasoning_effort,omitempty"`     // OpenAI and Ollama
	Temperature         *float64  `json:"temperature,omitempty"`
	MaxTokens           int       `json:"max_tokens,omitempty"`
	MaxCompletionTokens int       `json:"max_completion_tokens,omitempty"`
}

type thinking struct {
	Enabled *bool `json:"enable_thinking,omitempty"`
}

func (m *Model) chatOptions(l *lacks, maxTokens int, dropped optionSet) (o chatOptions) {
	if !dropped.has(&l.thinkingSwitch) {
		o.Enabled = new(false)
		if !m.dashScope {
			o.Template = &thinking{o.Enabled}
		}
	}
	if !dropped.has(&l.effort) && !m.dashScope {
		o.Effort = "none"
	}
	if !dropped.has(&l.temperature) {
		o.Temperature = new(0.0)
	}
	if dropped.has(&l.tightLimit) && maxTokens > 0 {
		maxTokens += thoughtTokens
	}
	if most := min(maxTokens, maxOutputTokens); dropped.has(&l.maxTokens) {
		o.MaxCompletionTokens = most
	} else {
		o.MaxTokens = most
	}
	return o
}

// complete is [Model.call] for a completion by the named model, and returns its
// first choice.
func (m *Model) complete(ctx context.Context, name string, asked form,
	send func(dropped optionSet) (openai.ChatCompletionResponse, error)) (none openai.ChatCompletionMessage, _ model.Usage, _ error) {
	var choice openai.ChatCompletionChoice
	l, usage := m.lacks[name], model.Usage{Model: name}
	err := m.call(ctx, endpoint{host: m.host, model: name, options: l.options()}, func(dropped optionSet) error {
		reply, err := send(dropped)
		usage.Model = cmp.Or(reply.Model, name)
		usage.InputTokens += reply.Usage.PromptTokens
		usage.OutputTokens += reply.Usage.CompletionTokens
		if err != nil {
			return err
		} else if len(reply.Choices) == 0 {
			return errMalformed
		}
		choice = reply.Choices[0]
		cut, hasObject := choice.FinishReason == openai.FinishReasonLength, strings.Contains(choice.Message.Content, "{")
		switch {
		case choice.FinishReason == openai.FinishReasonContentFilter:
		case cut && thought(reply):
			if !dropped.has(&l.tightLimit) {
				return ignoredOption{&l.tightLimit}
			}
		case asked == inProse, len(choice.Message.ToolCalls) > 0, cut && hasObject:
		case asked == asToolCall && !dropped.has(&l.tools):
			return ignoredOption{&l.tools}
		case asked == inJSON && !hasObject && m.takesSchemas(l, dropped) && !dropped.has(&l.bareJSON):
			return ignoredOption{&l.bareJSON}
		}
		return nil
	})
	switch {
	case err != nil:
		return none, usage, err
	case choice.FinishReason == openai.FinishReasonContentFilter:
		return none, usage, model.ErrModerated
	}
	// A server that cannot stop a model from thinking may leave its thoughts in.
	if opensWithThoughts(choice.Message.Content) {
		_, choice.Message.Content, _ = strings.Cut(choice.Message.Content, "</think>")
	}
	return choice.Message, usage, nil
}

// takesSchemas leaves DashScope out, where only some models do.
func (m *Model) takesSchemas(l *lacks, dropped optionSet) bool {
	return !m.dashScope && !dropped.has(&l.schemas)
}

// thought reports whether a reply's tokens went on thoughts, which some servers hide.
func thought(reply openai.ChatCompletionResponse) bool {
	message, details := reply.Choices[0].Message, reply.Usage.CompletionTokensDetails
	return details != nil && details.ReasoningTokens > 0 || message.ReasoningContent != "" ||
		opensWithThoughts(message.Content) || message.Content == "" && len(message.ToolCalls) == 0
}

func opensWithThoughts(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(text), "<think>")
}
