package qwen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/tome/tome/shared/platform/model"
)

const (
	speechPath = "/api/v1/services/aigc/multimodal-generation/generation"
	voice      = "Cherry"
)

type speechRequest struct {
	Model string      `json:"model"`
	Input speechInput `json:"input"`
}

type speechInput struct {
	Text     string `json:"text"`
	Voice    string `json:"voice"`
	Language string `json:"language_type"`
}

type speechReply struct {
	Output struct {
		Audio struct {
			URL string `json:"url"`
		} `json:"audio"`
	} `json:"output"`
	Usage struct {
		InputTokens  int `json:"input_tokens"`
		OutputTokens int `json:"output_tokens"`
		Characters   int `json:"characters"`
	} `json:"usage"`
}

// Speak makes the speech, and then fetches it from the link that comes back.
// A model that is billed by the character reports those as its input tokens.
func (m *Model) Speak(ctx context.Context, text, language string) ([]byte, model.Usage, error) {
	usage := model.Usage{Model: m.config.Speech}
	if m.config.Speech == "" {
		return nil, usage, model.ErrUnsupported
	}
	if n := utf8.RuneCountInString(text); n < 1 || n > model.MaxSpeechChars {
		return nil, usage, fmt.Errorf("%w: a call speaks 1 to %d characters, not %d", model.ErrRejected, model.MaxSpeechChars, n)
	}
	request := speechRequest{m.config.Speech, speechInput{text, voice, cmp.Or(language, "Auto")}}
	var reply speechReply
	err := m.call(ctx, endpoint{host: m.host, model: request.Model}, func(optionSet) (err error) {
		reply, err = post[speechReply](ctx, m, strings.TrimSuffix(m.config.BaseURL, dashScopePath)+speechPath, request)
		return err
	})
	if err != nil {
		return nil, usage, err
	}
	usage.InputTokens, usage.OutputTokens = cmp.Or(reply.Usage.InputTokens, reply.Usage.Characters), reply.Usage.OutputTokens

	link, err := audioLink(reply.Output.Audio.URL, isLoopback((&url.URL{Host: m.host}).Hostname()))
	var wav []byte
	if err == nil {
		err = m.retry(ctx, func() (err error) {
			wav, err = m.download(ctx, link)
			return err
		})
	}
	switch {
	case err == nil:
		return wav, usage, nil
	case errors.Is(ctx.Err(), context.Canceled):
		return nil, usage, ctx.Err()
	}
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err // the link is signed, so it is never shown
	}
	return nil, usage, fmt.Errorf("%w: its speech could not be fetched: %.120s", model.ErrUnavailable, err.Error())
}

// audioLink returns the address to fetch. Only a server on this machine may link
// to this machine; any other link must name a host, and is fetched over HTTPS
// whichever scheme it came with.
func audioLink(raw string, localServer bool) (string, error) {
	u, err := url.Parse(raw)
	if err != nil || u.Hostname() == "" || u.User != nil || u.Scheme != "https" && u.Scheme != "http" {
		return "", errors.New("the reply holds no usable link")
	}
	local := isLoopback(u.Hostname())
	if local && localServer {
		return u.String(), nil
	}
	if _, err := netip.ParseAddr(u.Hostname()); local || err == nil {
		return "", errors.New("the link is to this machine or to a bare address")
	}
	u.Scheme = "https"
	return u.String(), nil
}

// download sends no key and follows no redirect.
func (m *Model) download(ctx context.Context, link string) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, link, nil)
	if err != nil {
		return nil, err
	}
	resp, err := m.client.Do(req)
	if err != nil {
		return nil, lost{err}
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, &refusal{status: resp.StatusCode}
	}
	wav, err := io.ReadAll(io.LimitReader(resp.Body, maxReplyBytes+1))
	switch {
	case err != nil:
		return nil, lost{err}
	case len(wav) > maxReplyBytes:
		return nil, fmt.Errorf("it is over %d MiB", maxReplyBytes>>20)
	}
	return wav, nil
}
