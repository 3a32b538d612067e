package client

import (
	"encoding/json"
	"time"
)

// StepState says where a step stands, and so what its worker must do.
type StepState string

// The states.
const (
	StepRunning  StepState = "running"          // execute it with the step's arguments, then finish it
	StepDone     StepState = "done"             // use the saved result
	StepFailed   StepState = "failed"           // use the saved error
	StepWaiting  StepState = "waiting_approval" // stop, and resume once a person has decided
	StepUnknown  StepState = "outcome_unknown"  // likewise: it was cut off, and may have had its effect
	StepApproved StepState = "approved"         // it runs when it is next begun
	StepDenied   StepState = "denied"           // a person refused it
	StepBlocked  StepState = "blocked"          // the contract or the policy forbids it
)

// A Step is one call of a tool.
type Step struct {
	Number     int             `json:"number" doc:"From 1."`
	Tool       string          `json:"tool"`
	Args       json.RawMessage `json:"args" doc:"As they are to be used, with an approver's edits."`
	ArgsDigest string          `json:"args_digest" doc:"Binds the exact arguments to this step of this run."`
	Idempotent bool            `json:"idempotent,omitempty"`
	// Key is the same on every attempt, for a service that can refuse a repeat.
	Key string `json:"idempotency_key"`

	State     StepState       `json:"state"`
	Reason    string          `json:"reason,omitempty" doc:"Why it waits, or was denied or blocked."`
	Result    json.RawMessage `json:"result,omitempty"`
	Error     string          `json:"error,omitempty"`
	Attempts  int             `json:"attempts"`
	Approvals []Approval      `json:"approvals,omitempty"`
	StartedAt time.Time       `json:"started_at,omitzero"`
	EndedAt   time.Time       `json:"ended_at,omitzero"`

	Confirmation *Confirmation `json:"confirmation,omitempty" doc:"Set if it is done on a person's word. Any result is theirs."`
}

// A Confirmation is a person's word that a step of unknown outcome did happen.
type Confirmation struct {
	By     string    `json:"by"`
	At     time.Time `json:"at"`
	Reason string    `json:"reason,omitempty"`
}

// An Approval is a person's decision on a step. It allows one attempt.
type Approval struct {
	By         string    `json:"by"`
	At         time.Time `json:"at"`
	Approved   bool      `json:"approved"`
	ArgsDigest string    `json:"args_digest" doc:"Of the exact arguments that it allows."`
	Edited     bool      `json:"edited,omitempty"`
	Reason     string    `json:"reason,omitempty"`
}

// BeginStepRequest is a step that a worker means to take. On resume it must be
// the same as before.
type BeginStepRequest struct {
	Scope
	RunID      string          `json:"run_id"`
	Worker     string          `json:"worker"`
	Number     int             `json:"number"`
	Tool       string          `json:"tool"`
	Args       json.RawMessage `json:"args,omitempty"`
	Idempotent bool            `json:"idempotent,omitempty" doc:"Doing it twice does no harm."`
}

// FinishStepRequest is what came of a step.
type FinishStepRequest struct {
	Scope
	RunID  string          `json:"run_id"`
	Worker string          `json:"worker"`
	Number int             `json:"number"`
	Result json.RawMessage `json:"result,omitempty"`
	Error  string          `json:"error,omitempty"`
}

// DecideStepRequest is a person's decision on the step that a run waits on.
type DecideStepRequest struct {
	Scope
	RunID      string          `json:"run_id"`
	Approve    bool            `json:"approve"`
	ArgsDigest string          `json:"args_digest,omitempty" doc:"Of the arguments that the person saw. Needed to approve."`
	Args       json.RawMessage `json:"args,omitempty" doc:"Edited arguments to approve in their place."`
	Reason     string          `json:"reason,omitempty"`
	Attempts   *int            `json:"attempts,omitempty" doc:"The step's attempts as the person saw them. With it, a late repeat cannot allow a further one."`
}

// ConfirmStepRequest says that the step of unknown outcome that a run waits on did happen.
type ConfirmStepRequest struct {
	Scope
	RunID      string          `json:"run_id"`
	ArgsDigest string          `json:"args_digest" doc:"Of the step that the person saw."`
	Result     json.RawMessage `json:"result,omitempty" doc:"What the tool would have returned, if the person knows. The worker is given it."`
	Reason     string          `json:"reason,omitempty" doc:"How the person knows."`
	Attempts   *int            `json:"attempts,omitempty" doc:"The step's attempts as the person saw them."`
}
