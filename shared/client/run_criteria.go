package client

import "encoding/json"

// A CriterionCheck says how Tome checks one of a contract's success criteria when the run
// ends. It has a Tool or a Command. A criterion with several checks must pass them all.
type CriterionCheck struct {
	Criterion string `json:"criterion" doc:"One of success_criteria, word for word."`

	Tool   string          `json:"tool,omitempty" doc:"A name or a pattern. Without at_most, the latest step of it must be done."`
	Result json.RawMessage `json:"result,omitempty" doc:"That step's result must equal this, but an object may have further members."`
	AtMost *int            `json:"at_most,omitempty" doc:"No more than this many steps of the tool may have been done. 0 means never."`

	Command []string `json:"command,omitempty" doc:"The check that the run is completed with must be this command, with exit status 0."`
}

// CriterionState says whether a success criterion holds.
type CriterionState string

// The states.
const (
	CriterionMet       CriterionState = "met"
	CriterionUnmet     CriterionState = "unmet" // the run is then no success
	CriterionUnchecked CriterionState = "unchecked"
)

// Who has checked a criterion.
const (
	CheckedByTome  = "tome"
	CheckedByAgent = "agent"
)

// A CriterionResult is what is known of a success criterion when its run ends.
type CriterionResult struct {
	Criterion string         `json:"criterion"`
	State     CriterionState `json:"state" doc:"One of met, unmet, unchecked."`
	CheckedBy string         `json:"checked_by,omitempty" doc:"Set by Tome: tome, or agent if it rests on the word of the run's worker."`
	Evidence  string         `json:"evidence,omitempty"`
}

// Unmet reports whether the criterion is known not to hold.
func (r CriterionResult) Unmet() bool { return r.State == CriterionUnmet }
