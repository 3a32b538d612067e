// Package helpdesks mocks Zendesk, Freshdesk and a refund endpoint. Each refuses
// what the real one refuses, and any field or parameter that it does not know.
package helpdesks

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/tome/tome/localrun/mock/chaos"
)

// Config holds the credentials that a mock accepts, and its faults.
type Config struct {
	// Secret is Zendesk's client secret and API token, Freshdesk's API key, or
	// the refund endpoint's bearer token.
	Secret   string
	ClientID string // Zendesk's OAuth client
	Email    string // the Zendesk agent whose API token Secret is
	Chaos    *chaos.Plan
}

// object is a JSON object, written apart from the drivers' types so that a
// wrong name in either shows.
type object = map[string]any

func (c Config) wrap(service http.Handler) http.Handler {
	return c.Chaos.Wrap(service, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "1")
		refuse(w, http.StatusTooManyRequests, "rate limit exceeded")
	}))
}

func write(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the caller may have gone
}

func refuse(w http.ResponseWriter, status int, why string) {
	write(w, status, object{"description": why})
}

// decode reads a request's JSON, or refuses the request.
func decode(w http.ResponseWriter, r *http.Request, into any) bool {
	if r.Header.Get("Content-Type") != "application/json" {
		refuse(w, http.StatusUnsupportedMediaType, "the body must be application/json")
		return false
	}
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if err != nil {
		refuse(w, http.StatusBadRequest, err.Error())
	}
	return err == nil
}

// route serves a pattern to callers who are allowed, with the parameters named.
func (d *desk) route(pattern, params string, serve http.HandlerFunc) {
	d.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		d.mu.Lock()
		defer d.mu.Unlock()
		if !d.allowed(r) {
			refuse(w, http.StatusUnauthorized, "could not authenticate you")
			return
		}
		for name := range r.URL.Query() {
			if !slices.Contains(strings.Fields(params), name) {
				refuse(w, http.StatusBadRequest, "unexpected parameter "+name)
				return
			}
		}
		serve(w, r)
	})
}

// absolute makes a URL of a path on the mock, and leaves a URL as it is.
func absolute(r *http.Request, target string) string {
	if strings.HasPrefix(target, "/") {
		return "http://" + r.Host + target
	}
	return target
}

// linkTo returns the request's URL with one parameter changed.
func linkTo(r *http.Request, name, value string) string {
	query := r.URL.Query()
	query.Set(name, value)
	return absolute(r, r.URL.Path+"?"+query.Encode())
}
