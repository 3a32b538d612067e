package gitsource

import (
	"cmp"
	"context"
	"slices"

	"github.com/tome/tome/shared/platform/source"
	"github.com/tome/tome/shared/text/lists"
)

const (
	// maxAhead is how many of the commits that the default branch lacks are read.
	maxAhead = 2000
	// maxPastTips is how many of a branch's earlier tips are searched for commits that
	// were rewritten, and maxMoves how many a position lists.
	maxPastTips, maxMoves = 64, 8
)

// Here returns the position of the branch that is being worked on, or of a detached HEAD.
func (c *Checkout) Here(ctx context.Context) (*source.Position, error) {
	branches, err := c.Branches(ctx)
	if err != nil {
		return nil, err
	}
	return c.Position(ctx, c.On(), branches)
}

// Position implements [source.Journal]. It walks only what the default branch lacks.
func (c *Checkout) Position(ctx context.Context, branch string, branches source.Branches) (*source.Position, error) {
	p := &source.Position{Head: branches.Tips[branch]}
	if branch == "" {
		p.Head = c.Head
	}
	if p.Head == "" || branch == branches.Default {
		return nil, nil
	}
	logs, err := c.readReflogs(ctx)
	if err != nil {
		return nil, err
	}
	var l line
	if branch != "" {
		l = c.line(branch)
	} else {
		l.entries = logs[headLog]
		for i, e := range l.entries {
			if _, _, ok := e.checkout(); ok {
				l.entries = logs[headLog][i:]
			}
		}
	}
	ancestors, bases := c.ancestors(l, branches.Default)
	revisions := append([]string{p.Head}, bases...)
	for _, e := range lists.Last(l.entries, maxPastTips) {
		revisions = append(revisions, e.commit)
	}
	for _, tip := range []string{branches.Tips[branches.Default], branches.Upstream} {
		if tip != "" {
			revisions = append(revisions, "^"+tip)
		}
	}
	walked, err := c.log(ctx, maxAhead, revisions...)
	if err != nil {
		return nil, err
	}
	ahead := make(map[string]source.Commit, len(walked))
	for _, commit := range walked {
		ahead[commit.Hash] = commit
	}
	p.Line, p.Partial = l.Line, len(walked) == maxAhead
	p.Return = source.LastReturn(livesIn(logs), branch)
	compare(p, walked, ahead)

	for i, cut := range ancestors {
		if ahead[bases[i]].Hash != "" && !p.Has(bases[i]) { // it was rebased or reset away from there
			break
		}
		p.Cuts = append(p.Cuts, cut)
	}
	p.Cuts = append(p.Cuts, c.contributors(p, branch, branches.Default)...)
	p.Cuts = p.Cuts[:min(len(p.Cuts), maxCuts)]
	return p, c.addMoves(ctx, p, branch, movesOf(l.entries), ahead)
}

// compare sorts the commits that were walked into those that the head has, those that
// were rewritten to one of them, and the rest, which were dropped. A rewrite keeps its
// author's time, and its subject unless it was reworded.
func compare(p *source.Position, walked []source.Commit, ahead map[string]source.Commit) {
	present := reachable(ahead, p.Head)
	var dropped []string
	oldStamps := map[string]bool{}
	for _, commit := range walked {
		if !present[commit.Hash] {
			dropped, oldStamps[commit.Stamp()] = append(dropped, commit.Hash), true
			continue
		}
		p.Commits = append(p.Commits, source.Short(commit.Hash))
		p.Partial = p.Partial || len(commit.Parents) == 0 // a shallow clone ends here
	}
	beneath, byStamp, reworded := reachable(ahead, dropped...), map[string]string{}, map[int64]string{}
	for _, commit := range slices.Backward(walked) {
		if !present[commit.Hash] || beneath[commit.Hash] {
			continue
		}
		if byStamp[commit.Stamp()] = source.Short(commit.Hash); commit.Time.After(commit.Authored) && !oldStamps[commit.Stamp()] {
			reworded[commit.Authored.Unix()] = source.Short(commit.Hash)
		}
	}
	p.Rewritten = map[string]string{}
	for _, hash := range dropped {
		if to := cmp.Or(byStamp[ahead[hash].Stamp()], reworded[ahead[hash].Authored.Unix()]); to != "" {
			p.Rewritten[source.Short(hash)] = to
		}
	}
}

// reachable returns those of commits that some tips have in their history.
func reachable(commits map[string]source.Commit, tips ...string) map[string]bool {
	found := map[string]bool{}
	for queue := slices.Clone(tips); len(queue) > 0; queue = queue[1:] {
		if commit, ok := commits[queue[0]]; ok && !found[commit.Hash] {
			found[commit.Hash], queue = true, append(queue, commit.Parents...)
		}
	}
	return found
}

// addMoves gives a position its latest moves, the last being to its head. One is its own
// only if it still has the commit. A detached HEAD owns whatever the default branch lacks.
func (c *Checkout) addMoves(ctx context.Context, p *source.Position, branch string, moves []source.Move, ahead map[string]source.Commit) error {
	own := p.Has(p.Head)
	if own && branch != "" && !slices.ContainsFunc(moves, func(m source.Move) bool { return m.Own && m.Commit == p.Head }) {
		shared, err := c.Shared(ctx, branch, p.Head)
		if err != nil {
			return err
		}
		own = !shared
	}
	moves = slices.CompactFunc(append(moves, source.Move{Commit: p.Head}), func(a, b source.Move) bool { return a.Commit == b.Commit })
	moves[len(moves)-1].Own = own
	for _, m := range lists.Last(moves, maxMoves) {
		if m.Own = m.Own && p.Has(m.Commit); m.Own {
			m.Stamp = ahead[m.Commit].Stamp()
		}
		m.Commit = source.Short(m.Commit)
		p.Moves = append(p.Moves, m)
	}
	return nil
}
