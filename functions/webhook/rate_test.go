package webhook_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/tome/tome/functions/webhook"
)

func TestForgedDeliveriesDoNotSpendAProjectsAllowance(t *testing.T) {
	s := newSite(t)
	s.app.Settings.RateLimit = 3
	h := webhook.Handler(s.app)
	forged := signature(sign("guess", pushMain))
	for _, tc := range []struct {
		name        string
		edit        func(*http.Request)
		times, want int
		wait        string
	}{
		{"forged", forged, 60, http.StatusUnauthorized, ""},
		{"forged too often", forged, 10, http.StatusTooManyRequests, "1"},
		{"to no project", to("/hooks/acme/other"), 1, http.StatusTooManyRequests, "1"},
		{"authentic", to(hook), 3, http.StatusAccepted, ""},
		{"authentic too often", to(hook), 1, http.StatusTooManyRequests, "20"},
	} {
		for range tc.times {
			w := httptest.NewRecorder()
			h.ServeHTTP(w, signed("push", pushMain, tc.edit))
			if wait := w.Header().Get("Retry-After"); w.Code != tc.want || wait != tc.wait {
				t.Fatalf("%s: got %d %s and Retry-After %q, want %d and %q", tc.name, w.Code, w.Body, wait, tc.want, tc.wait)
			}
		}
	}
}
