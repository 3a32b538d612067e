package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"reflect"
	"strconv"
	"strings"
	"time"
)

const (
	maxReplyBytes = 32 << 20
	// maxURLBytes keeps within the 4 KB that Function Compute takes.
	maxURLBytes = 4000
	// maxWait is how long one call waits, in all, for a rate limit to let it through.
	maxWait = 2 * time.Minute
)

// get sends those fields of req that have a query tag and a value.
func get[Result any](ctx context.Context, h *HTTP, path string, req any) (Result, error) {
	query := url.Values{}
	v := reflect.ValueOf(req)
	for _, field := range reflect.VisibleFields(v.Type()) {
		if name, value := field.Tag.Get("query"), v.FieldByIndex(field.Index); name != "" && !value.IsZero() {
			query.Set(name, fmt.Sprint(value))
		}
	}
	if len(query) > 0 {
		path += "?" + query.Encode()
	}
	return call[Result](ctx, h, http.MethodGet, path, nil)
}

func post[Result any](ctx context.Context, h *HTTP, path string, req any) (Result, error) {
	var body bytes.Buffer
	if err := WriteJSON(&body, req); err != nil {
		return *new(Result), fmt.Errorf("encode the request: %w", err)
	}
	return call[Result](ctx, h, http.MethodPost, path, body.Bytes())
}

// call repeats a request that a rate limit refused, since that did nothing. It
// gives up at once if the wait would outlast ctx, or the client's own timeout.
func call[Result any](ctx context.Context, h *HTTP, method, target string, body []byte) (Result, error) {
	giveUp := time.Now().Add(min(maxWait, cmp.Or(h.client.Timeout, maxWait)))
	if deadline, ok := ctx.Deadline(); ok && deadline.Before(giveUp) {
		giveUp = deadline
	}
	for {
		result, err := callOnce[Result](ctx, h, method, target, body)
		problem, ok := errors.AsType[*Error](err)
		if !ok || problem.Code != CodeRateLimited || problem.RetryAfter <= 0 || float64(problem.RetryAfter) >= time.Until(giveUp).Seconds() {
			return result, err
		}
		select {
		case <-ctx.Done():
			return result, h.unreachable(ctx, err)
		case <-time.After(time.Duration(problem.RetryAfter) * time.Second):
		}
	}
}

func callOnce[Result any](ctx context.Context, h *HTTP, method, target string, body []byte) (Result, error) {
	var result, none Result
	header := http.Header{}
	if path, query, _ := strings.Cut(target, "?"); method == http.MethodGet && len(h.base+target) > maxURLBytes {
		method, target, body = http.MethodPost, path, []byte(query)
		header.Set("X-HTTP-Method-Override", http.MethodGet)
		header.Set("Content-Type", "application/x-www-form-urlencoded")
	} else if body != nil {
		header.Set("Content-Type", "application/json")
	}
	req, err := http.NewRequestWithContext(ctx, method, h.base+target, bytes.NewReader(body))
	if err != nil {
		return none, err
	}
	req.Header = header
	req.Header.Set("Accept", "application/json, application/problem+json")
	req.Header.Set("Authorization", "Bearer "+h.token)
	resp, err := h.client.Do(req)
	if err != nil {
		return none, h.unreachable(ctx, err)
	}
	defer resp.Body.Close()
	reply, err := io.ReadAll(io.LimitReader(resp.Body, maxReplyBytes+1))
	switch {
	case err != nil:
		return none, h.unreachable(ctx, err)
	case len(reply) > maxReplyBytes:
		return none, fmt.Errorf("%v sent a reply of more than %d MiB", h, maxReplyBytes>>20)
	case resp.StatusCode/100 != 2:
		return none, h.failure(resp, reply)
	}
	if err := json.Unmarshal(reply, &result); err != nil {
		return none, fmt.Errorf("the reply from %s is not Tome's JSON, so check the URL: %w", h.base, err)
	}
	return result, nil
}

// unreachable explains a call that got no whole reply.
func (h *HTTP) unreachable(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return fmt.Errorf("call %v: %w", h, ctx.Err())
	}
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	return Errorf(CodeUnavailable, "cannot reach %v: %v", h, err)
}

// failure explains a reply that is no success. One that is no problem comes
// from a gateway or from some other server, and its body is not repeated.
func (h *HTTP) failure(resp *http.Response, reply []byte) error {
	status := fmt.Sprintf("%d %s", resp.StatusCode, http.StatusText(resp.StatusCode))
	var problem Error
	switch {
	case resp.StatusCode/100 == 3:
		return fmt.Errorf("%s redirects to %q (%s), and redirects are not followed: give the envoy's own URL",
			h.base, resp.Header.Get("Location"), status)
	case json.Unmarshal(reply, &problem) == nil && problem.Code != "" && problem.Detail != "":
		return &problem
	case resp.StatusCode == http.StatusTooManyRequests:
		refusal := Errorf(CodeRateLimited, "a gateway in front of %v answered %s: try again later", h, status)
		refusal.RetryAfter, _ = strconv.Atoi(resp.Header.Get("Retry-After")) // a date, or none, is not waited for
		return refusal
	case resp.StatusCode/100 == 5:
		return Errorf(CodeUnavailable, "a gateway in front of %v answered %s: try again later", h, status)
	default:
		return fmt.Errorf("%s answered %s, and not as an envoy does: check the URL", h.base, status)
	}
}
