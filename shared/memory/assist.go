package memory

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/model"
)

// patience is how long a read waits for the model, over all its calls.
const patience = 25 * time.Second

// An assist is a model's part in one read. The read never depends on it: after
// a failure it makes no more calls, and the result says that it is keyless.
type assist struct {
	session  *model.Session // nil if no model is configured
	deadline time.Time
	failure  error
}

func (s *Service) newAssist() *assist {
	return &assist{session: s.Model(model.Budget{Calls: 12, Tokens: 200_000}), deadline: time.Now().Add(patience)}
}

// ready reports whether there is a model, and it has not failed.
func (a *assist) ready() bool { return a.session != nil && a.failure == nil }

// try runs call if the assist is ready, and reports whether it succeeded.
func (a *assist) try(ctx context.Context, call func(context.Context, *model.Session) error) bool {
	if !a.ready() {
		return false
	}
	ctx, cancel := context.WithDeadline(ctx, a.deadline)
	defer cancel()
	err := call(ctx, a.session)
	if !errors.Is(err, model.ErrUnsupported) {
		a.failure = err
	}
	return err == nil
}

// account traces the assist's calls and describes them, whether or not the read
// failed, and passes its error on.
func (s *Service) account(ctx context.Context, p Project, a *assist, readErr error) (use client.ModelUse, err error) {
	if a.session == nil {
		return use, readErr
	}
	if a.failure != nil {
		use.Notice = "Fell back to keyless: " + a.failure.Error()
	}
	use.Calls, err = s.Trace(ctx, p, a.session)
	return use, cmp.Or(readErr, err)
}
