package support

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tome/tome/shared/agent/support/answer"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/platform/model"
	"github.com/tome/tome/shared/text/lazy"
	"github.com/tome/tome/shared/text/redact"
)

var contact = lazy.Regexp(`[\w.+-]+@[\w.-]+\w|\+?\(?\d[\d ().-]{6,}\d`)

// holdsInternal reports whether the findings have anything that is for staff alone.
func (d findings) holdsInternal() bool {
	hasNote := func(t thread) bool { return len(t.by(note)) > 0 }
	return hasNote(d.Ticket) || slices.ContainsFunc(d.Earlier, hasNote) || len(d.Lessons) > 0 ||
		d.RefundRefused != "" || d.ReplyRefused != "" || len(d.Person.Profile.Extras) > 0
}

// public returns what the customer has said or been told, with those passages that are cited.
func (d findings) public(cited []client.Source) findings {
	withoutNotes := func(t thread) thread {
		t.Messages = slices.DeleteFunc(slices.Clone(t.Messages), func(m message) bool { return m.From == note })
		return t
	}
	open := findings{Ticket: withoutNotes(d.Ticket), Readings: d.Readings, Person: d.Person, Refunded: d.Refunded, NoRefund: d.refundWasDenied()}
	open.Person.Profile.Extras = nil
	for _, t := range d.Earlier {
		if !t.private() {
			open.Earlier = append(open.Earlier, withoutNotes(t))
		}
	}
	for _, p := range d.Passages {
		if slices.ContainsFunc(cited, func(s client.Source) bool { return reflect.DeepEqual(s, p.Source) }) {
			open.Passages = append(open.Passages, p)
		}
	}
	open.DeniedReply = supported(d.DeniedReply, open.Passages)
	return open
}

// supported returns those sentences of a denied reply that have only the words of some passage. Any other may be what staff objected to.
func supported(reply string, passages []passage) string {
	return strings.Join(slices.DeleteFunc(sentences(reply), func(s string) bool {
		said := answer.TermsOf(s)
		return !slices.ContainsFunc(passages, func(p passage) bool { return said.Shared(answer.TermsOf(p.Topic+"\n"+p.Text)) == len(said) })
	}), " ")
}

// rewrite has a planned reply written afresh from what is public. No check could
// find an internal note in other words, but a model cannot tell what it has not read.
func (d findings) rewrite(ctx context.Context, session *model.Session, planned client.Proposal) (client.Proposal, error) {
	written, err := planInput{findings: d.public(planned.Citations)}.ask(ctx, session)
	if err != nil {
		return written, err
	} else if written.Action != client.ToolReply {
		return written, fmt.Errorf("it chose %s when it was to write the reply", written.Action)
	}
	written.Diagnosis = planned.Diagnosis
	return written, d.checkDraft(written.Draft)
}

// withoutPersonal masks the addresses and numbers in a model's reply, unless all of them are the company's own, from a passage.
func (d findings) withoutPersonal(reply string) string {
	rest := reply
	for _, p := range d.Passages {
		for _, own := range contact().FindAllString(p.Text, -1) {
			rest = strings.ReplaceAll(rest, own, "")
		}
	}
	if redact.Personal(rest) == rest {
		return reply
	}
	return redact.Personal(reply)
}
