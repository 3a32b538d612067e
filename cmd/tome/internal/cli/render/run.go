package render

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/tome/tome/shared/client"
)

// Waits reports whether a step needs a person's decision.
func Waits(step client.Step) bool {
	return step.State == client.StepWaiting || step.State == client.StepUnknown
}

// Runs lists runs, all or those of one status.
func (p *Page) Runs(list client.RunList, status client.RunStatus) {
	none := choice(status != "", "No run has the status "+string(status)+".", "There are no runs yet. An agent starts one with POST /api/runs.")
	p.listing(none, row{"ID", "STATUS", "OWNER", "UPDATED", "GOAL"}, each(list.Runs, func(r client.Run) row {
		return row{r.ID, string(r.Status), r.Owner, moment(r.UpdatedAt), p.fit(r.Contract.Goal, columnWidth)}
	}))
	p.prose(when(slices.ContainsFunc(list.Runs, func(r client.Run) bool { return r.Status == client.RunWaiting }),
		"'tome run show ID' shows the step that a run waits on."))
}

// Run shows a run, and what it needs next.
func (p *Page) Run(r client.Run) {
	p.line("%s (%s): %s", r.Name, r.ID, r.Status)
	p.line("Started by %s%s, %s.", r.Owner, p.at(r.Commit), moment(r.StartedAt))
	p.prose("Goal: " + r.Contract.Goal)
	p.prose(when(r.UserID != "", "For: "+r.UserID))
	p.wrap("", "Tools: "+cmp.Or(join(r.Contract.AllowedTools), "none"))
	if !r.Status.Ended() {
		p.list("Success criteria", r.Contract.SuccessCriteria)
	}
	p.section("Dropped from its context", shortList, each(r.Context.Dropped, func(d client.Dropped) row { return row{d.ID, d.Kind, d.Reason} }))
	p.section("Steps", len(r.Steps), each(r.Steps, func(s client.Step) row {
		notes := []string{when(s.Attempts > 1, count(s.Attempts, "attempt"))}
		for _, a := range s.Approvals {
			notes = append(notes, strings.ToLower(decision(a.Approved))+" by "+a.By+when(a.Edited, " with edits"))
		}
		if c := s.Confirmation; c != nil {
			notes = append(notes, "confirmed by "+c.By, p.fit(c.Reason, columnWidth))
		}
		notes = append(notes, p.fit(cmp.Or(s.Error, s.Reason, exact(s.Result)), columnWidth))
		return row{fmt.Sprint(s.Number), s.Tool, string(s.State), facts(notes...)}
	}))
	p.section("Recoveries", shortList, each(r.Recoveries, func(c client.Recovery) row {
		return row{moment(c.At), fmt.Sprintf("%s took over after %s", c.Worker, count(c.AfterStep, "step"))}
	}))
	p.prose(when(r.Agent != client.SupportAgent, r.Summary))
	p.findings(client.InvestigationOf(r))
	p.next(r)
}

// Decided confirms a decision, with the exact arguments that it is about.
func (p *Page) Decided(r client.Run, step client.Step, approved bool) {
	p.line("%s step %d of %s%s:", decision(approved), step.Number, r.ID, when(approved, ", for one attempt"))
	p.call(step)
	p.findings(client.InvestigationOf(r))
	p.next(r)
}

// ConfirmedStep says which step is now taken to have happened.
func (p *Page) ConfirmedStep(r client.Run, step client.Step) {
	p.line("Recorded that step %d of %s did happen; it is not repeated:", step.Number, r.ID)
	p.call(step)
	p.findings(client.InvestigationOf(r))
	p.next(r)
}

func criterionState(state client.CriterionState, checkedBy string) string {
	return string(state) + when(checkedBy == client.CheckedByAgent, ", says the agent")
}

// next shows what a person needs in order to go on.
func (p *Page) next(r client.Run) {
	p.section("Success criteria", len(r.Criteria), each(r.Criteria, func(c client.CriterionResult) row {
		return row{criterionState(c.State, c.CheckedBy), c.Criterion + when(c.Evidence != "", ": "+c.Evidence)}
	}))
	for i, near := range r.Nearest {
		p.paragraph("Nearest passage %d of %d: %s", i+1, len(r.Nearest), near.Source.Citation())
		p.indented(near.Text)
	}
	p.gap()
	switch i := slices.IndexFunc(r.Steps, Waits); {
	case r.ReceiptID != "":
		p.line("Receipt: tome receipt show %s", r.ReceiptID)
	case r.Status.Ended():
		p.line("Its receipt is not signed yet; 'tome status' shows stuck work.")
	case i >= 0:
		step := r.Steps[i]
		p.line("Step %d %s:", step.Number,
			choice(step.State == client.StepUnknown, "was cut off and may have had its effect. Approving runs it again", "waits for a decision"))
		p.call(step)
		p.prose(when(step.State == client.StepUnknown && r.Agent != "", "Cause: "+step.Reason))
		p.gap()
		p.approveHint(r, step)
		p.editHint(r, step)
		p.line("To refuse it: tome run deny %s --reason WHY", r.ID)
		if step.State == client.StepUnknown && r.Status == client.RunWaiting {
			p.line("If it did happen: tome run confirm %s --digest %s", r.ID, step.ArgsDigest)
		}
	case r.Agent == "":
		p.line("It goes on when its agent next calls; finished steps are not repeated.")
	case r.Status == client.RunInterrupted:
		p.line("To carry on: tome run resume %s", r.ID)
	default:
		p.line("Tome is driving it; 'tome run show %s' shows how it stands.", r.ID)
	}
}

func (p *Page) indented(text string) {
	for line := range strings.SplitSeq(text, "\n") {
		p.line("  %s", line)
	}
}

func (p *Page) call(step client.Step) { p.line("  %s %s", step.Tool, exact(step.Args)) }

func decision(approved bool) string { return choice(approved, "Approved", "Denied") }

// exact returns JSON with the same value, in which no character is invisible.
func exact(value json.RawMessage) string {
	var out strings.Builder
	for _, r := range string(value) {
		switch {
		case r < ' ': // only ever between tokens
			out.WriteByte(' ')
		case unicode.IsPrint(r):
			out.WriteRune(r)
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&out, `\u%04x`, unit)
			}
		}
	}
	return out.String()
}

// Policy shows the governor's rules in the order in which they are tried.
func (p *Page) Policy(policy client.Policy) {
	rule := func(r client.Rule) row { return row{r.Tool, string(r.Effect)} }
	p.section("This project's rules", len(policy.Rules), each(policy.Rules, rule))
	p.section("Defaults", len(policy.Defaults), each(policy.Defaults, rule))
	p.prose("The first rule that matches a tool decides, and a tool outside a run's contract is blocked. " +
		"'tome run policy set TOOL=EFFECT' adds a rule.")
}
