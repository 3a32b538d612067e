package merge

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tome/tome/shared/memory/decision"
	"github.com/tome/tome/shared/memory/decision/reach"
	"github.com/tome/tome/shared/platform/source"
	"github.com/tome/tome/shared/text/lists"
)

// maxCompared is how many of the default branch's new commits are searched for
// a branch's changes. An older squash is found if its lines are still there.
const maxCompared = 32

// search returns the evidence of merges among some new commits, ordered by how many decisions
// each settles. It removes from the watch the work that has merged.
func (s *checker) search(ctx context.Context, next *watch, old watch, w decision.Waiting, g newCommits) ([]decision.Merged, error) {
	var found []decision.Merged
	report := func(memories []string, commit, format string, args ...any) {
		reason := w.Branch + " merged into " + s.branches.Default + ": " + fmt.Sprintf(format, args...)
		found = append(found, decision.Merged{Memories: except(memories, except(memories, w.Memories)), Reason: reason, Commit: commit})
	}
	if len(g.commits) > 0 && len(w.Memories) > 0 {
		if err := s.searchCommits(ctx, next, old, w, g, report); err != nil {
			return nil, err
		}
	}
	for _, id := range w.Memories {
		if !s.holder(id, w.Branch).Inherited {
			s.searchPins(id, w, g, report)
		}
	}
	slices.SortStableFunc(found, func(a, b decision.Merged) int { return len(b.Memories) - len(a.Memories) })
	return found, nil
}

// A report takes evidence that some decisions reached the default branch by a commit.
type report func(memories []string, commit, format string, args ...any)

// searchPins looks for the commits that carry a decision, whatever has become of its branch.
func (s *checker) searchPins(id string, w decision.Waiting, g newCommits, report report) {
	r := s.reaches[id]
	for _, pin := range r.Pins {
		// A caller that had not fetched may have decided on a commit that was already merged.
		doubtful := s.journal == nil && pin.Commit == source.Short(r.Commit) && !reach.IsDetached(w.Branch)
		if commit := g.all.pinned(pin); commit != "" && (!doubtful || g.has(commit)) {
			report([]string{id}, g.tip, "its tip %.12s is in that history", commit)
		} else if commit := g.rewriteOf(pin); commit != "" && g.byHash[commit].Time.Add(time.Second).After(r.At) {
			report([]string{id}, commit, "its changes up to %s appear in %.12s", pin.Commit, commit)
		}
	}
}

// searchCommits looks for the states that a branch was seen in, and for a commit that merged it.
func (s *checker) searchCommits(ctx context.Context, next *watch, old watch, w decision.Waiting, g newCommits, report report) error {
	var unmerged []branchWork
	for _, seen := range slices.Backward(next.Work) {
		if !seen.Uncommitted && g.has(seen.Tip) {
			report(seen.Memories, g.tip, "its tip %.12s is in that history", seen.Tip)
		} else {
			unmerged = append(unmerged, seen)
		}
	}
	merged, err := s.mergeCommit(ctx, old.Last.Tip, next.Last.Tip, w.Branch, g)
	if err != nil {
		return err
	} else if merged.Hash != "" {
		memories, err := s.within(ctx, w, merged.Parents[1])
		if err != nil {
			return err
		}
		report(memories, merged.Hash, "the merge commit %.12s took in its tip %.12s", merged.Hash, merged.Parents[1])
	}
	landed, err := s.landings(ctx, w.Branch, unmerged, g)
	if err != nil {
		return err
	}
	next.Work = nil
	for i, seen := range unmerged {
		switch commit := landed[i].commit; {
		case commit == "":
			next.Work = slices.Insert(next.Work, 0, seen)
		case landed[i].listed:
			report(seen.Memories, commit, "the message of %.12s lists its commits up to %.12s", commit, seen.Tip)
		case !seen.Uncommitted:
			report(seen.Memories, commit, "its changes up to %.12s appear in %.12s", seen.Tip, commit)
		case next.Last.Tip == "": // a branch that is still there speaks through its commits
			report(seen.Memories, commit, "the changes last seen in its worktree appear in %.12s", commit)
		}
	}
	return nil
}

// mergeCommit returns a new commit that merged the branch, no earlier than it
// was at the last check: one that says so, or that names no branch and took in
// the present tip.
func (s *checker) mergeCommit(ctx context.Context, lastTip, tip, branch string, g newCommits) (source.Commit, error) {
	if len(g.before.commits) == 0 {
		return source.Commit{}, nil // it could be any earlier merge
	}
	for _, c := range g.commits {
		if len(c.Parents) < 2 || !g.has(c.Parents[1]) {
			continue
		}
		took, named := c.Parents[1], mergedBranch(c.Subject)
		if named != branch && (named != "" || took != tip || s.sharesTip(branch, tip)) {
			continue
		}
		earlier, err := s.history(ctx, lastTip)
		if err != nil {
			return source.Commit{}, err
		}
		// A branch that is still there must have what was merged: a fork's may
		// bear the same name.
		present, err := s.history(ctx, tip)
		if err != nil {
			return source.Commit{}, err
		}
		if (took == lastTip || !earlier.has(took)) && (tip == "" || present.has(took) || earlier.has(took)) {
			return c, nil
		}
	}
	return source.Commit{}, nil
}

// mergedBranch returns the branch that a merge commit's subject names, in the
// words of git and of the hosts, or "".
func mergedBranch(subject string) string {
	words := strings.Fields(subject)
	at := func(i int) string {
		if i < 0 || i >= len(words) {
			return ""
		}
		return strings.Trim(words[i], "'")
	}
	switch {
	case strings.HasPrefix(subject, "Merge branch "):
		return at(2)
	case strings.HasPrefix(subject, "Merge remote-tracking branch "):
		_, branch, _ := strings.Cut(at(3), "/")
		return branch
	case strings.HasPrefix(subject, "Merge pull request '") && at(len(words)-2) == "into": // Gitea: … from BRANCH into BASE
		return at(len(words) - 3)
	case strings.HasPrefix(subject, "Merge pull request ") && at(4) == "from": // … #1 from OWNER/BRANCH
		_, branch, _ := strings.Cut(at(5), "/")
		return branch
	}
	return ""
}

// A landing is the commit that brought a branch's work to the default branch, if any did.
type landing struct {
	commit string
	listed bool // only its message tells
}

// landings returns for each piece of work the first new commit that has its changes or their
// fingerprint, or else one that lists its commits, if its files were changed.
func (s *checker) landings(ctx context.Context, branch string, works []branchWork, g newCommits) ([]landing, error) {
	landed := make([]landing, len(works))
	var paths []string
	for _, seen := range works {
		for _, c := range seen.Patch {
			paths = append(paths, string(c.Path))
		}
	}
	line := g.line()
	if len(paths) == 0 || len(line) == 0 {
		return landed, nil
	}
	start := line[0].Parents[0]
	if len(g.before.commits) > 0 {
		start = g.before.commits[0].Hash
	}
	reader := newReader(paths)
	before, err := reader.read(ctx, s.archive.At(start))
	if err != nil {
		return nil, err
	}
	var after map[string]file
	for _, c := range lists.Last(line, maxCompared) {
		if after, err = reader.read(ctx, s.archive.At(c.Hash)); err != nil {
			return nil, err
		}
		for i, seen := range works {
			if landed[i].commit != "" || !seen.Patch.touched(before, after) {
				continue
			}
			found := seen.Patch.in(after) && !seen.Patch.in(before)
			if !found && seen.resembles(after) && !seen.resembles(before) {
				if found, err = s.maySquash(ctx, c, branch, seen, reader); err != nil {
					return nil, err
				}
			}
			if found {
				landed[i].commit = c.Hash
			}
		}
	}
	for i, seen := range works {
		if j := slices.IndexFunc(g.commits, seen.listedBy); j >= 0 && landed[i].commit == "" && seen.Patch.touched(before, after) {
			landed[i] = landing{g.commits[j].Hash, true}
		}
	}
	return landed, nil
}
