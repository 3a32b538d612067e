// Package decision keeps decisions, preferences, lessons and notes, and the rules by which
// they hold.
//
// [Service.Record] writes a memory with all that it supersedes as one entry of the log. A
// memory is active until it is superseded, retired or expired, and [Service.Change] undoes
// each. Its status is never stored: a [View] works it out for one reader, branch and time,
// and every read goes through one.
//
// A memory "holds" while it is active. It is "standing" unless it is a note, which is its
// author's own and expires. It was "told" if it came through Remember, "overheard" if the
// judge took it from a prompt, and "stated" if a file of the repository has it.
//
// A memory is "shared" if a file of .tome/memory has it. share.go makes those files, and
// team.go and its neighbours lay what they say over the log.
//
// Beneath it, observe turns a session's events into memories, judge weighs each sentence,
// reach says where a branch's decision holds, and merge finds the branches that have merged.
package decision

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/code"
	"github.com/tome/tome/shared/memory/log"
	"github.com/tome/tome/shared/memory/project"
)

// A Service keeps the memories. It is safe for concurrent use.
type Service struct {
	*memory.Core
	Logs *log.Service
	Code *code.Service

	judging sync.Map // a project's id, to a semaphore of one
}

// AwaitJudge waits until this process judges no other event of a project. When judgments
// overlap, one is logged and the rest are made again, so n concurrent events would cost
// n² judgments. With a chat model there is no queue, as one slow call would hold up all.
func (s *Service) AwaitJudge(ctx context.Context, p project.Project) (done func(), err error) {
	if s.HasChat() {
		return func() {}, nil
	}
	held, _ := s.judging.LoadOrStore(p.ID, semaphore.NewWeighted(1))
	queue := held.(*semaphore.Weighted)
	if err := queue.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	return func() { queue.Release(1) }, nil
}
