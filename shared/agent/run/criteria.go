package run

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/task"
	"github.com/tome/tome/shared/text/redact"
)

// checkChecks refuses a contract's check that could not be carried out.
func checkChecks(contract client.Contract) error {
	for i, c := range contract.Checks {
		var err error
		switch {
		case !slices.Contains(contract.SuccessCriteria, c.Criterion):
			err = memory.Invalid("its criterion is not one of success_criteria, word for word")
		case (c.Tool == "") == (len(c.Command) == 0):
			err = memory.Invalid("give one of tool and command")
		case c.Tool == "" && (c.AtMost != nil || c.Result != nil), c.AtMost != nil && c.Result != nil:
			err = memory.Invalid("a tool may have either result or at_most, and a command has neither")
		case c.AtMost != nil && *c.AtMost < 0:
			err = memory.Invalid("at_most cannot be negative")
		case c.Result != nil:
			_, err = parse("result", c.Result, maxContractBytes)
		}
		if err == nil && c.Tool != "" {
			err = checkPattern(c.Tool)
		}
		if err != nil {
			return memory.Invalid("check %d of the contract: %v", i+1, err)
		}
	}
	return nil
}

func redactChecks(checks []client.CriterionCheck) (clean []client.CriterionCheck) {
	for _, c := range checks {
		if c.Criterion, c.Command = redact.String(c.Criterion), task.CleanCommand(c.Command); c.Result != nil {
			c.Result = stored(c.Result, false)
		}
		clean = append(clean, c)
	}
	return clean
}

// cleanReported returns what a worker says of the criteria, without secrets and in its name.
func (s *state) cleanReported(reported []client.CriterionResult) (clean []client.CriterionResult, err error) {
	if err := checkSize("criteria", reported, maxArgsBytes); err != nil {
		return nil, err
	}
	for i, r := range reported {
		r.Criterion, r.Evidence, r.CheckedBy = redact.String(r.Criterion), redact.String(r.Evidence), client.CheckedByAgent
		if !slices.Contains(s.Contract.SuccessCriteria, r.Criterion) {
			return nil, memory.Invalid("criterion %d is not one of the contract's success_criteria, word for word", i+1)
		} else if rank(r.State) < 0 {
			return nil, memory.Invalid("the state of criterion %d is not one of met, unmet and unchecked", i+1)
		}
		if s.Agent != "" {
			r.CheckedBy = client.CheckedByTome
		}
		clean = append(clean, r)
	}
	return clean, nil
}

// rank is lower for what is further from met, and negative for what is no state.
func rank(state client.CriterionState) int {
	return slices.Index([]client.CriterionState{client.CriterionUnmet, client.CriterionUnchecked, client.CriterionMet}, state)
}

// judge returns the worst that is known of each criterion. A worker's word can fail one that
// Tome checks, and cannot pass it.
func (s *state) judge(check *client.CheckResult, reported []client.CriterionResult) (results []client.CriterionResult) {
	for _, criterion := range s.Contract.SuccessCriteria {
		var known []client.CriterionResult
		for _, c := range s.Contract.Checks {
			if c.Criterion == criterion {
				state, evidence := s.evaluate(c, check)
				known = append(known, client.CriterionResult{Criterion: criterion, State: state, CheckedBy: client.CheckedByTome, Evidence: evidence})
			}
		}
		byTome := len(known) > 0
		for _, r := range reported {
			if r.Criterion == criterion && (!byTome || r.State == client.CriterionUnmet) {
				known = append(known, r)
			}
		}
		worst := client.CriterionResult{Criterion: criterion, State: client.CriterionUnchecked}
		if len(known) > 0 {
			worst = slices.MinFunc(known, func(a, b client.CriterionResult) int { return cmp.Compare(rank(a.State), rank(b.State)) })
		}
		if worst.State == client.CriterionUnchecked {
			worst.CheckedBy = ""
		}
		results = append(results, worst)
	}
	return results
}

func (s *state) evaluate(c client.CriterionCheck, check *client.CheckResult) (_ client.CriterionState, evidence string) {
	if c.Tool == "" {
		if check == nil || !slices.Equal(check.Command, c.Command) {
			return client.CriterionUnchecked, fmt.Sprintf("the run was not completed with the check `%s`", strings.Join(c.Command, " "))
		}
		return metIf(check.ExitStatus == 0), fmt.Sprintf("the check exited with %d", check.ExitStatus)
	}
	steps := slices.DeleteFunc(slices.Clone(s.steps), func(st *step) bool { return !matches(c.Tool, st.Tool) })
	if c.AtMost != nil {
		return evaluateCount(steps, c.Tool, *c.AtMost)
	} else if len(steps) == 0 {
		return client.CriterionUnmet, "no step is of " + c.Tool
	}
	return evaluateStep(steps[len(steps)-1], c)
}

// inDoubt reports whether a step that is not done has an attempt that may have had its effect.
func (st *step) inDoubt() bool {
	return st.State != client.StepDone && (st.Attempts > 1 || st.Attempts == 1 && st.State != client.StepFailed)
}

func evaluateCount(steps []*step, tool string, limit int) (_ client.CriterionState, evidence string) {
	var done, inDoubt int
	for _, st := range steps {
		if st.State == client.StepDone {
			done++
		} else if st.inDoubt() {
			inDoubt++
		}
	}
	evidence = fmt.Sprintf("steps of %s: %d done, of at most %d", tool, done, limit)
	if done <= limit && done+inDoubt > limit {
		return client.CriterionUnchecked, fmt.Sprintf("%s, and %d of unknown outcome", evidence, inDoubt)
	}
	return metIf(done <= limit), evidence
}

func evaluateStep(st *step, c client.CriterionCheck) (_ client.CriterionState, evidence string) {
	name := fmt.Sprintf("step %d (%s)", st.Number, st.Tool)
	switch {
	case st.inDoubt():
		return client.CriterionUnchecked, name + " has an unknown outcome"
	case st.State != client.StepDone || c.Result == nil:
		return metIf(st.State == client.StepDone), name + " is " + string(st.State)
	case st.Confirmation != nil && len(st.Result) == 0:
		return client.CriterionUnchecked, name + " was confirmed without its result"
	case hasRedaction(c.Result):
		return client.CriterionUnchecked, "the expected result has been redacted"
	}
	// Both were checked before they were stored, and a result that is absent is null.
	got, _ := parse("result", st.Result, maxTraceBytes)
	want, _ := parse("result", c.Result, maxTraceBytes)
	state := compareResult(got.value, want.value)
	return state, "the result of " + name + map[client.CriterionState]string{
		client.CriterionMet: " has ", client.CriterionUnmet: " lacks ", client.CriterionUnchecked: " is redacted where it should have ",
	}[state] + fmt.Sprintf("%.200s", compact(want.value))
}

// compareResult lets an object have members besides those that are wanted.
func compareResult(got, want any) client.CriterionState {
	object, isObject := got.(map[string]any)
	if members, ok := want.(map[string]any); ok && isObject {
		worst := client.CriterionMet
		for name, member := range members {
			if state := compareResult(object[name], member); rank(state) < rank(worst) {
				worst = state
			}
		}
		return worst
	}
	if text := compact(got); text != compact(want) && (hasRedaction([]byte(text)) || text == redact.Personal(compact(want))) {
		return client.CriterionUnchecked
	}
	return metIf(compact(got) == compact(want))
}

func metIf(holds bool) client.CriterionState {
	if holds {
		return client.CriterionMet
	}
	return client.CriterionUnmet
}

// judged returns an end with its criteria. One that is unmet turns a success into a failure.
func (s *state) judged(e end, reported []client.CriterionResult) end {
	e.Criteria = s.judge(e.Check, reported)
	if i := slices.IndexFunc(e.Criteria, client.CriterionResult.Unmet); i >= 0 && e.completed() {
		e.Status = client.Failed
		e.Summary = strings.TrimSpace(fmt.Sprintf("The success criterion \"%.200s\" is not met. %.7000s", e.Criteria[i].Criterion, e.Summary))
	}
	return e
}
