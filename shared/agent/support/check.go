package support

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tome/tome/shared/agent/support/answer"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/lazy"
)

const (
	maxDraftBytes = 8 << 10
	// leakWords in a row are a quotation.
	leakWords = 4
	// questionWords are the words of a question that are not its topic.
	questionWords = "send provide tell confirm share give attach which what using use have has did does kindly 请 提供 告诉 告知 您的 什么"
	demand        = `\b(?:please|kindly) (?:send|provide|tell|confirm|share|give|attach)\b|\b(?:let|tell|send) (?:us|me)\b|请(?:提供|告)`
)

var (
	placeholder = lazy.Regexp(`\[(?:EMAIL|PHONE|CARD|ID|REDACTED)\]`)
	request     = lazy.Regexp(`(?i)[?？]$|` + demand)
	// inquiry is a request that waits for the customer's answer, even in a help article.
	inquiry  = lazy.Regexp(`(?i)^(?:what|which|when|where|can|could)\b.*\byour?\b|[你您].*(?:什么|哪)|` + demand)
	offer    = lazy.Regexp(`(?i)\b(?:if|whether|anything else|how it goes)\b|如果?|若`)
	noRefund = lazy.Regexp(`(?i)\b(?:no|not|cannot|unable|never|non)\b[\w -]{0,30}(?:refund|reimburs|money back)|n['’]t [\w ]{0,30}(?:refund|reimburs)|` +
		`refunds? (?:is|are|was)(?: not|n['’]t)|(?:不|未|无法)\p{Han}{0,4}退[款钱]`)
	decimal  = lazy.Regexp(`^\d{1,9}(?:\.\d{1,3})?$`)
	currency = lazy.Regexp(`^[A-Z]{3}$`)
)

// checkDraft checks a reply that the agent wrote against every rule.
func (d findings) checkDraft(text string) error {
	if d.DeniedReply != "" && slices.Equal(words(text), words(d.DeniedReply)) {
		return errors.New("staff have denied this very reply")
	}
	for _, s := range sentences(text) {
		if d.asksAgain(s) {
			return fmt.Errorf("the customer has already answered %.200q", s)
		} else if d.refundWasDenied() && offersRefund(s) {
			return fmt.Errorf("a refund was denied, and %.200q may be read as the promise of one", s)
		}
	}
	return d.checkPublic(text)
}

// offersRefund reports whether a text has a sentence that speaks of a refund, other than to rule it out.
func offersRefund(text string) bool {
	return slices.ContainsFunc(sentences(text), func(s string) bool { return refundWord().MatchString(noRefund().ReplaceAllString(s, "")) })
}

// checkPublic says why text must not reach the customer, whoever wrote it.
func (d findings) checkPublic(text string) error {
	switch {
	case strings.TrimSpace(text) == "":
		return errors.New("the reply is empty")
	case len(text) > maxDraftBytes:
		return fmt.Errorf("the reply is longer than %d bytes", maxDraftBytes)
	case placeholder().MatchString(text):
		return errors.New("the reply holds the mark of something redacted")
	case d.leaks(text):
		return errors.New("the reply repeats part of an internal note")
	}
	return nil
}

// leaks reports whether text has a run of words, or a code or number, that only
// an internal note has.
func (d findings) leaks(text string) bool {
	var notes, open []string
	for _, t := range append([]thread{d.Ticket}, d.Earlier...) {
		notes = append(notes, t.by(note)...)
		open = slices.Concat(open, []string{t.Subject, t.Name}, t.by(customer), t.by(staff))
	}
	own := d.wording()
	open = append(open, own.thanks, own.notRefunded, own.quotingTopic, own.more, own.closing)
	for _, p := range d.Passages {
		open = append(open, p.Text, p.Topic, citation(p.Source))
	}
	for _, r := range d.Readings {
		open = append(open, r.Text)
	}
	if d.Refunded != nil {
		open = append(open, d.refundSentence())
	}
	public, said := phrase(words(strings.Join(open, " "))), phrase(words(text))
	secret := func(run []string) bool {
		return strings.Contains(said, phrase(run)) && !strings.Contains(public, phrase(run))
	}
	for _, n := range notes {
		w := words(n)
		span := min(leakWords, len(w))
		for i := range w {
			if span > 1 && i+span <= len(w) && secret(w[i:i+span]) && len(answer.TermsOf(strings.Join(w[i:i+span], " "))) > 0 ||
				len(w[i]) >= 4 && strings.ContainsFunc(w[i], unicode.IsDigit) && secret(w[i:i+1]) {
				return true
			}
		}
	}
	return false
}

// asksAgain reports whether a sentence asks what staff asked before the customer
// wrote back, or what the customer has said unasked.
func (d findings) asksAgain(sentence string) bool {
	if !request().MatchString(sentence) || d.isArticlesQuestion(sentence) {
		return false
	}
	topic := answer.TermsOf(sentence).Without(questionWords)
	covers := func(text string) bool { return len(topic) > 0 && 3*topic.Shared(answer.TermsOf(text)) >= 2*len(topic) }
	wroteBack := false
	for _, m := range slices.Backward(d.Ticket.Messages) {
		wroteBack = wroteBack || m.From == customer
		if m.From == staff && wroteBack && slices.ContainsFunc(sentences(m.Text), func(s string) bool { return request().MatchString(s) && covers(s) }) {
			return true
		}
	}
	told := d.Ticket.by(customer)
	for _, r := range d.Readings {
		told = append(told, r.Text)
	}
	for _, turn := range slices.Concat(d.Person.Recent, d.Person.Relevant) {
		if turn.Speaker == string(customer) || turn.Speaker == "user" {
			told = append(told, turn.Text)
		}
	}
	if orderIn(d.Ticket.problem()) != "" {
		told = append(told, "order number id")
	}
	return slices.ContainsFunc(told, covers)
}

// awaitsAnswer reports whether a sentence of staff's is a request, other than the usual offer of more help.
func awaitsAnswer(sentence string) bool {
	return request().MatchString(sentence) && !offer().MatchString(sentence)
}

// isArticlesQuestion reports whether a sentence is a question that a passage asks in order to answer it.
func (d findings) isArticlesQuestion(sentence string) bool {
	asked := phrase(words(sentence))
	return !inquiry().MatchString(sentence) && slices.ContainsFunc(d.Passages, func(p passage) bool {
		return strings.Contains(phrase(words(p.Topic+"\n"+p.Text)), asked)
	})
}

func checkRefund(r client.RefundArgs) error {
	if strings.TrimSpace(r.OrderID) == "" || !decimal().MatchString(r.Amount) || strings.Trim(r.Amount, "0.") == "" ||
		!currency().MatchString(r.Currency) {
		return errors.New("a refund needs an order_id, an amount above zero with a point and no comma, such as 49.90, and a currency such as EUR")
	}
	return nil
}
