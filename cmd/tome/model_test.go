package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tome/tome/localrun/mock/dashscope"
)

// "[!] model [VERDICT]" configures a mock model, or one that is down. Given a file,
// its every judgment is what that then holds. The envoy, if there is one, restarts
// with all the settings that the story has made.
func model(ts *testscript.TestScript, down bool, args []string) {
	const key = "opens-the-mock"
	var handler http.Handler = dashscope.New(dashscope.Config{APIKey: key})
	if len(args) > 0 {
		handler = judging(ts.MkAbs(args[0]), handler)
	}
	if down {
		handler = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) })
	}
	server := httptest.NewServer(handler)
	ts.Defer(server.Close)
	ts.Setenv("QWEN_API_KEY", key)
	ts.Setenv("QWEN_BASE_URL", server.URL+dashscope.BasePath)
	if e, ok := ts.Value(envoyKey{}).(*envoy); ok {
		e.stop()
		ts.Check(e.start(ts))
	}
}

// judging answers each request for a judgment with a file's content, and passes on the
// others.
func judging(file string, next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if !bytes.Contains(body, []byte("record_judgment")) {
			r.Body = io.NopCloser(bytes.NewReader(body))
			next.ServeHTTP(w, r)
			return
		}
		verdict, err := os.ReadFile(file)
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		arguments, _ := json.Marshal(string(verdict))
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"choices": [{"finish_reason": "tool_calls", "message": {"role": "assistant", "tool_calls": [
			{"id": "1", "type": "function", "function": {"name": "record_judgment", "arguments": %s}}]}}]}`, arguments)
	}
}
