package support

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/agent/support/answer"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/decision"
	"github.com/tome/tome/shared/memory/decision/judge"
	"github.com/tome/tome/shared/memory/task"
	"github.com/tome/tome/shared/platform/helpdesk"
)

const (
	timeout = "The CSV export times out"
	damaged = "Order B-77 arrived damaged. Please refund €12,50."
	secret  = "Known bug OPS-4411, do not promise a fix to this account"
)

func contains(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("got %q, want it to hold %q", got, want)
	}
}

func TestAsksAgainIfTheTicketChanged(t *testing.T) {
	w := newWorld(t, timeout)
	contains(t, w.investigate().Draft, "tell us your browser")
	w.write(helpdesk.Message{Text: "My browser is Firefox.", FromCustomer: true, Public: true})
	p := w.approve("")
	w.want(client.RunWaiting)
	contains(t, p.Diagnosis, changed)
	w.approve("")
	w.want(client.RunCompleted, letterOf(" under “Export”", "If the CSV export times out, narrow the date range to one month."))
}

func TestEditsAreChecked(t *testing.T) {
	w := newWorld(t, timeout)
	w.write(helpdesk.Message{Text: secret})
	w.investigate()
	contains(t, w.approve(`{"text": "This is ops-4411."}`).Diagnosis, "internal note")
	w.want(client.RunWaiting)
	w.approve(`{"text": "Try a shorter range."}`)
	w.want(client.RunCompleted, "Try a shorter range.")
}

func TestLostResponseSendsOnce(t *testing.T) {
	w := newWorld(t, timeout)
	draft := w.investigate().Draft
	w.loseReply = true
	w.approve("")
	w.want(client.RunWaiting, draft)
	w.approve("")
	w.want(client.RunCompleted, draft)
}

func TestEscalates(t *testing.T) {
	w := newWorld(t, "Do you sell gift vouchers?")
	w.investigate()
	w.want(client.RunEscalated)
	contains(t, w.run.Summary, "Escalated")

	w = newWorld(t, timeout)
	w.write(helpdesk.Message{Text: w.investigate().Draft, Public: true})
	contains(t, w.approve("").Diagnosis, "Staff wrote last")
	w.write(helpdesk.Message{Text: "That changed nothing.", FromCustomer: true, Public: true})
	contains(t, w.investigate().Diagnosis, "only what the customer has been told")
}

func TestRefund(t *testing.T) {
	w := newWorld(t, damaged)
	if r := w.investigate().Refund; r == nil || r.Amount != "12.50" || r.Currency != "EUR" || r.OrderID != "B-77" {
		t.Fatalf("got the refund %+v, want 12.50 EUR on B-77", r)
	}
	w.write(helpdesk.Message{Text: "Asked the warehouse"})
	contains(t, w.approve("").Diagnosis, changed)
	contains(t, w.approve(`{"amount": 10}`).Diagnosis, "the edit needs")
	w.approve(`{"order_id": "B-77", "amount": "10.00", "currency": "EUR"}`)
	w.approve("")
	w.want(client.RunCompleted, "Hello Ada,\n\nWe have refunded 10.00 EUR on order B-77.")
	if len(w.paid) != 1 || w.paid[0].Amount != "10.00" {
		t.Errorf("got the refunds %+v, want one of 10.00", w.paid)
	}
}

func TestLessonReachesOnlyRelatedTickets(t *testing.T) {
	w := newWorld(t, timeout)
	w.investigate()
	w.decide(client.DecideStepRequest{Reason: "Offer the nightly archive"})
	w.want(client.RunEscalated)
	for question, want := range map[string]int{"My CSV export never ends": 1, "Please reply: my support ticket on a parcel was denied": 0} {
		w.ticket.Subject, w.ticket.Messages[0].Text = question, question
		if got := w.another().Lessons; len(got) != want {
			t.Errorf("%q got the lessons %q, want %d", question, got, want)
		}
	}
}

func TestTheFixOfATaskIsNoLessonForATicket(t *testing.T) {
	w := newWorld(t, "When will the second charge go away?")
	keeper := w.app.Tasks
	for _, r := range []task.Report{
		{Status: client.Failed, Attempt: client.Attempt{Name: "backoff", Summary: "Test that a pause is never over a second"}},
		{Status: client.Passed, Attempt: client.Attempt{Name: "backoff", Summary: "Cap the pause", Files: []string{"retry.go"}}},
	} {
		if err := keeper.Close(t.Context(), w.at.Project, testkit.Must(keeper.Log(t.Context(), w.at, r)).ID); err != nil {
			t.Fatal(err)
		}
	}
	drawn := testkit.Must(w.app.Decisions.List(t.Context(), w.at, client.ListMemoriesRequest{Type: client.Lesson})).Memories
	if len(drawn) != 1 || answer.TermsOf(drawn[0].Text).Shared(answer.TermsOf(w.ticket.Subject)) < minShared {
		t.Fatalf("got the lessons %v, want one that shares words with the ticket", drawn)
	}
	if got := w.investigate().Lessons; len(got) > 0 {
		t.Errorf("got the lessons %q, want none", got)
	}
}

func TestAnOldLessonIsFoundBehindManyNewOnes(t *testing.T) {
	w := newWorld(t, timeout)
	for i, text := range append([]string{"For a CSV export, offer the nightly archive"}, slices.Repeat([]string{"Parcels go by rail"}, 200)...) {
		testkit.Must(w.app.Decisions.Record(t.Context(), w.at, decision.Origin{Session: "s", Event: strconv.Itoa(i)}, func(*decision.View) (decision.Judgment, error) {
			return decision.Judgment{Verdict: judge.Verdict{Relation: judge.New, Type: client.Lesson, Text: text}}, nil
		}))
	}
	if got := w.investigate().Lessons; len(got) != 1 {
		t.Errorf("got the lessons %q, want the first", got)
	}
}

func TestModelPlans(t *testing.T) {
	reply := func(text string) string {
		return `{"action": "send_reply", "diagnosis": "Too many rows.", "cites": [1], "reply": "` + text + `"}`
	}
	search := `{"action": "search_documents", "diagnosis": "Look again.", "query": "date range"}`
	leak, refund := reply("We do not promise a fix."), `{"action": "refund_order", "diagnosis": "x", "order_id": "Z-9", "amount": "5", "currency": "EUR"}`
	for name, tc := range map[string]struct {
		answers       []string
		madeBy, draft string
	}{
		"a search, and then a repair": {[]string{search, leak, reply("A month."), reply("Export one month.")}, "scripted", "Export one month."},
		"a note twice":                {[]string{leak, leak}, memory.Keyless, "narrow the date range"},
		"an order nobody named":       {[]string{refund, refund}, memory.Keyless, "narrow the date range"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, timeout, tc.answers...)
			w.write(helpdesk.Message{Text: secret})
			p := w.investigate()
			contains(t, p.MadeBy, tc.madeBy)
			contains(t, p.Draft, tc.draft)
			w.approve("") // the model has no answer left, so this replays
			w.want(client.RunCompleted, p.Draft)
		})
	}
}

func TestCheckDraft(t *testing.T) {
	d := findings{Ticket: thread{Messages: []message{
		{customer, "Sync fails for order 5521."}, {staff, "Which version of the app do you have?"}, {note, secret}, {note, "该客户有欺诈风险"}, {customer, "3.2"},
	}}}
	for draft, want := range map[string]string{
		"Sorry. What app version are you using?": "already answered",
		"Please send your order number.":         "already answered",
		"We DO NOT\npromise, a fix.":             "internal note",
		"您有欺诈风险。":                                "internal note",
		"Write to [EMAIL].":                      "redacted",
		"Order 5521 is on its way.":              "",
		"Does it happen on Wi-Fi too?":           "",
	} {
		if err := d.checkDraft(draft); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", draft, err, want)
		}
	}
}

func TestDoubtfulRefundIsNotProposed(t *testing.T) {
	for _, text := range []string{"Refund order 12: $1,200", "Refund $5 of the $20 on order 12", "Refund $5 on order 12 and order 13", "Refund $5", "Order 12 cost $5"} {
		if r, ok := (findings{Ticket: thread{Subject: text}}).refundAsked(); ok {
			t.Errorf("%q: got %+v, want no refund", text, r)
		}
	}
}

func TestParseTicket(t *testing.T) {
	for _, given := range []string{
		"\ufeffFROM: Ada <ada@example.com>\r\nsubject: Export\r\n\r\nIt fails.\r\n",
		`{"subject": "Export", "requester": {"email": "ada@example.com"}, "messages": [{"text": "It fails.", "from_customer": true}, {"text": "A note"}]}`,
	} {
		ticket := testkit.Must(parseTicket(t.Context(), given))
		if th := threadOf(ticket); th.problem() != "Export\nIt fails." || th.answered() || ticket.Requester.Email != "ada@example.com" {
			t.Errorf("%q: got %+v", given, ticket)
		}
	}
	for _, given := range []string{`{"subject": `, `{"subject": "Export"}`, "a\x00b"} {
		if _, err := parseTicket(t.Context(), given); client.CodeOf(err) != client.CodeInvalid {
			t.Errorf("%q: got %v, want a refusal", given, err)
		}
	}
}
