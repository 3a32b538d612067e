package task

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/redact"
)

const (
	maxFindings = 3 // of one run
	filesNamed  = 4
	// sameEffort is how long a failed command waits for its fix under another name.
	sameEffort = 24 * time.Hour
	// fixKey is the key of the finding that compares a task with its failures.
	fixKey = "fix"
)

// A finding is a lesson as the rules word it. It holds no personal data.
type finding struct {
	Key      string   `json:"key"` // tells it from the task's others
	Topic    string   `json:"topic"`
	Text     string   `json:"text"`
	Reason   string   `json:"reason"`
	Files    []string `json:"files,omitempty"`
	Evidence string   `json:"evidence,omitempty"` // more than the text has room for
}

// findingOfFix compares a task that passed with the failures that led up to it.
// It finds nothing unless it can say both what went wrong and what was changed.
func findingOfFix(t client.Task, before []client.Task) (finding, bool) {
	var failures []client.Task
	for _, e := range before {
		if !sameWork(t, e) {
			continue
		} else if e.Status == client.Passed {
			break
		}
		failures = append(failures, e)
	}
	i := slices.IndexFunc(failures, func(e client.Task) bool { return e.Status == client.Failed })
	if i < 0 {
		return finding{}, false
	}
	failed := failures[i]
	f := finding{Key: fixKey, Topic: t.Name, Files: newFirst(t.Files, failed.Files)}
	f.Reason = fmt.Sprintf("task %s failed, and task %s then passed", failed.ID, t.ID)

	var trouble string
	if failed.Check != nil {
		f.Evidence = redact.Personal(failed.Check.OutputTail)
		trouble = fmt.Sprintf("`%s` exited with %d", command(failed), failed.Check.ExitStatus)
		if line := symptom(f.Evidence); line != "" {
			trouble = fmt.Sprintf("`%s` gave \"%s\"", command(failed), line)
		}
	}
	var deadEnds []string
	for _, e := range failures {
		if tried := brief(e.Summary, 140); tried != "" && e.Summary != t.Summary && len(deadEnds) < 2 && !slices.Contains(deadEnds, tried) {
			deadEnds = append(deadEnds, tried)
		}
	}
	cure := remedy(t, failed, f.Files)
	if cure == "" || trouble == "" && len(deadEnds) == 0 {
		return finding{}, false
	}
	f.Text = brief(cmp.Or(t.Goal, failed.Goal, t.Name), 120) + ":"
	if trouble != "" {
		f.Text += " " + trouble + "."
	}
	if len(deadEnds) > 0 {
		f.Text += " Not enough: " + strings.Join(deadEnds, "; ") + "."
	}
	if t.Verified {
		f.Text += " What worked: " + cure + "."
	} else {
		f.Text += " Said to work, unverified: " + cure + "."
	}
	return f, true
}

// IsFix reports whether a lesson tells how a task that failed was made to pass.
func IsFix(lesson client.Memory) bool { return strings.HasSuffix(lesson.SourceRef, ":"+fixKey) }

// sameWork reports whether e was an earlier attempt at t.
func sameWork(t, e client.Task) bool {
	return strings.EqualFold(t.Name, e.Name) ||
		t.Check != nil && e.Check != nil && slices.Equal(t.Check.Command, e.Check.Command) &&
			t.Attester == e.Attester && t.Branch == e.Branch && t.SavedAt.Sub(e.SavedAt) < sameEffort
}

func command(t client.Task) string { return brief(strings.Join(t.Check.Command, " "), 100) }

// newFirst puts first the files that the failed attempt had not touched.
func newFirst(files, touched []string) []string {
	old := func(file string) bool { return slices.Contains(touched, file) }
	return slices.Concat(slices.DeleteFunc(slices.Clone(files), old), slices.DeleteFunc(slices.Clone(files), func(f string) bool { return !old(f) }))
}

// remedy says how a task differs from one that failed, or "" if that is unknown.
func remedy(t, failed client.Task, files []string) string {
	var parts []string
	if t.Summary != "" && t.Summary != failed.Summary {
		parts = append(parts, brief(t.Summary, 240))
	}
	if t.Check != nil && failed.Check != nil && command(t) != command(failed) {
		parts = append(parts, "`"+command(t)+"` instead")
	}
	if len(files) > 0 {
		edits := "edits to " + strings.Join(impersonal(files[:min(filesNamed, len(files))]), ", ")
		if len(files) > filesNamed {
			edits += fmt.Sprintf(" and %d more", len(files)-filesNamed)
		}
		parts = append(parts, edits)
	} else if t.Commit != failed.Commit && t.Commit != "" && failed.Commit != "" {
		parts = append(parts, fmt.Sprintf("commits %.10s..%.10s", failed.Commit, t.Commit))
	}
	return strings.Join(parts, "; ")
}

// findingsOfRun finds the steps that a person denied with a reason, and those that
// failed and were then made to work.
func findingsOfRun(run client.Run) []finding {
	var found []finding
	for i, s := range run.Steps {
		f := finding{Key: fmt.Sprint("step", s.Number), Topic: s.Tool}
		tool := brief(s.Tool, 80)
		switch s.State {
		case client.StepDenied:
			// Refusing to repeat a step that was cut off says nothing of the tool.
			if n := len(s.Approvals); s.Attempts == 0 && n > 0 && s.Approvals[n-1].Reason != "" {
				f.Text = fmt.Sprintf("%s was denied: \"%s\".", tool, brief(s.Approvals[n-1].Reason, 240))
			}
			f.Reason = fmt.Sprintf("step %d of run %s was denied", s.Number, run.ID)
		case client.StepFailed:
			next := slices.IndexFunc(run.Steps[i+1:], func(later client.Step) bool { return later.Tool == s.Tool })
			if next < 0 || run.Steps[i+1+next].State != client.StepDone || s.Error == "" {
				continue
			}
			f.Text = fmt.Sprintf("%s gave \"%s\". What worked: %s.", tool, brief(s.Error, 200), difference(s, run.Steps[i+1:i+2+next]))
			f.Reason = fmt.Sprintf("step %d of run %s failed, and step %d then worked", s.Number, run.ID, run.Steps[i+1+next].Number)
		}
		if f.Text == "" {
			continue
		}
		f.Text = brief(run.Contract.Goal, 120) + ": " + f.Text
		if len(found) < maxFindings && !slices.ContainsFunc(found, func(other finding) bool { return other.Text == f.Text }) {
			found = append(found, f)
		}
	}
	return found
}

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
