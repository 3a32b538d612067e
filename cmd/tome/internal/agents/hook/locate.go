package hook

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/tome/tome/cmd/tome/internal/agents/hook/queue"
	"github.com/tome/tome/cmd/tome/internal/agents/hook/worktree"
	"github.com/tome/tome/shared/door/laptop"
	"github.com/tome/tome/shared/platform/source/gitsource"
)

// A place is where a hook fired.
type place struct {
	queue.Target
	own      laptop.Checkout     // the project and branch that the folder implies
	checkout *gitsource.Checkout // nil outside a repository

	// Set by inspect, for the events that need them.
	history string             // where the branch stands
	tree    *worktree.Snapshot // nil if unknown
}

// locate finds the repository that holds a folder. It reports false if there is
// none, unless a project is named.
func (r *Runner) locate(ctx context.Context, dir string) (_ place, ok bool, err error) {
	here := place{Target: queue.Target{Envoy: r.Envoy, Project: r.Project}}
	if here.Dir, err = filepath.Abs(dir); err != nil {
		return here, false, err
	}
	checkout, err := gitsource.Discover(ctx, here.Dir)
	if errors.Is(err, gitsource.ErrNotRepository) || err == nil && (checkout.Bare || sameFolder(checkout.Root, r.UserHome)) {
		return here, r.Project != "", nil
	} else if err != nil {
		return here, false, err
	}
	checkout.CacheDir = r.GitCache
	here.Dir, here.own, here.checkout = checkout.Root, laptop.Describe(checkout), checkout
	return here, true, nil
}

// attach names a conversation, and says where it takes place.
func (p place) attach(c *queue.Conversation, session string) {
	c.Name, c.Target, c.Own, c.Checkout = session, p.Target, p.own.Project, p.own.ID
}

// inspect asks git for what an event is recorded with. A failure is logged, and the
// event is recorded without it.
func (r *Runner) inspect(ctx context.Context, e event, here *place) {
	var err error
	if e.kind != started && e.kind != usedTool {
		here.history, err = within(ctx, r.limit(gitTimeout)/2, here.own.History)
		r.Queue.Report(e.client+": see where the branch stands", err)
	}
	if here.checkout != nil && (e.kind == prompted || e.kind == woke || e.kind == ran || e.kind == stopped) {
		here.tree, err = within(ctx, r.limit(gitTimeout), func(ctx context.Context) (*worktree.Snapshot, error) {
			return worktree.Take(ctx, here.checkout, r.Queue.Now())
		})
		r.Queue.Report(e.client+": see what has changed", err)
	}
}

func sameFolder(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
