package client_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tome/tome/shared/client"
)

// A limited envoy refuses its first requests.
type limited struct {
	refusals         int
	problem, seconds string
	bodies           []string
}

func (l *limited) RoundTrip(r *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(r.Body)
	w, reply := httptest.NewRecorder(), "{}"
	if l.bodies = append(l.bodies, string(body)); len(l.bodies) <= l.refusals {
		w.Header().Set("Retry-After", l.seconds)
		w.WriteHeader(http.StatusTooManyRequests)
		reply = l.problem
	}
	fmt.Fprint(w, reply)
	return w.Result(), err
}

func TestARateLimitIsWaitedOut(t *testing.T) {
	const problem = `{"code": "rate_limited", "detail": "past the limit", "retry_after": 7}`
	for _, tc := range []struct {
		name     string
		envoy    limited
		deadline time.Duration
		want     client.ErrorCode
		waited   time.Duration
	}{
		{"an envoy", limited{refusals: 3, problem: problem}, time.Hour, "", 21 * time.Second},
		{"a gateway", limited{refusals: 1, seconds: "2"}, time.Hour, "", 2 * time.Second},
		{"a gateway that names no wait", limited{refusals: 1}, time.Hour, client.CodeRateLimited, 0},
		{"a wait of ages", limited{refusals: 1, seconds: "99999999999999"}, time.Hour, client.CodeRateLimited, 0},
		{"no end of refusals", limited{refusals: 1000, problem: problem}, time.Hour, client.CodeRateLimited, 119 * time.Second},
		{"a caller in a hurry", limited{refusals: 1, problem: problem}, 5 * time.Second, client.CodeRateLimited, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			tome, err := client.New("https://tome.example.com", "token", client.WithHTTPClient(&http.Client{Transport: &tc.envoy}))
			if err != nil {
				t.Fatal(err)
			}
			ctx, cancel := context.WithTimeout(t.Context(), tc.deadline)
			defer cancel()
			start := time.Now()
			_, err = tome.Remember(ctx, client.RememberRequest{Text: "Use tabs"})
			if got := time.Since(start); client.CodeOf(err) != tc.want || got != tc.waited {
				t.Errorf("%s: got %v after %v, want %q after %v", tc.name, err, got, tc.want, tc.waited)
			}
			if last := tc.envoy.bodies[len(tc.envoy.bodies)-1]; !strings.Contains(last, "Use tabs") {
				t.Errorf("%s: the last request was %q", tc.name, last)
			}
		})
	}
}
