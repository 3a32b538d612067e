package decision

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/tome/tome/shared/memory/project"
)

// admittedEvents is how many events of a project are under way at once. One is judged, while
// the others are stored, split into statements or answered.
const admittedEvents = 8

// queues has a semaphore for each project's id.
type queues struct{ sync.Map }

// AwaitJudge waits until this process has room for another event of a project, so that
// one that is given up while it waits has stored nothing.
func (s *Service) AwaitJudge(ctx context.Context, p project.Project) (done func(), err error) {
	return s.await(ctx, &s.admitted, p, admittedEvents)
}

// awaitTurn waits until this process judges no other statement of a project. When judgments
// overlap, one is logged and the rest are made again, so n at once would cost n² judgments.
func (s *Service) awaitTurn(ctx context.Context, p project.Project) (done func(), err error) {
	return s.await(ctx, &s.judging, p, 1)
}

// await does not wait if there is a chat model, as one slow call would hold up all. done may be repeated.
func (s *Service) await(ctx context.Context, in *queues, p project.Project, room int64) (done func(), err error) {
	if s.HasChat() {
		return func() {}, nil
	}
	held, _ := in.LoadOrStore(p.ID, semaphore.NewWeighted(room))
	queue := held.(*semaphore.Weighted)
	if err := queue.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	return sync.OnceFunc(func() { queue.Release(1) }), nil
}
