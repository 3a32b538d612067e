package merge

import (
	"context"
	"slices"

	"github.com/tome/tome/shared/memory/decision"
	"github.com/tome/tome/shared/memory/decision/reach"
	"github.com/tome/tome/shared/platform/source"
	"github.com/tome/tome/shared/text/lists"
)

// maxNewTips is how many of the tips that a branch has had since the last check
// are compared with the default branch.
const maxNewTips = 4

// recordTips adds to a watch the work that the branch has been seen with since the last check.
func (s *checker) recordTips(ctx context.Context, next *watch, old watch, w decision.Waiting, g newCommits) error {
	tips, err := s.newTips(ctx, next, old, w, g)
	if err != nil {
		return err
	}
	for _, tip := range lists.Last(tips, maxNewTips) {
		seen := branchWork{Tip: tip}
		if seen.Memories, err = s.within(ctx, w, tip); err != nil {
			return err
		}
		if !g.has(tip) {
			if err := s.describe(ctx, &seen, s.archive.At(tip), g); err != nil {
				return err
			}
		}
		next.add(seen)
	}
	if now := next.Last; now.Working != "" && now.Working != old.Last.Working {
		seen := branchWork{Tip: now.Tip, Uncommitted: true, Memories: s.own(w)}
		if err := s.describe(ctx, &seen, s.Working.Tree, g); err != nil {
			return err
		}
		next.add(seen)
	}
	return nil
}

// newTips returns the branch's own tips that the watch did not know, the oldest first.
func (s *checker) newTips(ctx context.Context, next *watch, old watch, w decision.Waiting, g newCommits) ([]string, error) {
	tip := next.Last.Tip
	var moves []source.Move
	var newest reach.Reach
	if n := len(w.Memories); n > 0 {
		newest = s.reaches[w.Memories[n-1]]
	}
	switch {
	case reach.IsDetached(w.Branch):
		moves = []source.Move{{Commit: newest.Commit, Own: true}}
	case s.journal != nil:
		var err error
		if moves, err = s.journal.Moves(ctx, w.Branch, s.branches); err != nil {
			return nil, err
		}
	case len(g.before.commits) > 0 && newest.Commit != "" && !s.sharesTip(w.Branch, newest.Commit):
		// The caller's own commit, or one that the default branch lacked when a followed branch was indexed at it.
		moves = []source.Move{{Commit: newest.Commit, Own: newest.Own || newest.Holders[0].Line == ""}}
	}
	if tip != "" && !slices.Contains(old.Known, tip) {
		alone, err := s.alone(ctx, w.Branch, tip, g)
		if err != nil {
			return nil, err
		}
		moves = append(moves, source.Move{Commit: tip, Own: alone})
	}
	var tips []string
	for _, m := range moves {
		if slices.Contains(old.Known, m.Commit) {
			continue
		}
		// Where the branch was before any decision says nothing about one.
		relevant := m.Commit == tip || len(w.Memories) > 0
		if m.Own && relevant && !g.before.has(m.Commit) {
			tips = lists.With(tips, m.Commit)
		}
		next.Known = lists.With(next.Known, m.Commit)
	}
	next.Known = lists.Last(next.Known, maxKnown)
	return tips, nil
}

// alone reports whether no other branch has a branch's tip.
func (s *checker) alone(ctx context.Context, branch, tip string, g newCommits) (bool, error) {
	if g.all.has(tip) || s.sharesTip(branch, tip) {
		return false, nil
	}
	if s.journal == nil {
		return true, nil
	}
	shared, err := s.journal.Shared(ctx, branch, tip)
	return !shared, err
}

// sharesTip reports whether a third branch, besides the default, is at a commit.
func (s *checker) sharesTip(branch, commit string) bool {
	for other, tip := range s.branches.Tips {
		if tip == commit && other != branch && other != s.branches.Default {
			return true
		}
	}
	return false
}

// describe notes in a branchWork how a tree differs from where it left the default branch,
// unless that is out of reach.
func (s *checker) describe(ctx context.Context, seen *branchWork, tree source.Tree, g newCommits) error {
	h, err := s.history(ctx, tree.Commit())
	base := h.forkFrom(g.all)
	if err != nil || base == "" {
		return err
	}
	var whole fingerprint
	if seen.Patch, whole, err = diff(ctx, s.archive.At(base), tree); err != nil || seen.Uncommitted {
		return err
	}
	seen.Whole, seen.Latest = whole, whole
	seen.Subjects = subjectsOf(slices.DeleteFunc(slices.Clone(h.commits), func(c source.Commit) bool { return g.all.has(c.Hash) }))
	latest := h.byHash[tree.Commit()]
	for len(latest.Parents) > 1 && g.all.has(latest.Parents[1]) { // it only took the default branch in
		latest = h.byHash[latest.Parents[0]]
	}
	if len(latest.Parents) > 0 && !g.all.has(latest.Parents[0]) {
		_, seen.Latest, err = diff(ctx, s.archive.At(latest.Parents[0]), s.archive.At(latest.Hash))
	}
	return err
}

// forkFrom returns the latest commit that two histories share, or "".
func (h history) forkFrom(other history) string {
	shared := slices.DeleteFunc(slices.Clone(h.commits), func(c source.Commit) bool { return !other.has(c.Hash) })
	older := map[string]bool{} // commits of one second come in any order
	for _, c := range shared {
		for _, parent := range c.Parents {
			older[parent] = true
		}
	}
	for _, c := range shared {
		if !older[c.Hash] {
			return c.Hash
		}
	}
	return ""
}
