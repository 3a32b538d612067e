// Package media turns images and voice notes into text, and text into speech.
//
// All of it needs a model, and says so when there is none. Every call leaves a
// trace in its project; no file and no text is stored.
package media

import (
	"context"
	"errors"
	"fmt"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/project"
	"github.com/tome/tome/shared/platform/model"
)

// A modelCall describes a request to a model, for its error messages.
type modelCall struct {
	doing   string // "reading a.png"
	setting string // the variable that names the model
	limits  string // what the service may have objected to
}

// traced does some work in a session, and records its calls however it ends.
func traced[T any](ctx context.Context, core *memory.Core, p project.Project, u modelCall, work func(*model.Session) (T, error)) (result T, err error) {
	// The limits on the input keep one request well within this.
	session := core.ChatSession(model.Budget{Calls: 64, Tokens: 200_000})
	if session == nil {
		return result, client.Errorf(client.CodeNoModel, "%s needs a model; set QWEN_API_KEY", u.doing)
	}
	result, err = work(session)
	if _, err := core.Trace(ctx, p, session); err != nil {
		core.Logger.WarnContext(ctx, "model calls were not traced", "project", p.Name, "error", err)
	}
	return result, u.explain(err)
}

func (u modelCall) explain(err error) error {
	switch {
	case errors.Is(err, model.ErrUnsupported):
		return client.Errorf(client.CodeNoModel, "%s needs a model that is off or that the server lacks; check %s and QWEN_BASE_URL", u.doing, u.setting)
	case errors.Is(err, model.ErrDenied), errors.Is(err, model.ErrUnfit):
		return client.Errorf(client.CodeNoModel, "%s failed: %v", u.doing, err)
	case errors.Is(err, model.ErrModerated):
		return client.Errorf(client.CodeInvalid, "%s failed: the model's content filter refused it", u.doing)
	case errors.Is(err, model.ErrRejected):
		return client.Errorf(client.CodeInvalid, "%s failed: %v; %s", u.doing, err, u.limits)
	case errors.Is(err, model.ErrUnavailable), errors.Is(err, model.ErrInvalid):
		return client.Errorf(client.CodeUnavailable, "%s failed: %v", u.doing, err)
	case err != nil:
		return fmt.Errorf("%s: %w", u.doing, err)
	}
	return nil
}
