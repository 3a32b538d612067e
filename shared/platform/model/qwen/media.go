package qwen

import (
	"context"
	"encoding/base64"
	"fmt"

	openai "github.com/sashabaranov/go-openai"

	"github.com/tome/tome/shared/platform/model"
)

// maxDataURLBytes is the service's limit on an image or a recording, encoded.
const maxDataURLBytes = 10_000_000

// go-openai has no part for audio, so both kinds of file use these types.
type (
	mediaRequest struct {
		Model    string         `json:"model"`
		Messages []mediaMessage `json:"messages"`
		chatOptions
	}
	mediaMessage struct {
		Role    string `json:"role"`
		Content []part `json:"content"`
	}
	part struct {
		Type  string `json:"type"`
		Text  string `json:"text,omitempty"`
		Image struct {
			URL string `json:"url"`
		} `json:"image_url,omitzero"`
		Audio struct {
			Data string `json:"data"`
		} `json:"input_audio,omitzero"`
	}
)

// MediaInfo reports the configuration.
func (m *Model) MediaInfo() model.MediaInfo {
	return model.MediaInfo{Vision: m.config.Vision, Transcription: m.config.Transcription, Speech: m.config.Speech}
}

// See puts the instructions in the system message, apart from the image.
func (m *Model) See(ctx context.Context, instructions string, image model.File) (string, model.Usage, error) {
	p := part{Type: "image_url"}
	p.Image.URL = dataURL(image)
	return m.readFile(ctx, len(p.Image.URL), model.MaxImageReplyTokens, mediaRequest{Model: m.config.Vision, Messages: []mediaMessage{
		{openai.ChatMessageRoleSystem, []part{{Type: "text", Text: instructions}}},
		{openai.ChatMessageRoleUser, []part{p, {Type: "text", Text: "This is the image."}}},
	}})
}

// Transcribe leaves the model to tell the language.
func (m *Model) Transcribe(ctx context.Context, recording model.File) (string, model.Usage, error) {
	p := part{Type: "input_audio"}
	p.Audio.Data = dataURL(recording)
	return m.readFile(ctx, len(p.Audio.Data), 0,
		mediaRequest{Model: m.config.Transcription, Messages: []mediaMessage{{openai.ChatMessageRoleUser, []part{p}}}})
}

func dataURL(f model.File) string {
	return "data:" + f.Type + ";base64," + base64.StdEncoding.EncodeToString(f.Data)
}

// readFile sends a chat's options only with a limit on the reply: a model that
// transcribes takes none.
func (m *Model) readFile(ctx context.Context, encodedBytes, maxTokens int, request mediaRequest) (string, model.Usage, error) {
	usage := model.Usage{Model: request.Model}
	switch {
	case request.Model == "":
		return "", usage, model.ErrUnsupported
	case encodedBytes > maxDataURLBytes:
		return "", usage, fmt.Errorf("%w: a file may take 10 MB once it is encoded", model.ErrRejected)
	}
	message, usage, err := m.complete(ctx, request.Model, inProse, func(dropped optionSet) (openai.ChatCompletionResponse, error) {
		if maxTokens > 0 {
			request.chatOptions = m.chatOptions(m.lacks[request.Model], maxTokens, dropped)
		}
		return post[openai.ChatCompletionResponse](ctx, m, m.config.BaseURL+"/chat/completions", request)
	})
	return message.Content, usage, err
}
