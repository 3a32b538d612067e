package envoy_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tome/tome/functions/envoy"
	"github.com/tome/tome/shared/client"
)

func TestTheAPIAndMCPShareATokensAllowance(t *testing.T) {
	s := newSite(t)
	s.app.Settings.RateLimit = 1
	h := envoy.Handler(s.app)
	first, second := s.token("first", client.PermitRead, "shop"), s.token("second", client.PermitRead, "shop")
	for _, tc := range []struct {
		method, path, token string
		want                int
	}{
		{http.MethodGet, "/api/projects", first, http.StatusOK},
		{http.MethodPost, "/mcp", first, http.StatusTooManyRequests},
		{http.MethodPost, "/mcp", second, http.StatusOK},
		{http.MethodGet, "/api/projects", second, http.StatusTooManyRequests},
		{http.MethodGet, "/healthz", second, http.StatusOK},
	} {
		r, w := httptest.NewRequest(tc.method, tc.path, strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"ping"}`)), httptest.NewRecorder()
		r.Header.Set("Authorization", "Bearer "+tc.token)
		h.ServeHTTP(w, r)
		body := w.Body.String()
		explained := w.Header().Get("Retry-After") != "" && strings.Contains(body, `"code":"rate_limited"`) && strings.Contains(body, `"retry_after":`)
		if w.Code != tc.want || explained != (tc.want == http.StatusTooManyRequests) {
			t.Errorf("%s: got %d %v %s, want %d", tc.path, w.Code, w.Header(), body, tc.want)
		}
	}
}

func TestTheDefaultTakesALongFileOfEventsAtOnce(t *testing.T) {
	if got := newSite(t).app.Settings.RateLimit; got <= 100_000 {
		t.Errorf("the default is %d requests a minute, want more than 100,000", got)
	}
}
