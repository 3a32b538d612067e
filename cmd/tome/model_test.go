package main

import (
	"net/http"
	"net/http/httptest"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tome/tome/localrun/mock/dashscope"
)

// "[!] model" configures a mock model, or one that is down. The envoy, if there
// is one, restarts with all the settings that the story has made.
func model(ts *testscript.TestScript, down bool, _ []string) {
	const key = "opens-the-mock"
	var handler http.Handler = dashscope.New(dashscope.Config{APIKey: key})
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
