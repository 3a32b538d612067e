package run

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/person"
)

type kind string

const (
	started     kind = "start"
	taken       kind = "take" // a new lease
	renewed     kind = "renew"
	interrupted kind = "interrupt"
	intended    kind = "intent"
	finished    kind = "result"
	decided     kind = "decision"
	confirmed   kind = "confirmation" // a result on a person's word
	ended       kind = "end"
	logged      kind = "task"
)

// An entry is one change to a run. One that names a worker renews its lease.
type entry struct {
	Kind   kind      `json:"kind"`
	At     time.Time `json:"at"`
	Worker string    `json:"worker,omitempty"`

	Origin   *origin  `json:"origin,omitempty"`
	Intent   *intent  `json:"intent,omitempty"`
	Result   *result  `json:"result,omitempty"`
	Decision *verdict `json:"decision,omitempty"`
	End      *end     `json:"end,omitempty"`
	TaskID   string   `json:"task_id,omitempty"`
	Cause    string   `json:"cause,omitempty"` // of an interruption, if the worker could report it

	Confirmation *client.Confirmation `json:"confirmation,omitempty"`
}

// An origin is what never changes about a run.
type origin struct {
	Name       string          `json:"name"`
	Owner      string          `json:"owner"`
	LocalOwner bool            `json:"local_owner,omitempty"`
	Agent      string          `json:"agent,omitempty"`
	Input      json.RawMessage `json:"input,omitempty"`

	Contract client.Contract `json:"contract"`
	Digest   string          `json:"digest"` // of the exact contract, agent and input

	Head      memory.HeadName      `json:"head,omitempty"`
	Branch    string               `json:"branch,omitempty"`
	Commit    string               `json:"commit,omitempty"`
	CompileID string               `json:"compile_id,omitempty"`
	Context   client.ContextHealth `json:"context"`

	UserID    string                `json:"user_id,omitempty"`
	PersonKey person.Key            `json:"person_key,omitempty"`
	Person    *client.PersonContext `json:"person,omitempty"`
}

// An intent is the governor's ruling on a step. Only the first has its plan.
type intent struct {
	Plan   *plan            `json:"plan,omitempty"`
	Effect client.Effect    `json:"effect"`
	State  client.StepState `json:"state"`
	Reason string           `json:"reason,omitempty"`
}

// A plan is a step as its worker asked for it.
type plan struct {
	Tool       string          `json:"tool"`
	Args       json.RawMessage `json:"args"`   // redacted
	Digest     string          `json:"digest"` // of the exact arguments
	Idempotent bool            `json:"idempotent,omitempty"`
}

type result struct {
	Value json.RawMessage `json:"value,omitempty"`
	Error string          `json:"error,omitempty"`
}

type verdict struct {
	client.Approval
	Seen string          `json:"seen"`           // the digest before any edit
	Args json.RawMessage `json:"args,omitempty"` // an edit, which holds no secret
}

type end struct {
	Status   client.TaskStatus        `json:"status"`
	Summary  string                   `json:"summary,omitempty"`
	Files    []string                 `json:"files,omitempty"`
	Check    *client.CheckResult      `json:"check,omitempty"`
	Nearest  []client.NearPassage     `json:"nearest,omitempty"`
	Criteria []client.CriterionResult `json:"criteria,omitempty"`
}

func (e *end) completed() bool { return e.Status == client.Passed || e.Status == client.Unchecked }

type step struct {
	client.Step
	plan     plan
	effect   client.Effect
	edited   bool
	executor string   // the worker that may still report the last attempt
	decision *verdict // the latest
}

func (st *step) settled() bool {
	return slices.Contains([]client.StepState{client.StepDone, client.StepFailed, client.StepDenied, client.StepBlocked}, st.State)
}

// waits reports whether the step needs a person. An approval covers one attempt,
// whatever the worker declared.
func (st *step) waits() bool {
	return st.State == client.StepWaiting || st.State == client.StepUnknown && (!st.Idempotent || st.decision != nil)
}

// A state is what a run's entries add up to. Only its last step can be unsettled.
type state struct {
	origin
	id  string
	seq int64

	worker      string    // the only one that may write
	until       time.Time // when others may take over; zero once the lease was let go
	interrupted bool

	steps      []*step
	traceBytes int
	recoveries []client.Recovery
	end        *end
	taskID     string

	startedAt, updatedAt time.Time
}

// open returns the unsettled step, or nil.
func (s *state) open() *step {
	if n := len(s.steps); n > 0 && !s.steps[n-1].settled() {
		return s.steps[n-1]
	}
	return nil
}

func (s *state) waits() bool {
	st := s.open()
	return s.end == nil && st != nil && st.waits()
}

func (s *state) apply(e entry) {
	s.seq, s.updatedAt = s.seq+1, e.At
	switch e.Kind {
	case started:
		s.origin, s.startedAt = *e.Origin, e.At
	case taken:
		s.take(e)
	case interrupted:
		s.cutOff()
		if st := s.open(); st != nil && st.State == client.StepUnknown && e.Cause != "" {
			st.Reason = e.Cause
		}
		s.interrupted = true
		if s.until.After(e.At) {
			s.until = e.At
		}
	case intended:
		s.intend(e)
	case finished:
		s.finish(e)
	case confirmed:
		st := s.open()
		st.Confirmation, st.executor = e.Confirmation, ""
		st.Confirmation.At = e.At
		s.finish(e)
	case decided:
		s.decide(e)
	case ended:
		s.cutOff()
		s.end = e.End
		if s.Agent != "" && s.end.Status == client.Abandoned { // as earlier versions stored an escalation
			s.end.Status = client.Escalated
		}
	case logged:
		s.taskID = e.TaskID
	}
	if e.Worker != "" {
		s.worker, s.until, s.interrupted = e.Worker, e.At.Add(client.LeaseTime), false
		if s.waits() {
			s.until = time.Time{}
		}
	}
}

func (s *state) cutOff() {
	if st := s.open(); st != nil && st.State == client.StepRunning {
		st.State, st.Reason = client.StepUnknown, "it was cut off before its result was recorded, and may have had its effect"
	}
}

func (s *state) take(e entry) {
	s.cutOff()
	done := len(s.steps)
	if st := s.open(); st != nil {
		done--
		if st.executor != e.Worker {
			st.executor = ""
		}
	}
	if !s.until.IsZero() {
		s.recoveries = append(s.recoveries, client.Recovery{At: e.At, Worker: e.Worker, AfterStep: done})
	}
}

func (s *state) intend(e entry) {
	if p := e.Intent.Plan; p != nil {
		number := len(s.steps) + 1
		s.traceBytes += len(p.Args)
		s.steps = append(s.steps, &step{plan: *p, Step: client.Step{
			Number: number, Tool: p.Tool, Args: p.Args, ArgsDigest: p.Digest,
			Idempotent: p.Idempotent, Key: stepKey(s.id, number), StartedAt: e.At,
		}})
	}
	st := s.open()
	st.effect, st.State, st.Reason, st.executor = e.Intent.Effect, e.Intent.State, e.Intent.Reason, ""
	switch st.State {
	case client.StepRunning:
		st.Attempts++
		st.executor = e.Worker
	case client.StepBlocked:
		st.EndedAt = e.At
	}
}

func (s *state) finish(e entry) {
	st := s.open()
	st.State, st.Reason, st.Result, st.Error, st.EndedAt = client.StepDone, "", e.Result.Value, e.Result.Error, e.At
	if st.Error != "" {
		st.State = client.StepFailed
	}
	s.traceBytes += len(st.Result) + len(st.Error)
}

func (s *state) decide(e entry) {
	st, d := s.open(), e.Decision
	d.At = e.At
	st.Approvals, st.decision, st.executor = append(st.Approvals, d.Approval), d, ""
	if !d.Approved {
		st.State, st.Reason, st.EndedAt = client.StepDenied, cmp.Or(d.Reason, "denied by "+d.By), e.At
		return
	}
	st.State, st.Reason = client.StepApproved, ""
	if d.Edited {
		s.traceBytes += len(d.Args) - len(st.Args)
		st.Args, st.ArgsDigest, st.edited = d.Args, d.ArgsDigest, true
	}
}

func stepKey(runID string, number int) string { return runID + "-" + strconv.Itoa(number) }

func (s *state) status() client.RunStatus {
	switch {
	case s.end != nil && s.end.completed():
		return client.RunCompleted
	case s.end != nil && s.end.Status == client.Escalated:
		return client.RunEscalated
	case s.end != nil:
		return client.RunFailed
	case s.waits():
		return client.RunWaiting
	case s.interrupted:
		return client.RunInterrupted
	default:
		return client.RunRunning
	}
}

// brief returns the run without its steps and context.
func (s *state) brief() client.Run {
	v := client.Run{
		ID: s.id, Name: s.Name, Owner: s.Owner, LocalOwner: s.LocalOwner, Agent: s.Agent, Status: s.status(), Contract: s.Contract,
		Commit: s.Commit, CompileID: s.CompileID, UserID: s.UserID, TaskID: s.taskID, StartedAt: s.startedAt, UpdatedAt: s.updatedAt,
	}
	if s.end != nil {
		v.Summary = s.end.Summary
	}
	return v
}

func (s *state) view() client.Run {
	v := s.brief()
	v.Context, v.Person, v.Recoveries = s.Context, s.Person, s.recoveries
	if s.end != nil {
		if v.Nearest, v.Criteria = s.end.Nearest, s.end.Criteria; v.Criteria == nil { // earlier versions checked none
			v.Criteria = s.judge(nil, nil)
		}
	}
	for _, st := range s.steps {
		v.Steps = append(v.Steps, st.Step)
	}
	return v
}
