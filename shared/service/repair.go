package service

import (
	"context"
	"errors"
	"fmt"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
)

// repairing runs try, and again after rebuilding each damaged head that it meets. That
// need not be the scope's own: a branch that is not indexed reads the default one, and a
// merge is recorded there. If a rebuild can only be queued, the caller is asked to wait.
func repairing[T any](ctx context.Context, s *Service, scope client.Scope, try func() (T, error)) (T, error) {
	for rebuilt := map[client.Scope]bool{}; ; {
		result, err := try()
		if !memory.IsDamage(err) {
			return result, err
		}
		source := scope
		if damaged, ok := errors.AsType[*memory.DamagedHeadError](err); ok {
			if source.Branch, ok = damaged.Head.Branch(); !ok {
				source.Branch = "" // the working folder
			}
		}
		if rebuilt[source] {
			return result, err
		}
		rebuilt[source] = true
		s.app.Log.WarnContext(ctx, "the index is damaged; rebuilding it", "error", err)
		if report, err := s.site.Refresh(ctx, source, true); err != nil {
			return result, fmt.Errorf("rebuild the damaged index: %w", err)
		} else if report.Queued {
			return result, client.Errorf(client.CodeUnavailable, "the index of %s is damaged and is being rebuilt; try again shortly", report.ProjectID)
		}
	}
}
