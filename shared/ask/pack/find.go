package pack

import (
	"context"
	"slices"

	"github.com/tome/tome/shared/ask/rank"
	"github.com/tome/tome/shared/ask/search"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory/decision"
	"github.com/tome/tome/shared/memory/decision/judge"
	"github.com/tome/tome/shared/text/prose"
)

// findings are the memories that may go into a pack. Each list has the best first.
type findings struct {
	told     []string // memories that people gave, and that bear on the goal
	standing []string // the rules that they have confirmed or qualified
	notes    []string
	records  []string // the repository's decision records that bear on the goal
	rules    []rankedRule
}

// bearsOnGoal reports whether any was found but what holds for every goal.
func (f findings) bearsOnGoal() bool {
	return len(f.told)+len(f.notes)+len(f.records) > 0 ||
		slices.ContainsFunc(f.rules, func(r rankedRule) bool { return r.named || r.bears && !r.Scoped() })
}

func (p *packer) find(ctx context.Context) (found findings, err error) {
	q := search.NewQuery(p.req.Goal)
	rules, err := p.Rules(p.req.Loaded)
	if err != nil {
		return found, err
	}
	related, err := p.related(ctx, q)
	if err != nil {
		return found, err
	}
	qualified := map[string]bool{} // has every rule
	for _, r := range rules {
		if qualified[r.ID] = r.Qualified; r.Qualified || r.Confirmed && !r.Loaded {
			found.standing = append(found.standing, r.ID)
		}
	}
	matches := map[string]*search.DecisionHit{}
	for _, h := range related {
		id := h.Item.ID
		switch linked, isRule := qualified[id]; {
		case linked || !decision.FromFile(id) || !isRule && len(h.Item.Conflicts)+len(h.Item.AmendedBy) > 0:
			found.told = append(found.told, id)
		case isRule:
			matches[id] = h
		default:
			found.records = append(found.records, id)
		}
	}
	if found.notes, err = search.NotesFor(ctx, p.View, p.assist, q); err != nil {
		return found, err
	}
	found.rules, err = p.rankRules(q, rules, matches)
	return found, err
}

// related returns the memories that bear on the goal, the best first. Where a
// match no longer holds, what holds in its place does.
func (p *packer) related(ctx context.Context, q *search.Query) ([]*search.DecisionHit, error) {
	held, history, err := search.FindDecisions(ctx, p.View, p.assist, q)
	if err != nil {
		return nil, err
	}
	goal := judge.NewGoal(q.Text)
	unrelated := func(h *search.DecisionHit) bool {
		record := decision.FromFile(h.Item.ID) && h.Item.Type == client.Decision
		return (h.Item.Overheard() || record) && !h.Near && !goal.Touches(prose.Join("\n", h.Item.Text, h.Item.Keywords))
	}
	held, history = slices.DeleteFunc(held, unrelated), slices.DeleteFunc(history, unrelated)
	walked := map[string]bool{}
	for _, old := range history {
		shown, err := p.Present(old.Item)
		if err != nil {
			return nil, err
		}
		p.omit(decision.WhyEnded(shown), old.Item.ID)
		heirs, err := p.MoreSuccessors(old.Item, walked)
		if err != nil {
			return nil, err
		}
		for _, id := range heirs {
			held = append(held, &search.DecisionHit{Item: &decision.Stored{ID: id}, Score: old.Score})
		}
	}
	// A lesson is advice, and is worth its room only on a similar task.
	return slices.DeleteFunc(rank.Best(held, rank.All, nil), func(h *search.DecisionHit) bool {
		return h.Item.Type == client.Lesson && !q.IsAbout(h) && !q.Touches(h.Item.Subject)
	}), nil
}
