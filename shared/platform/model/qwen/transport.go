package qwen

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"

	openai "github.com/sashabaranov/go-openai"
)

// maxReplyBytes is far above ten of the longest vectors.
const maxReplyBytes = 16 << 20

// A sender stands between go-openai and the network. It adds the parameters that
// the library cannot express, and turns a refusal into a [*refusal], as the
// library's errors drop the headers and quote the body.
type sender struct {
	client *http.Client
	extra  any // a struct whose fields join those of the request, or nil
}

func (m *Model) openAI(base string, extra any) *openai.Client {
	config := openai.DefaultConfig(m.config.APIKey)
	config.BaseURL, config.HTTPClient = base, sender{m.client, extra}
	return openai.NewClientWithConfig(config)
}

// Do returns a successful response with its body already read.
func (s sender) Do(req *http.Request) (*http.Response, error) {
	if s.extra != nil {
		if err := extend(req, s.extra); err != nil {
			return nil, err
		}
	}
	resp, err := s.client.Do(req)
	if err != nil {
		return nil, lost{err}
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxReplyBytes))
	if err != nil {
		return nil, lost{err}
	}
	if r := refusalIn(resp, body); r != nil {
		return nil, r
	}
	resp.Body = io.NopCloser(bytes.NewReader(body))
	return resp, nil
}

// post makes a request that go-openai has no method for.
func post[Reply any](ctx context.Context, m *Model, address string, request any) (reply Reply, err error) {
	body, err := json.Marshal(request)
	if err != nil {
		return reply, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return reply, err
	}
	req.Header.Set("Content-Type", "application/json")
	if m.config.APIKey != "" {
		req.Header.Set("Authorization", "Bearer "+m.config.APIKey)
	}
	resp, err := sender{client: m.client}.Do(req)
	if err != nil {
		return reply, err
	}
	defer resp.Body.Close()
	err = json.NewDecoder(resp.Body).Decode(&reply)
	return reply, err
}

func extend(req *http.Request, extra any) error {
	var fields map[string]json.RawMessage
	if err := json.NewDecoder(req.Body).Decode(&fields); err != nil {
		return err
	}
	added, err := json.Marshal(extra)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(added, &fields); err != nil {
		return err
	}
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(fields); err != nil {
		return err
	}
	req.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body.Bytes())), nil }
	req.ContentLength = int64(body.Len())
	req.Body, err = req.GetBody()
	return err
}
