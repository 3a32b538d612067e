package merge

import (
	"context"
	"errors"
	"slices"

	"github.com/tome/tome/shared/source"
)

const (
	// maxHistory is how many commits of a branch are read.
	maxHistory = 2000
	// fetchDepth is how deep a host is asked for, and thinDepth how deep if that
	// is too much.
	fetchDepth, thinDepth = 100, 8
)

// A survey is one look in progress. It fetches at most once, when first needed.
type survey struct {
	Look
	branches source.Branches
	journal  source.Journal // nil for a host
	wanted   []string

	archive   source.Archive
	failure   error // of the fetch
	histories map[string]history
}

func (s *survey) close() {
	if s.archive != nil {
		_ = s.archive.Close() // only a temporary folder is at stake
	}
}

// A history is the latest commits that one reaches, the newest first.
type history struct {
	commits []source.Commit
	byHash  map[string]source.Commit
}

func historyOf(commits []source.Commit) history {
	h := history{commits, make(map[string]source.Commit, len(commits))}
	for _, c := range commits {
		h.byHash[c.Hash] = c
	}
	return h
}

func (h history) has(commit string) bool { return h.byHash[commit].Hash != "" }

// history is empty for a commit that the repository no longer has.
func (s *survey) history(ctx context.Context, commit string) (history, error) {
	if h, ok := s.histories[commit]; ok || commit == "" {
		return h, nil
	}
	if s.archive == nil && s.failure == nil {
		if s.archive, s.failure = s.Repo.Archive(ctx, s.wanted, fetchDepth); errors.Is(s.failure, source.ErrTooLarge) {
			s.archive, s.failure = s.Repo.Archive(ctx, s.wanted, thinDepth)
		}
	}
	if s.failure != nil {
		return history{}, s.failure
	}
	commits, err := s.archive.At(commit).History(ctx, maxHistory)
	if err != nil {
		return history{}, err
	}
	s.histories[commit] = historyOf(commits)
	return s.histories[commit], nil
}

// A gain is what the default branch has that it lacked at the last look.
type gain struct {
	history
	all    history // of the default branch now
	before history // and then; empty if that is out of reach, and all may be new
}

func (s *survey) gainSince(ctx context.Context, earlier string) (gain, error) {
	tip := s.branches.Tips[s.branches.Default]
	all, err := s.history(ctx, tip)
	if err != nil {
		return gain{}, err
	}
	if !all.has(tip) {
		return gain{}, errors.New("the default branch was rewritten while it was being read")
	}
	before, err := s.history(ctx, earlier)
	fresh := slices.DeleteFunc(slices.Clone(all.commits), func(c source.Commit) bool { return before.has(c.Hash) })
	return gain{historyOf(fresh), all, before}, err
}

// line returns the gained commits that are the default branch's own, by first
// parents, the oldest first.
func (g gain) line() []source.Commit {
	var line []source.Commit
	for c := g.all.commits[0]; g.has(c.Hash) && len(c.Parents) > 0; c = g.byHash[c.Parents[0]] {
		line = append(line, c)
	}
	slices.Reverse(line)
	return line
}
