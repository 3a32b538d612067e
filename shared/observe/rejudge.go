package observe

import (
	"context"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/judge"
	"github.com/tome/tome/shared/memory"
)

// Rejudge has today's judge look again at what an earlier one took from
// conversations. It calls no hosted model.
func (o *Observer) Rejudge(ctx context.Context, at memory.Place, req client.RejudgeRequest) (client.Rejudged, error) {
	return o.Memory.Rejudge(ctx, at, req, opinion{})
}

type opinion struct{}

func (opinion) Fate(context.Context, client.Memory) (judge.Verdict, bool, error) {
	return judge.Verdict{Relation: judge.New, Note: true, Reason: "it may be for one task only"}, true, nil
}

func (opinion) Relation(_, _ string) judge.Relation { return judge.New }
