package render

import "github.com/tome/tome/shared/client"

// Investigation shows what the support agent found, and what it needs next.
func (p *Page) Investigation(found client.Investigation) {
	p.line("%s (%s): %s", found.Contract.Goal, found.ID, found.Status)
	p.findings(found)
	p.next(found.Run)
}

// findings shows the support agent's proposal while it stands, or else how its run ended.
func (p *Page) findings(found client.Investigation) {
	proposal := found.Proposal
	if found.Agent != client.SupportAgent {
		return
	}
	if p.prose(found.Summary); proposal == nil {
		return
	}
	last := found.Steps[len(found.Steps)-1]
	// A diagnosis may say that nothing was paid, which an attempt since then puts in doubt.
	p.prose(when(found.Summary == "" && last.State != client.StepUnknown, "Diagnosis: "+proposal.Diagnosis))
	p.section("Lessons", shortList, each(proposal.Lessons, func(l client.UsedLesson) row { return row{l.ID, l.Text} }))
	p.list("Sources", each(proposal.Citations, place))
	if last.Tool != client.ToolPlan && last.State != client.StepWaiting {
		return // it has been decided, perhaps with edits
	}
	if r := proposal.Refund; r != nil {
		p.paragraph("Refund: %s %s on order %s", r.Amount, r.Currency, r.OrderID)
	}
	p.section("Earlier refunds of this order", len(proposal.Earlier), each(proposal.Earlier, func(e client.Payment) row {
		return row{e.Amount + " " + e.Currency, choice(e.Confirmed, "paid", "perhaps paid"), moment(e.At), "by run " + e.RunID}
	}))
	if proposal.Draft != "" {
		p.paragraph("Draft, by %s", proposal.MadeBy)
		p.indented(proposal.Draft)
	}
}

// approveHint says how to allow a step. A further refund of an order must name the latest.
func (p *Page) approveHint(r client.Run, step client.Step) {
	if proposal := client.InvestigationOf(r).Proposal; r.Agent == client.SupportAgent && proposal != nil && len(proposal.Earlier) > 0 {
		p.line("To pay again: tome run approve %s --digest %s --in-addition-to %s", r.ID, step.ArgsDigest, proposal.Earlier[len(proposal.Earlier)-1].ID)
	} else {
		p.line("To allow it:  tome run approve %s --digest %s", r.ID, step.ArgsDigest)
	}
}

// editHint says how to change what a step of the support agent would do.
func (p *Page) editHint(r client.Run, step client.Step) {
	if r.Agent == client.SupportAgent {
		p.line("To edit it:   tome run approve %s %s", r.ID, choice(step.Tool == client.ToolReply, "--text TEXT", "--args JSON"))
	}
}
