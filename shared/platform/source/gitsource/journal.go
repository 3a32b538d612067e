package gitsource

import (
	"context"
	"slices"
	"strings"

	"github.com/tome/tome/shared/platform/source"
	"github.com/tome/tome/shared/text/lists"
)

// Archive fetches nothing: every commit of a local repository is at hand.
func (c *Checkout) Archive(context.Context, []string, int) (source.Archive, error) {
	return archive{c}, nil
}

type archive struct{ *Checkout }

func (archive) Close() error { return nil }

// Moves implements [source.Journal].
func (c *Checkout) Moves(ctx context.Context, branch string, branches source.Branches) ([]source.Move, error) {
	logs, err := c.readReflogs(ctx)
	if err != nil {
		return nil, err
	}
	if branches.Tips[branch] != "" {
		return movesOf(sinceCreation(logs[branch])), nil
	}
	// A branch's reflog is deleted with it. HEAD's tells what was done while it
	// was checked out here, and the default branch's what was taken from it.
	var moves []source.Move
	lives, err := c.Lives(ctx)
	for _, life := range lives {
		if life.Names[0] == branch {
			moves = life.Moves
		}
	}
	for _, e := range logs[branches.Default] {
		for _, prefix := range []string{"", branchPrefix, "origin/"} {
			if strings.HasPrefix(e.message, "merge "+prefix+branch+": Fast-forward") {
				moves = append(moves, source.Move{Commit: e.commit, Own: true})
			}
		}
	}
	return moves, err
}

// Lives implements [source.Journal].
func (c *Checkout) Lives(ctx context.Context) ([]source.Life, error) {
	logs, err := c.readReflogs(ctx)
	return livesIn(logs), err
}

// livesIn replays HEAD's reflog. A branch that is checked out at another commit than it was left
// at counts as a new one. A commit that an existing branch made is not marked Own in any other.
func livesIn(logs map[string][]logEntry) []source.Life {
	claimed := map[string]bool{}
	for branch, entries := range logs {
		for _, e := range entries {
			claimed[e.commit] = claimed[e.commit] || branch != headLog && e.makes()
		}
	}
	var lives []source.Life
	latest, on := map[string]int{}, -1 // indexes of lives
	begin := func(name string) {
		on, latest[name], lives = len(lives), len(lives), append(lives, source.Life{Names: []string{name}})
	}
	cutFrom := map[int]string{} // the branch at whose tip a life began
	var previous logEntry
	var returns int64
	for _, e := range logs[headLog] {
		if on >= 0 {
			lives[on].Left = e.at
		}
		moved := e.commit != previous.commit
		if from, to, ok := e.checkout(); ok {
			if i, known := latest[to]; !known || lists.Last(lives[i].Moves, 1)[0].Commit != e.commit {
				if begin(to); !moved {
					cutFrom[on] = from
				}
			} else if on = i; from != to && (!moved || from != cutFrom[on]) { // else a new one would have begun further on
				returns = max(returns+1, e.at.UnixMilli())
				lives[on].Returns = append(lives[on].Returns, source.Return{ID: returns, Move: len(lives[on].Moves)})
			}
		} else if from, to, ok := e.rename(); ok && on >= 0 && lives[on].Names[0] == from {
			lives[on].Names, latest[to] = slices.Insert(lives[on].Names, 0, to), on
			delete(latest, from)
		} else if _, to, ok := strings.Cut(e.message, "): returning to "+branchPrefix); ok { // from a rebase
			if i, known := latest[to]; known {
				on = i
			} else {
				begin(to)
			}
		} else if action, _, _ := strings.Cut(e.message, ": "); strings.HasSuffix(action, "(start)") {
			on = -1 // a rebase moves HEAD through others' commits
		}
		if on >= 0 {
			own := e.makes() && !claimed[e.commit] && !strings.Contains(e.message, "): returning to ")
			lives[on].Moves, lives[on].Left = append(lives[on].Moves, source.Move{Commit: e.commit, Own: own}), e.at
		}
		previous = e
	}
	return lives
}

func movesOf(entries []logEntry) []source.Move {
	moves := make([]source.Move, len(entries))
	for i, e := range entries {
		picked := strings.HasPrefix(e.message, "cherry-pick: ") || strings.HasPrefix(e.message, "commit (cherry-pick): ")
		moves[i] = source.Move{Commit: e.commit, Own: e.makes(), Picked: picked}
	}
	return moves
}

// Shared implements [source.Journal].
func (c *Checkout) Shared(ctx context.Context, branch, commit string) (shared bool, err error) {
	refs := git(c.Root, "for-each-ref", "--format=%(refname)", "--contains="+commit, branchPrefix, "refs/remotes/")
	err = refs.records(ctx, '\n', func(ref string) error {
		name, local := strings.CutPrefix(ref, branchPrefix)
		if !local {
			_, name, _ = strings.Cut(strings.TrimPrefix(ref, "refs/remotes/"), "/")
		}
		shared = shared || name != branch
		return nil
	})
	return shared, err
}
