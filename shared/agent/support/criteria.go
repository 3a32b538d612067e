package support

import (
	"slices"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
)

// The success criteria of the agent's contract.
const (
	restsOnDocuments = "The reply rests on the knowledge base"
	repeatsNothing   = "It repeats no internal note and no answered question"
)

// withCriteria adds to an outcome what can be told of the text that was drafted or sent.
func (q *investigation) withCriteria(end *client.Outcome, p client.Proposal, text string, edited bool) *client.Outcome {
	rests := client.CriterionResult{Criterion: restsOnDocuments, State: client.CriterionUnchecked}
	switch {
	case edited:
		rests.Evidence = "the approver wrote it"
	case len(p.Citations) == 0:
		rests.Evidence = "it cites no passage"
	case p.MadeBy != memory.Keyless:
		rests.Evidence = "a model wrote it, and cites " + p.Citations[0].Citation()
	default:
		rests.State, rests.Evidence = client.CriterionMet, "it quotes "+p.Citations[0].Citation()
	}
	repeats := client.CriterionResult{Criterion: repeatsNothing, State: client.CriterionMet, Evidence: "it was compared with the thread"}
	if err := q.found.checkPublic(text); err != nil {
		repeats.State, repeats.Evidence = client.CriterionUnmet, err.Error()
	} else if err := q.found.checkDraft(text); err != nil { // a guess from shared words, which an approver may overrule
		repeats.State, repeats.Evidence = client.CriterionUnchecked, "it repeats no note, but perhaps "+err.Error()
	}
	end.Criteria = slices.DeleteFunc([]client.CriterionResult{rests, repeats}, func(r client.CriterionResult) bool {
		return !slices.Contains(q.run.Run().Contract.SuccessCriteria, r.Criterion)
	})
	return end
}
