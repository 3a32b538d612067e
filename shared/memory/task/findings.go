package task

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/prose"
	"github.com/tome/tome/shared/text/redact"
)

const (
	filesNamed = 4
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

// failuresBefore returns the ids of the attempts at a task since it last passed. One that
// was unchecked is not known to have failed.
func failuresBefore(t client.Task, before []client.Task) (ids []string) {
	for _, e := range before {
		if !sameWork(t, e) || e.Status == client.Unchecked {
			continue
		} else if e.Status == client.Passed {
			break
		}
		ids = append(ids, e.ID)
	}
	return ids
}

// findingOfFix compares a task that passed with the failures that led up to it.
// It finds nothing unless it can say both what went wrong and what was changed.
func findingOfFix(t client.Task, failures []client.Task) (finding, bool) {
	i := slices.IndexFunc(failures, func(e client.Task) bool { return e.Status == client.Failed })
	if i < 0 {
		return finding{}, false
	}
	failed := failures[i]
	f := finding{Key: fixKey, Topic: t.Name, Files: newFirst(t.Files, failed.Files)}
	f.Reason = fmt.Sprintf("task %s failed, and task %s then passed", failed.ID, t.ID)

	var trouble string
	if failed.Check != nil && failed.Check.ExitStatus != 0 {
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
	f.Text = afterGoal(cmp.Or(t.Goal, failed.Goal, t.Name), strings.TrimSpace(f.Text))
	return f, true
}

// afterGoal puts a goal before what was learned. A colon parts them, unless the goal has one,
// or what follows it would then be redacted as the value of a last word such as "password".
func afterGoal(goal, learned string) string {
	goal = brief(goal, 120)
	if text := goal + ": " + learned; !strings.Contains(goal, ": ") && redact.String(text) == text {
		return text
	}
	return goal + ". " + learned
}

// IsFix reports whether the lesson from a source tells how a task that failed was made to pass.
func IsFix(sourceRef string) bool { return strings.HasSuffix(sourceRef, ":"+fixKey) }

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
		parts = append(parts, "edits to "+prose.Sample(withoutPersonalData(files), filesNamed))
	} else if t.Commit != failed.Commit && t.Commit != "" && failed.Commit != "" {
		parts = append(parts, fmt.Sprintf("commits %.10s..%.10s", failed.Commit, t.Commit))
	}
	return strings.Join(parts, "; ")
}
