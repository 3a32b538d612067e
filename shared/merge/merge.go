// Package merge makes memory follow git: when a branch merges, the decisions
// that held only there are promoted.
//
// A branch is often gone by the time that its merge is noticed, so each look at
// a repository does two things. It notes the states that a waiting branch is in,
// with the decisions made by then. And it searches what the default branch has
// gained since the last look for one of those states. A merge is thus found
// once, and says nothing of decisions that were made after it.
package merge

import (
	"context"
	"errors"
	"slices"

	"github.com/tome/tome/shared/internal/record"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/source"
)

// A Look is an occasion to see what has become of a project's waiting branches.
type Look struct {
	Memory  *memory.Service
	Project memory.Project
	Repo    source.Repo

	// Deciding names a branch on which a decision may be about to be made. It is
	// looked at even if nothing waits there yet.
	Deciding string
	// Pushed names a branch that is known to have been in the repository.
	Pushed string
	// Working, if set, is what a worktree has not committed.
	Working Working
}

// Working is the uncommitted state of a branch.
type Working struct {
	Branch string
	ID     string // changes with the content
	Tree   source.Tree
}

// Run promotes the decisions of the branches that have merged, and notes the
// state of the others. It may be repeated, and comes before the default branch's
// new head is published. It does not touch the repository while no branch waits,
// and fetches nothing unless one of them or the default branch has moved.
func (l Look) Run(ctx context.Context) error {
	waiting, err := l.Memory.WaitingBranches(ctx, l.Project)
	if err != nil {
		return err
	}
	if l.Deciding != "" && l.Deciding != l.Project.DefaultBranch &&
		!slices.ContainsFunc(waiting, func(w memory.Waiting) bool { return w.Branch == l.Deciding }) {
		waiting = append(waiting, memory.Waiting{Branch: l.Deciding})
	}
	if len(waiting) == 0 {
		return nil
	}
	branches, err := l.Repo.Branches(ctx)
	if branches.Default = l.Project.DefaultBranch; err != nil || branches.Tips[branches.Default] == "" {
		return err
	}
	s := &survey{Look: l, branches: branches, wanted: []string{branches.Default}, histories: map[string]history{}}
	s.journal, _ = l.Repo.(source.Journal)
	defer s.close()
	for _, w := range waiting {
		s.wanted = append(s.wanted, w.Branch)
	}
	var failures []error
	for _, w := range waiting {
		failures = append(failures, s.follow(ctx, w))
	}
	return errors.Join(failures...)
}

// follow brings one branch's watch up to date.
func (s *survey) follow(ctx context.Context, w memory.Waiting) error {
	var failure error
	_, err := watches(s.Memory, s.Project).Update(ctx, watchName(w.Branch, s.journal != nil), func(r *record.Record[watch]) error {
		now := s.stateOf(w)
		news := s.Deciding == w.Branch && !r.Value.Expects || s.Pushed == w.Branch && !r.Value.Existed
		if r.Value.Last.equal(now) && !news {
			return record.ErrUnchanged
		}
		if !r.Value.concerns(w) {
			indexed, err := s.Memory.Head(ctx, s.Project, memory.BranchHead(s.branches.Default))
			if err != nil {
				return err
			}
			r.Value = watch{Last: state{Default: indexed.Commit}}
		}
		r.Exists, r.TTLDays = true, watchDays
		r.Value.Existed = r.Value.Existed || now.Tip != "" || s.journal != nil || s.Pushed == w.Branch
		// After a failure the row still says where the search has to begin.
		var next watch
		if next, failure = s.advance(ctx, r.Value, w, now); failure == nil {
			r.Value = next
		} else {
			r.Value.Pending = w.Memories
		}
		return nil
	})
	return errors.Join(failure, err)
}

func (s *survey) stateOf(w memory.Waiting) state {
	now := state{Default: s.branches.Tips[s.branches.Default], Tip: s.branches.Tips[w.Branch], Memories: w.Memories}
	if s.Working.Branch == w.Branch {
		now.Working = s.Working.ID
	}
	return now
}

// advance returns what a watch becomes with this look, having promoted what merged.
func (s *survey) advance(ctx context.Context, old watch, w memory.Waiting, now state) (watch, error) {
	gain, err := s.gainSince(ctx, old.Last.Default)
	if err != nil {
		return old, err
	}
	next := old.carry(now)
	if err := s.sight(ctx, &next, old, w, gain); err != nil {
		return old, err
	}
	found, err := s.search(ctx, &next, old, w, gain)
	if err != nil {
		return old, err
	}
	if len(found.Memories) > 0 {
		if err := s.Memory.PromoteMerged(ctx, s.Project, found); err != nil {
			return old, err
		}
		next.Last.Memories = except(now.Memories, found.Memories)
	}
	next.Expects = s.Deciding == w.Branch
	return next, nil
}

// except returns the ids that are not among others.
func except(ids, others []string) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return slices.Contains(others, id) })
}
