package qwen

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tome/tome/shared/platform/model"
)

// errTooLong is a text that does not fit the window that the server was started with.
var errTooLong = errors.New("the text is longer than the server takes; start it with a larger context")

// errMalformed is a successful reply that is not what the protocol promises.
var errMalformed = errors.New("its reply is not in OpenAI's format; check the base URL")

// lost is a request that got no reply.
type lost struct{ error }

func (l lost) Unwrap() error { return l.error }

// A refusal is a server's error reply.
type refusal struct {
	status     int
	code       string
	retryAfter int    // seconds
	body       string // in lower case; it may quote the key or the prompt, so it is never shown
}

func (r *refusal) Error() string {
	return strings.TrimSpace(fmt.Sprint("HTTP ", r.status, " ", r.code))
}

// refusalIn returns nil for a good reply. Some gateways refuse with status 200.
func refusalIn(resp *http.Response, body []byte) *refusal {
	var reply struct {
		Code  string `json:"code"`
		Error struct {
			Code    string `json:"code"`
			Message string `json:"message"`
		} `json:"error"`
	}
	_ = json.Unmarshal(body, &reply) // servers differ; what fits is enough
	if resp.StatusCode/100 == 2 && reply.Error.Code == "" && reply.Error.Message == "" {
		return nil
	}
	r := &refusal{status: resp.StatusCode, body: strings.ToLower(string(body))}
	r.retryAfter, _ = strconv.Atoi(resp.Header.Get("Retry-After"))
	prose := func(c rune) bool { return !unicode.IsLetter(c) && c != '_' && c != '.' }
	if code := cmp.Or(reply.Error.Code, reply.Code); len(code) <= 48 && !strings.ContainsFunc(code, prose) {
		r.code = code
	}
	return r
}

// is reports whether the code is one of these, in either of its spellings.
func (r *refusal) is(codes ...string) bool {
	return slices.Contains(codes, strings.ToLower(strings.ReplaceAll(r.code, "_", "")))
}

// blames reports whether the request was refused for one of these parameters.
func (r *refusal) blames(names []string) bool {
	return errors.Is(r.kind(), model.ErrRejected) && r.says(names...)
}

func (r *refusal) says(phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(r.body, phrase) })
}

func (r *refusal) tooLong() bool {
	return r.says("exceed_context_size_error", "too large to process", "context length")
}

func (r *refusal) noSuchEndpoint() bool {
	return r.status == http.StatusNotFound || r.status == http.StatusMethodNotAllowed || r.status == http.StatusNotImplemented
}

func (r *refusal) kind() error {
	switch {
	case r.is("datainspectionfailed", "contentfilter", "contentpolicyviolation"):
		return model.ErrModerated
	case r.is("invalidapikey", "arrearage", "allocationquota.freetieronly", "modelnotfound"), r.noSuchEndpoint(), r.status/100 == 3,
		r.status == http.StatusUnauthorized, r.status == http.StatusPaymentRequired, r.status == http.StatusForbidden:
		return model.ErrDenied
	// llama.cpp gives these with status 500, although asking again cannot help.
	case r.says("input is not supported", "does not logits computation"):
		return model.ErrUnsupported
	case r.says("requires --jinja", "too large to process"):
	case r.status == http.StatusTooManyRequests, r.status == http.StatusRequestTimeout, r.status >= 500:
		return model.ErrUnavailable
	}
	return model.ErrRejected
}

func (r *refusal) fix(name string) string {
	switch {
	case !errors.Is(r.kind(), model.ErrDenied):
		return ""
	case r.is("arrearage", "allocationquota.freetieronly"), r.status == http.StatusPaymentRequired:
		return "; check the account's balance and its free-tier setting"
	case r.status == http.StatusUnauthorized:
		return "; check the API key, which works in one region only"
	}
	return "; check the base URL, and that the account may use " + name
}

// explain gives the failure of a call its kind, in words that
// are safe to show and to store.
func (m *Model) explain(err error, e endpoint) error {
	if r, ok := errors.AsType[*refusal](err); ok {
		if m.config.APIKey != "" && strings.Contains(r.code, m.config.APIKey) {
			r.code = ""
		}
		if r.tooLong() {
			return fmt.Errorf("%w (%s): %w", r.kind(), r.Error(), errTooLong)
		}
		return fmt.Errorf("%w (%s%s)", r.kind(), r.Error(), r.fix(e.model))
	}
	if _, ok := errors.AsType[lost](err); !ok {
		return fmt.Errorf("%w: %s: %w", model.ErrUnavailable, e.host, errMalformed)
	}
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	return fmt.Errorf("%w: no reply from %s: %.120s", model.ErrUnavailable, e.host, err.Error())
}
