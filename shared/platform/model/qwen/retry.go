package qwen

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/tome/tome/shared/platform/model"
	"github.com/tome/tome/shared/platform/retry"
)

// retryTimeout bounds the backing off of one call, so that someone who waits for an
// answer still gets a keyless one.
const retryTimeout = 18 * time.Second

// An option is a parameter that some servers reject.
type option struct {
	rejected *atomic.Bool
	names    []string // what a rejection would mention
}

// An optionSet holds options by their rejected flags.
type optionSet []*atomic.Bool

func (s optionSet) has(rejected *atomic.Bool) bool { return slices.Contains(s, rejected) }

// ignoredOption is a reply which shows that an option does not work, although the
// server took it.
type ignoredOption struct{ option *atomic.Bool }

func (ignoredOption) Error() string { return "the server ignored a parameter" }

// An endpoint is one kind of call.
type endpoint struct {
	host    string
	model   string
	absent  *atomic.Bool // nil if no server can be without it
	options []option
}

// call sends a request until it succeeds or is not worth sending again. send
// must leave out the options that have been dropped.
func (m *Model) call(ctx context.Context, e endpoint, send func(dropped optionSet) error) error {
	if e.absent != nil && e.absent.Load() {
		return model.ErrUnsupported
	}
	var dropped optionSet
	for _, o := range e.options {
		if o.rejected.Load() {
			dropped = append(dropped, o.rejected)
		}
	}
	for {
		err := m.retry(ctx, func() error { return send(dropped) })
		switch {
		case err == nil:
			// Only success proves that an option was at fault: a server may
			// quote the whole request in any refusal.
			for _, rejected := range dropped {
				rejected.Store(true)
			}
			return nil
		case errors.Is(ctx.Err(), context.Canceled):
			return ctx.Err()
		case ctx.Err() != nil:
			return fmt.Errorf("%w: %s did not answer in time: %w", model.ErrUnavailable, e.host, ctx.Err())
		}
		if u, ok := errors.AsType[ignoredOption](err); ok {
			dropped = append(dropped, u.option)
			continue
		}
		r, refused := errors.AsType[*refusal](err)
		if refused && e.absent != nil && r.noSuchEndpoint() {
			e.absent.Store(true)
			return fmt.Errorf("%w: %s (HTTP %d)", model.ErrUnsupported, e.model, r.status)
		}
		blamed := slices.IndexFunc(e.options, func(o option) bool { return refused && !dropped.has(o.rejected) && r.blames(o.names) })
		if blamed < 0 {
			return m.explain(err, e)
		}
		dropped = append(dropped, e.options[blamed].rejected)
	}
}

func (m *Model) retry(ctx context.Context, send func() error) error {
	policy := retry.Policy{FirstWait: m.firstWait, LongestWait: 5 * time.Second, Jitter: 0.5, MaxElapsed: retryTimeout}
	tries := 0
	return policy.Do(ctx, func() error {
		err := send()
		if tries++; tries >= triesFor(err) {
			return err
		}
		if r, ok := errors.AsType[*refusal](err); ok {
			return retry.AgainAfter(err, time.Duration(min(r.retryAfter, 3600))*time.Second)
		}
		return retry.Again(err)
	})
}

// triesFor says how many attempts a failure of this kind deserves. Throttling
// passes; a host that takes no connection seldom starts to.
func triesFor(err error) int {
	if r, ok := errors.AsType[*refusal](err); ok && errors.Is(r.kind(), model.ErrUnavailable) {
		if r.status == http.StatusTooManyRequests {
			return 8
		}
		return 6
	}
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" {
		return 3
	}
	if _, ok := errors.AsType[lost](err); ok {
		return 6
	}
	return 1
}
