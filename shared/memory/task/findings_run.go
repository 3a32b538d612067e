package task

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/redact"
)

const maxFindings = 3 // of one run

// findingsOfRun finds the steps that a person denied with a reason, and those that
// failed and were then made to work.
func findingsOfRun(run client.Run) []finding {
	var found []finding
	for i, s := range run.Steps {
		f, ok := denialOf(run, s)
		if !ok {
			f, ok = recoveryOf(run, i)
		}
		if ok && len(found) < maxFindings && !slices.ContainsFunc(found, func(other finding) bool { return other.Text == f.Text }) {
			found = append(found, f)
		}
	}
	return found
}

// WasDenied stands between a tool and the person's reason, in the lesson of a denial.
const WasDenied = " was denied: "

// ReasonAgainst returns the reason that a person gave for denying a step, if they gave one.
// Refusing to repeat a step that was cut off says nothing against it.
func ReasonAgainst(s client.Step) string {
	if s.State != client.StepDenied || s.Attempts > 0 || len(s.Approvals) == 0 {
		return ""
	}
	return s.Approvals[len(s.Approvals)-1].Reason
}

func denialOf(run client.Run, s client.Step) (finding, bool) {
	reason := brief(ReasonAgainst(s), 240)
	return finding{
		Key: stepKey(s), Topic: s.Tool, Text: afterGoal(run.Contract.Goal, brief(s.Tool, 80)+WasDenied+`"`+reason+`".`),
		Reason: fmt.Sprintf("step %d of run %s was denied", s.Number, run.ID),
	}, reason != ""
}

// recoveryOf finds what made the tool of a step that failed work the next time.
func recoveryOf(run client.Run, i int) (finding, bool) {
	s, later := run.Steps[i], run.Steps[i+1:]
	next := slices.IndexFunc(later, func(other client.Step) bool { return other.Tool == s.Tool })
	if s.State != client.StepFailed || s.Error == "" || next < 0 || later[next].State != client.StepDone {
		return finding{}, false
	}
	text := fmt.Sprintf("%s gave \"%s\". What worked: %s.", brief(s.Tool, 80), brief(s.Error, 200), difference(s, later[:next+1]))
	return finding{
		Key: stepKey(s), Topic: s.Tool, Text: afterGoal(run.Contract.Goal, text),
		Reason: fmt.Sprintf("step %d of run %s failed, and step %d then worked", s.Number, run.ID, later[next].Number),
	}, true
}

func stepKey(s client.Step) string { return fmt.Sprint("step", s.Number) }

// difference says what was done between a failed step and the last of after, which
// is the same tool's and worked.
func difference(failed client.Step, after []client.Step) string {
	var parts, first []string
	for _, s := range after[:len(after)-1] {
		if tool := brief(s.Tool, 80); s.State == client.StepDone && len(first) < filesNamed && !slices.Contains(first, tool) {
			first = append(first, tool)
		}
	}
	if len(first) > 0 {
		parts = append(parts, strings.Join(first, ", ")+" first")
	}
	was, now := arguments(failed), arguments(after[len(after)-1])
	both := maps.Clone(was)
	maps.Copy(both, now)
	for _, name := range slices.Sorted(maps.Keys(both)) {
		if now[name] == nil {
			parts = append(parts, "no "+name)
		} else if !bytes.Equal(was[name], now[name]) {
			parts = append(parts, name+" = "+brief(string(now[name]), 60))
		}
	}
	return cmp.Or(brief(strings.Join(parts, "; "), 300), "the same call again")
}

func arguments(s client.Step) map[string]json.RawMessage {
	var named map[string]json.RawMessage
	args := redact.JSON(s.Args, true)
	if json.Unmarshal(args, &named) == nil && named != nil {
		return named
	} else if len(args) == 0 {
		return map[string]json.RawMessage{}
	}
	return map[string]json.RawMessage{"arguments": args}
}
