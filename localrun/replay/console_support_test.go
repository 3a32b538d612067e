//go:build e2e

package replay

import (
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/tome/tome/localrun/mock/helpdesks"
	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/platform/helpdesk"
)

func (s stand) payRefunds(t *testing.T, b *tab) {
	const amount, reply = ".fields label:nth-child(2) input", "Sorry about the teapot: 40.00 EUR is on its way."
	ctx, desk, refunds := t.Context(), startDesk(), helpdesks.NewRefunds(helpdesks.Config{})
	endpoint := httptest.NewServer(refunds)
	defer desk.server.Close()
	defer endpoint.Close()
	s.connect(ctx, desk)
	ok(t, s.envoy.SetHelpdesk, client.SetHelpdeskRequest{Scope: s.main, HelpdeskSettings: client.HelpdeskSettings{RefundURL: endpoint.URL}})
	ok(t, s.envoy.AddDocument, client.AddDocumentRequest{Scope: s.main, Name: "teapots.md", Audience: client.ForStaff, Content: []byte("We refund a teapot that arrived cracked.")})
	s.settle(ctx, "a document")
	b.visit("#/documents")
	b.press("Open to customers", "teapots.md")
	b.press("Let it quote", "")
	b.until(`[...document.querySelectorAll('tr')].some(row => /teapots.md.*Keep to staff/s.test(row.innerText))`)

	agent := s.writer(ctx, "refunds")
	investigate := func(order string) (ticket string) {
		ticket = desk.Add(helpdesk.Ticket{Subject: "Cracked teapot", Requester: helpdesk.Contact{Name: "Ben", Email: "ben@example.com"}, Messages: []helpdesk.Message{
			{Text: "The teapot of order " + order + " arrived cracked. Please refund 80.00 EUR.", FromCustomer: true, Public: true},
		}})
		id := ok(t, agent.Investigate, client.InvestigateRequest{Scope: s.main, Ticket: ticket}).ID
		s.awaitRun(ctx, id, client.RunWaiting)
		testkit.NoError(t, s.err)
		b.visit("#/support?id=" + id)
		return ticket
	}

	ticket := investigate("T-55")
	b.retype(amount, "40,00")
	b.press("Approve", "")
	b.sees(".approval .notice", "not acted on")
	b.holds(amount, "40,00")
	b.retype(amount, "40.00")
	b.press("Approve", "")
	b.retype("textarea", reply)
	b.visit(evaluate[string](b, `location.hash`))
	b.holds("textarea", reply)
	desk.Comment(ticket, helpdesk.Message{Text: "Asked the warehouse"})
	b.press("Approve", "")
	b.sees(".approval .notice", "the ticket changed")
	b.holds("textarea", reply)
	b.press("Approve", "")
	b.sees("[role=status]", "Completed")
	b.inView("[role=status]")
	b.until(`document.activeElement.matches('h1')`)
	if got := desk.Replies(ticket); !slices.Equal(got, []string{reply}) {
		t.Errorf("got the replies %q, want the edit", got)
	}

	investigate("T-55")
	b.sees(".approval .notice", "This order was refunded 40.00 EUR")
	b.press("Approve", "")
	b.sees("#toasts", "tick the box")
	b.photograph("refund-again")
	b.do(chromedp.Click(chromedp.CSS(".approval input[type=checkbox]")))
	b.press("Approve", "")
	b.sees("h2", "Send this reply?")

	investigate(helpdesks.DisputedOrder)
	b.press("Approve", "")
	b.sees("[role=status]", "Failed")
	b.sees("[role=status]", "the charge is disputed")
	if paid := refunds.Refunds(); len(paid) != 2 || paid[0].Amount != "40.00" || paid[1].Amount != "80.00" {
		t.Errorf("got the payments %+v, want 40.00 and then 80.00", paid)
	}
}

func (s stand) escalateTicket(_ *testing.T, b *tab) {
	b.visit("#/support")
	b.retype("textarea", "From: Ben <ben@example.com>\nSubject: VAT\n\nCan the invoice of my order show our company's VAT number?")
	b.press("Investigate", "")
	b.sees("[role=status]", "Escalated")
	b.sees("h2", "Nearest passages")
	b.sees(".page-header", "Receipt")
	b.inspect("ticket-escalated")
}
