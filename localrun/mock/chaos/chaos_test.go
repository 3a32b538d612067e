package chaos_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tome/tome/localrun/mock/chaos"
)

func TestFaults(t *testing.T) {
	for _, tt := range []struct {
		fault          chaos.Fault
		served, status int // status 0 is a dropped connection
	}{{chaos.None, 1, 200}, {chaos.LoseReply, 1, 0}, {chaos.Throttle, 0, 503}, {chaos.Duplicate, 2, 200}, {chaos.Reorder, 1, 200}} {
		var served atomic.Int32
		plan := chaos.New(1, 0)
		plan.Force(tt.fault)
		server := httptest.NewServer(plan.Wrap(
			http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
				if body, _ := io.ReadAll(r.Body); string(body) == "hello" {
					served.Add(1)
				}
			}),
			http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }),
		))
		status := 0
		if resp, err := http.Post(server.URL, "text/plain", strings.NewReader("hello")); err == nil {
			status = resp.StatusCode
			resp.Body.Close()
		}
		server.Close()
		if int(served.Load()) != tt.served || status != tt.status {
			t.Errorf("fault %d: served %d times with status %d, want %d and %d", tt.fault, served.Load(), status, tt.served, tt.status)
		}
	}
}

func TestASeedFixesTheSequence(t *testing.T) {
	a, b := chaos.New(7, 0.5), chaos.New(7, 0.5)
	for i := range 100 {
		if x, y := a.Next(), b.Next(); x != y {
			t.Fatalf("draw %d: got %d and %d", i, x, y)
		}
	}
	if n := a.Injected(); n < 30 || n > 70 {
		t.Errorf("got %d faults in 100 at a rate of a half", n)
	}
}
