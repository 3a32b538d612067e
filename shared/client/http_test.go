package client_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tome/tome/shared/client"
)

func ExampleNew() {
	envoy := httptest.NewServer(replying(http.StatusOK, `{"commit":"4f2a9c1","answer":"pay/retry.go handles retries."}`))
	defer envoy.Close()

	tome, err := client.New(envoy.URL, "token")
	if err != nil {
		log.Fatal(err)
	}
	answer, err := tome.Route(context.Background(), client.RouteRequest{
		Scope:    client.Scope{ProjectID: "github.com/acme/shop"},
		Question: "Which files handle retries?",
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer.Commit, answer.Answer)
	// Output: 4f2a9c1 pay/retry.go handles retries.
}

func replying(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func connect(t *testing.T, h http.Handler, prefix string) (*client.HTTP, *httptest.Server) {
	t.Helper()
	envoy := httptest.NewServer(h)
	t.Cleanup(envoy.Close)
	tome, err := client.New(envoy.URL+prefix, "token\r\n", client.WithHTTPClient(envoy.Client()))
	if err != nil {
		t.Fatal(err)
	}
	return tome, envoy
}

func TestNew(t *testing.T) {
	for _, tt := range []struct{ url, token, want string }{
		{"https://tome.example.com/v1/", "t", ""},
		{"HTTP://LocalHost:7420", "t", ""},
		{"http://[::1]:7420", "t", ""},
		{"http://tome.example.com", "t", "use https"},
		{"http://127.0.0.1.example.com", "t", "use https"},
		{"tome.example.com", "t", "must look like"},
		{"", "t", "must look like"},
		{"https://me@tome.example.com", "t", "no user name"},
		{"https://tome.example.com?a=b", "t", "query"},
		{"https://tome.example.com", "a\nb", "copy it again"},
	} {
		_, err := client.New(tt.url, tt.token)
		if (err == nil) != (tt.want == "") || !strings.Contains(fmt.Sprint(err), tt.want) {
			t.Errorf("New(%q, %q): got %v, want %q", tt.url, tt.token, err, tt.want)
		}
	}
}

func TestFailedReplies(t *testing.T) {
	for _, tt := range []struct {
		status int
		body   string
		code   client.ErrorCode
		want   string
	}{
		{404, `{"status":404,"code":"unknown_project","detail":"no project shop"}`, client.CodeUnknownProject, "no project shop"},
		{404, `{"message":"Not Found"}`, client.CodeInternal, "404 Not Found, and not as an envoy does"},
		{200, `<html>`, client.CodeInternal, "not Tome's JSON"},
		{502, `<html>`, client.CodeUnavailable, "502 Bad Gateway"},
		{429, ``, client.CodeRateLimited, "try again later"},
		{307, ``, client.CodeInternal, `redirects to "/elsewhere"`},
		{200, strings.Repeat(" ", 32<<20+1), client.CodeInternal, "more than 32 MiB"},
	} {
		tome, _ := connect(t, replying(tt.status, tt.body), "")
		_, err := tome.Status(t.Context(), client.StatusRequest{})
		if client.CodeOf(err) != tt.code || !strings.Contains(fmt.Sprint(err), tt.want) {
			t.Errorf("%d %.20q: got %v (%s), want %q (%s)", tt.status, tt.body, err, client.CodeOf(err), tt.want, tt.code)
		}
	}
}

func TestNoReply(t *testing.T) {
	tome, _ := connect(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }), "")
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := tome.Status(ctx, client.StatusRequest{}); client.CodeOf(err) != client.CodeUnavailable {
		t.Errorf("dropped connection: got %v, want unavailable", err)
	}
	cancel()
	if _, err := tome.Status(ctx, client.StatusRequest{}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled call: got %v", err)
	}
}

func TestWebhookURL(t *testing.T) {
	for sent, want := range map[string]string{"/hooks/a%2Fb": "ENVOY/v1/hooks/a%2Fb", "https://example.com/h": "https://example.com/h"} {
		mux := http.NewServeMux()
		mux.Handle("POST /v1/api/projects", replying(http.StatusOK, `{"webhook_url":"`+sent+`"}`))
		tome, envoy := connect(t, mux, "/v1/")
		got, err := tome.AddProject(t.Context(), client.AddProjectRequest{})
		if want = strings.Replace(want, "ENVOY", envoy.URL, 1); err != nil || got.WebhookURL != want {
			t.Errorf("got %q, %v; want %q", got.WebhookURL, err, want)
		}
	}
}

func TestWriteJSON(t *testing.T) {
	components := []client.Component{{Path: "<a&b>", Purpose: "\x1b\x7f\u009b身"}}
	var got strings.Builder
	if err := client.WriteJSON(&got, &components); err != nil {
		t.Fatal(err)
	}
	want := `[{"path":"<a&b>","purpose":"\u001b\u007f\u009b身","files":0,"key_files":[],"depends_on":[]}]` + "\n"
	if got.String() != want {
		t.Errorf("got %s, want %s", &got, want)
	}
	if components[0].KeyFiles != nil {
		t.Error("the value was changed")
	}
}
