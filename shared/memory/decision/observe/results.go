package observe

import (
	"cmp"
	"context"
	"slices"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/decision"
	"github.com/tome/tome/shared/text/lists"
)

// record writes what comes of each of an event's statements. It returns the result that
// did most, and then the others that did anything.
func (o *Observer) record(ctx context.Context, at memory.Place, e event, h *evaluation) ([]client.FinalResult, error) {
	var results []client.FinalResult
	for _, p := range h.parts() {
		result, err := o.Decisions.Record(ctx, at, p.probe.Origin, func(v *decision.View) (decision.Judgment, error) {
			j, err := p.decide(ctx, v)
			if err == nil && h.failure != nil { // a repeat after a crash would not know that the model failed
				err = o.askAgain(ctx, at.Project, e)
			}
			return j, err
		})
		if err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	slices.SortStableFunc(results, func(a, b client.FinalResult) int { return cmp.Compare(effect(b), effect(a)) })
	others := slices.DeleteFunc(results[1:], func(r client.FinalResult) bool { return effect(r) == 0 })
	return results[:1+len(others)], nil
}

func wroteStanding(r client.FinalResult) bool {
	return r.Operation == client.Write && r.Memory.Type != client.Note
}

// effect orders results by how much they did.
func effect(r client.FinalResult) int {
	switch {
	case wroteStanding(r):
		return 3 + min(1, len(r.SupersededMemoryIDs))
	case r.Operation == client.Write, len(r.SupersededMemoryIDs) > 0:
		return 2
	case r.Operation == client.Duplicate:
		return 1
	}
	return 0
}

// near returns the memories that hold beside one that was told, and that it might be
// meant to replace: those that it may reverse or amends, and then the judge's others.
func (o *Observer) near(ctx context.Context, at memory.Place, others []string, told client.FinalResult) ([]client.Memory, error) {
	if told.Memory == nil {
		return nil, nil
	}
	ids := lists.With([]string{told.Memory.ID}, slices.Concat(told.Memory.ConflictsWith, told.Memory.Amends, others)...)
	return o.Decisions.ShowActive(ctx, at, ids[1:])
}
