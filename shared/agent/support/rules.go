package support

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tome/tome/shared/agent/support/answer"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/text/lazy"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/prose"
	"github.com/tome/tome/shared/text/redact"
)

var (
	refundWord = lazy.Regexp(`(?i)\brefund|\bmoney back\b|\breimburs|退款|退钱`)
	// refundRefusal is a customer's, who wants something else.
	refundRefusal = lazy.Regexp(`(?i)(?:(?:\bnot|\bdont|n['’]t)(?: want| need| asking for| looking for| after| issue)?|` +
		`\bno(?: need (?:for|to))?|instead of|rather than)(?: an?| any| my| the)? (?:refund|money back)|不(?:要|用|需要|想要?|必|是要)退[款钱]`)
	order        = lazy.Regexp(`(?i)(?:\border|订单号?)(?: (?:number|no\.?|id))?(?: is)?[ :：#]*([a-z]*-?\d[a-z\d-]*[a-z\d])`)
	money        = lazy.Regexp(`(\$|€|£|\b(?:USD|EUR|GBP|CNY) ?)(\d(?:[\d.,]*\d)?)|(\d(?:[\d.,]*\d)?) ?(€|元|(?:USD|EUR|GBP|CNY)\b)`)
	redactedStep = lazy.Regexp(`(?m)^(?: {4}| *(?:-|\d+\.) ).*\[REDACTED\]`)
	plainSum     = lazy.Regexp(`^\d+(?:[.,]\d\d)?$`)
)

// needsPerson says why a ticket is for a person whatever a model would make of it, or returns "".
func (d findings) needsPerson() string {
	if d.Refunded != nil || d.Ticket.answered() {
		return ""
	}
	if words := answer.Incident(d.problem()); words != "" {
		return fmt.Sprintf("This may be a security incident: the customer wrote %q.", words)
	}
	_, asked := d.refundAsked()
	topic := ""
	if len(d.nearest) > 0 && d.nearest[0].Sure && !asked {
		topic = d.nearest[0].Topic
	}
	if answer.HoldsBack(d.Ticket.latest(), topic) {
		return "The customer may be taking back a request, or asking that something not be done."
	}
	// A customer who asks for a refund wants no advice, whatever they have tried.
	if !asked && d.hasTried(d.nearest) {
		return "The customer seems to have tried what the nearest passage says: " + citation(d.nearest[0].Source) + "."
	}
	return ""
}

// hasTried reports whether the customer has done in vain what a draft would quote of a search's passages.
func (d findings) hasTried(found []passage) bool {
	advice := lists.Map(excerptOf(found), func(p passage) string { return p.Topic + "\n" + p.Text })
	return len(advice) > 0 && answer.Tried(d.problem(), strings.Join(advice, "\n"))
}

// planByRules is the fixed plan. It quotes the knowledge base, and writes no advice of its own.
func (d findings) planByRules(mayRefund bool) client.Proposal {
	p := client.Proposal{Action: client.ToolEscalate, MadeBy: memory.Keyless}
	switch advice := d.advice(); {
	case d.Refunded != nil:
		p.Action, p.Draft, p.Diagnosis = client.ToolReply, d.letter(d.refundSentence()), "The reply tells the customer of the refund."
	case d.Ticket.answered():
		p.Diagnosis = "Staff wrote last, so the customer waits for no answer."
	case advice != "" && d.Queries[len(d.Queries)-1] != advice && len(d.Queries) < maxTurns:
		p.Action, p.Query, p.Diagnosis = client.ToolSearch, advice, "The reason for a denial may point somewhere else."
	case d.ReplyRefused != "" && (d.whyNone(d.latest) != "" || d.hasTried(d.latest)):
		p.Diagnosis = fmt.Sprintf("The reply was denied, and the reason names no other passage that can be sent: %s.", d.ReplyRefused)
	case d.ReplyRefused != "":
		p.Action, p.Diagnosis = client.ToolReply, "A reply was denied, and the reason names "+citation(d.latest[0].Source)+"."
		p.Draft, p.Citations = d.quoting(d.latest)
	default:
		d.settle(&p, mayRefund)
	}
	if p.Action == client.ToolReply {
		if err := d.checkDraft(p.Draft); err != nil {
			p.Action, p.Draft, p.Diagnosis = client.ToolEscalate, "", "No draft is safe to send: "+err.Error()+"."
		}
	}
	return p
}

// answers returns the passages that answer a denial's reason, or else the ticket.
func (d findings) answers() []passage {
	if d.advice() != "" && d.whyNone(d.latest) == "" {
		return d.latest
	}
	return d.nearest
}

// settle proposes what follows from the passages.
func (d findings) settle(p *client.Proposal, mayRefund bool) {
	found := d.answers()
	refund, asked := d.refundAsked()
	switch why := d.whyNone(found); {
	case asked && mayRefund && len(found) > 0 && d.groundsRefund(found[0]):
		p.Action, p.Refund, p.Citations = client.ToolRefund, &refund, []client.Source{found[0].Source}
		p.Diagnosis = "The customer asks for a refund, which " + citation(found[0].Source) + " speaks of. " +
			"The order and the amount are their own words, and are not verified."
	case why != "" && d.RefundRefused != "":
		p.Action, p.Draft = client.ToolReply, d.letter(d.wording().notRefunded)
		p.Diagnosis = "The refund was not allowed, and no passage says why. Add the reason, if the customer may know it."
	case why != "":
		p.Diagnosis = why
	case !asked && d.Ticket.wroteBack(found[0].Topic):
		p.Diagnosis = "The customer has had a reply and asks nothing new, so it may not have helped. The nearest passage is " + citation(found[0].Source) + "."
	default:
		p.Action, p.Diagnosis = client.ToolReply, "The likeliest answer in the knowledge base is "+citation(found[0].Source)+"."
		p.Draft, p.Citations = d.quoting(found)
		if asked {
			p.Diagnosis += " The customer asks for a refund, and none is proposed."
		}
		if inChinese(found[0].Text) != (d.wording() == chinese) {
			p.Diagnosis += " It is not in the customer's language."
		}
	}
}

// groundsRefund reports whether a passage offers a refund for this problem. It is not quoted, so it need only name the problem.
func (d findings) groundsRefund(p passage) bool {
	return !d.refundWasDenied() && offersRefund(p.Text) && (p.Sure || topicOf(problemIn(d.Ticket)).Shared(topicOf(p.Topic+"\n"+p.Text)) > 0)
}

// whyNone says why the first of some passages cannot be the reply, or returns "".
func (d findings) whyNone(found []passage) string {
	if len(found) == 0 {
		return "No passage was found in the documents for customers. " +
			"`tome kb add FILE` adds one, and `tome kb audience customers NAME` opens one that is for staff."
	}
	for _, p := range partOf(found[0], excerptOf(found)) {
		if why := d.objection(p); why != "" {
			return fmt.Sprintf("The nearest passage (%s) %s.", citation(p.Source), why)
		}
	}
	if !found[0].Sure {
		return fmt.Sprintf("No passage is likely enough to answer this. The nearest is %s.", citation(found[0].Source))
	}
	return ""
}

// objection says what is wrong with quoting a passage however well it matches, or returns "".
func (d findings) objection(p passage) string {
	deniedSince := func(l lesson) bool {
		// A lesson from an earlier release names no passage.
		isAbout := l.Passage == markOf(p.Source) || l.Passage == "" && len(d.nearest) > 0 && p.is(d.nearest[0])
		return l.denies(client.ToolReply) && isAbout && !l.Learned.Before(p.Saved)
	}
	switch {
	case d.refundWasDenied() && offersRefund(p.Text):
		return "offers a refund, and one was denied for this problem"
	case redactedStep().MatchString(p.Text):
		return "has a step or a command that was redacted in part"
	case d.quote(p) == "":
		return "has only what the customer has been told, or must not be"
	case answer.Unwanted(d.problem(), p.Topic):
		return "is about what the customer does not want"
	case markOf(p.Source) == d.denied || slices.ContainsFunc(d.Lessons, deniedSince):
		return "has not changed since a reply to this problem was denied"
	}
	return ""
}

// advice is what people said when they refused this ticket's reply, or else a refund like the one that it asks for.
// The reason against another ticket's reply may hold for that customer alone.
func (d findings) advice() string {
	reasons := []string{d.RefundRefused}
	for _, l := range d.Lessons {
		if l.denies(client.ToolRefund) && refundWord().MatchString(d.problem()) {
			reasons = append(reasons, l.reason())
		}
	}
	return redact.Personal(clip(cmp.Or(d.ReplyRefused, prose.Join("\n", reasons...)), maxMessageBytes/2))
}

// refundWasDenied reports whether one was, on this ticket or for the same problem, and none has been paid.
func (d findings) refundWasDenied() bool {
	return d.Refunded == nil &&
		(d.NoRefund || d.RefundRefused != "" || slices.ContainsFunc(d.Lessons, func(l lesson) bool { return l.denies(client.ToolRefund) }))
}

// orderIn returns the order that text names, or "" if it names none or several.
func orderIn(text string) (id string) {
	for _, m := range order().FindAllStringSubmatch(text, -1) {
		if id != "" && !strings.EqualFold(id, m[1]) {
			return ""
		}
		id = m[1]
	}
	return id
}

// refundAsked returns the refund that the customer asks for, if they name one
// order and one sum that can be read only one way.
func (d findings) refundAsked() (r client.RefundArgs, ok bool) {
	text := d.Ticket.problem()
	codes := strings.NewReplacer("$", "USD", "€", "EUR", "£", "GBP", "元", "CNY", " ", "")
	for _, m := range money().FindAllStringSubmatch(text, -1) {
		amount, code := strings.ReplaceAll(m[2]+m[3], ",", "."), codes.Replace(m[1]+m[4])
		if !plainSum().MatchString(amount) || r.Amount != "" && (r.Amount != amount || r.Currency != code) {
			return r, false
		}
		r.Amount, r.Currency = amount, code
	}
	r.OrderID, r.Reason = orderIn(text), d.Ticket.Subject
	return r, refundWord().MatchString(text) && !refundRefusal().MatchString(text) && checkRefund(r) == nil
}
