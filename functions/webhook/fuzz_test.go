package webhook_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
)

// FuzzEveryHost sends any event from any host, with its proof and with another secret's.
func FuzzEveryHost(f *testing.F) {
	s, hosts := newSite(f), senders()
	for i, from := range hosts {
		event, merged := mergedEvent(from.payload)
		f.Add(uint8(i), event, merged, i%2 == 0)
		f.Add(uint8(i), from.push, pushMain, i%2 == 1)
	}
	f.Add(uint8(3), "delete", `{"ref": "release/1", "ref_type": "branch"}`, false)
	f.Fuzz(func(t *testing.T, host uint8, event, json string, form bool) {
		send := func(key string) int {
			m, contentType := message{event: event, json: json, body: json, key: key, at: now()}, "application/json"
			if form {
				m.body, contentType = url.Values{"payload": {json}}.Encode(), "application/x-www-form-urlencoded"
			}
			r := httptest.NewRequest(http.MethodPost, hook, strings.NewReader(m.body))
			r.Header.Set("Content-Type", contentType)
			for name, value := range hosts[int(host)%len(hosts)].prove(m) {
				r.Header.Set(name, value)
			}
			return s.serve(r).Code
		}
		if got := send("guess"); got != http.StatusUnauthorized {
			t.Errorf("forged: got %d, want 401", got)
		}
		got, queued := send(secret), s.takeQueued(t)
		if got != http.StatusAccepted && (got != http.StatusOK && got != http.StatusBadRequest || queued != nil) {
			t.Errorf("authentic: got %d, and queued %.100q", got, queued)
		}
	})
}
