package client

import (
	"fmt"
	"strings"
	"time"
)

// Tag gives a memory's source, and all that a reader must know before acting on
// it.
func (m Memory) Tag() string {
	notes := []string{strings.Join(strings.Fields(m.ID+" "+m.Author+" "+m.shortRef()), " ")}
	note := func(when bool, text string) {
		if when {
			notes = append(notes, text)
		}
	}
	note(m.Unreviewed, "UNREVIEWED: added by somebody else on this unmerged branch")
	note(m.Type == Note, "note of "+m.SaidAt.Format(time.DateOnly))
	note(m.Type != Note && !m.ExpiresAt.IsZero(), "until "+m.ExpiresAt.Add(-time.Second).Format(time.DateOnly))
	note(m.Scope.Component != "", "in "+m.Scope.Component)
	detached := strings.HasPrefix(m.Scope.Branch, "commit ")
	note(m.Scope.Branch != "" && !detached, "on branch "+m.Scope.Branch)
	note(detached, "on "+m.Scope.Branch)
	note(len(m.Overrides) > 0, "overrides "+strings.Join(m.Overrides, ", "))
	note(len(m.Amends) > 0, "amends "+strings.Join(m.Amends, ", "))
	note(len(m.ConflictsWith) > 0, "CONFLICTS with "+strings.Join(m.ConflictsWith, ", ")+", newer first")
	for _, a := range m.Anchors {
		note(!strings.Contains(m.Text, a.Path), "see "+strings.TrimSuffix(a.Path+"#"+a.Symbol, "#"))
	}
	for _, r := range m.Reviews {
		notes = append(notes, "NEEDS REVIEW: "+strings.TrimSuffix(fmt.Sprintf("%s in %.7s", r.Reason, r.Commit), " in "))
	}
	return strings.Join(notes, "; ")
}

// shortRef cuts long ids as git cuts a hash. The memory's id leads to the whole.
func (m Memory) shortRef() string {
	if len(m.Files) > 0 && m.ByAgent {
		return "agent:shared"
	} else if len(m.Files) > 0 {
		return "shared"
	}
	session, event, ok := strings.Cut(m.SourceRef, ":")
	if !ok || strings.HasPrefix(m.ID, "r") || len(m.SourceRef) <= 24 {
		return m.SourceRef
	}
	return fmt.Sprintf("%.8s:%.8s", session, event)
}
