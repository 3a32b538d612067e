package support

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/platform/helpdesk"
)

const helpPages = "# Delete your account\n\nTo delete your account and its data, open Settings and choose Delete account.\n\n" +
	"# Export your data\n\nTo export the data in your account, choose Export.\n\n" +
	"# Reset your password\n\nIf you forgot your password, use the reset link on the sign-in page.\n\n" +
	"# Connect to Wi-Fi\n\n1. Hold **Pair**.\n1. Run:\n\n   ```\n   speaker join --ssid my_net\n   ```\n\n" +
	"![Photo](a.png) See [the list](https://a.example/routers) and [tips](tips.md).\n\n" +
	"# Damaged orders\n\nWe refund an order that arrived damaged.\n\n" +
	"# Charged twice\n\nIf you were charged twice for an order, we refund the second payment.\n"

func letterOf(under, quote string) string {
	return "Hello Ada,\n\nThank you for writing to us.\n\nHere is what our help pages say" + under + ":\n\n" + quote + "\n\n" + english.closing
}

// ask investigates a new ticket that has one message.
func (w *world) ask(subject, text string) client.Proposal {
	w.ticket.Subject, w.ticket.Messages = subject, nil
	w.write(helpdesk.Message{Text: text, FromCustomer: true, Public: true})
	return w.another()
}

func (w *world) lessons() []client.Memory {
	return testkit.Must(w.app.Decisions.List(w.Context(), w.at, client.ListMemoriesRequest{Type: client.Lesson})).Memories
}

func TestWhatIsNotAnsweredIsEscalated(t *testing.T) {
	w := newWorld(t, "")
	w.publish(helpPages)
	for ticket, why := range map[string]string{
		"My data is missing, please do NOT delete my account":        "not be done",
		"I was hacked, and somebody is exporting the data":           "security incident",
		"I forgot my password. I already tried the reset link":       "have tried",
		"Can I add a photo and a second phone number to my account?": "No passage is likely",
	} {
		p := w.ask("", ticket)
		w.want(client.RunEscalated)
		contains(t, p.Diagnosis, why)
		if near := fmt.Sprint(w.run.Nearest); len(w.run.Nearest) == 0 || strings.Contains(ticket, "NOT") && strings.Contains(near, "Delete") {
			t.Errorf("%q: got the nearest passages %s", ticket, near)
		}
	}
}

func TestACustomerWhoWritesBackNeedsAPersonUnlessTheyAskOrAnswer(t *testing.T) {
	const advice = "You can get a new one from the sign-in page."
	for _, c := range []struct{ staff, customer, want string }{
		{advice, "Did that, no change.", "have tried"},
		{advice, "If only it were that simple.", "has had a reply"},
		{advice + " Let us know if you need more help.", "If only it were that simple.", "has had a reply"},
		{advice, "Where is the reset link?", "The likeliest answer"},
		{"Which browser is it?", "Firefox", "The likeliest answer"},
	} {
		w := newWorld(t, "I forgot my password")
		w.publish(helpPages)
		w.write(helpdesk.Message{Text: c.staff, Public: true})
		w.write(helpdesk.Message{Text: c.customer, FromCustomer: true, Public: true})
		contains(t, w.investigate().Diagnosis, c.want)
	}
}

func TestAModelCannotAnswerWhatNeedsAPerson(t *testing.T) {
	for _, ticket := range []string{"I was hacked, and must reset my password", "I already tried the reset link for my password"} {
		w := newWorld(t, ticket, `{"action": "send_reply", "diagnosis": "x", "cites": [1], "reply": "Use the reset link."}`)
		w.publish(helpPages)
		w.investigate()
		w.want(client.RunEscalated)
	}
}

func TestADraftReadsAsAReply(t *testing.T) {
	w := newWorld(t, "How do I connect to wifi?")
	w.publish(helpPages)
	want := letterOf(" under “Connect to Wi-Fi”",
		"1. Hold Pair.\n2. Run:\n       speaker join --ssid my_net\n\nSee the list (https://a.example/routers) and “tips”.")
	if got := w.investigate().Draft; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	found := testkit.Must(w.app.Searcher.Search(t.Context(), w.at, client.SearchRequest{Query: "wifi", Layer: client.LayerDocument}))
	if len(found.Results) != 1 {
		t.Errorf("a search for wifi got %v", found.Results)
	}
	w.publish("# 重置密码\n\n在登录页点击**忘记密码**，即可重置密码。\n")
	contains(t, w.ask("", "怎么重置密码").Draft, "Ada，您好：\n\n感谢您的来信。\n\n帮助文档「重置密码」中的说明如下：\n\n在登录页点击忘记密码，即可重置密码。")
}

func TestALargeKnowledgeBaseIsSearched(t *testing.T) {
	w := newWorld(t, timeout)
	w.publish(strings.Repeat("# Parcels\n\nThey go by rail.\n\n", 400) + handbook)
	contains(t, w.investigate().Draft, "narrow the date range")
}

func TestADenialTeachesAtOnce(t *testing.T) {
	w := newWorld(t, "")
	w.publish(helpPages)
	w.ask("Refund", damaged)
	first := w.decide(client.DecideStepRequest{Reason: "The carrier pays for this order, so no refund from us"})
	waiting := w.run
	if w.waiting(); offersRefund(first.Draft) || strings.Contains(first.Draft, "carrier") {
		t.Errorf("got the draft %q after a denial", first.Draft)
	}
	if p := w.ask("Refund", "My order C-12 came damaged, please refund 30 EUR."); len(p.Lessons) != 1 || p.Refund != nil || offersRefund(p.Draft) {
		t.Errorf("a like ticket got %+v", p)
	}
	if p := w.ask("Refund", "I was charged twice for order C-13. Please refund 30 EUR."); len(p.Lessons) > 0 || p.Refund == nil {
		t.Errorf("another problem got %+v", p)
	}
	w.run, w.ticket.ID = waiting, "71"
	w.decide(client.DecideStepRequest{})
	if got := w.lessons(); len(got) != 1 {
		t.Errorf("got the lessons %v once the run had ended, want one", got)
	}
}

func TestAModelMayNotPromiseADeniedRefund(t *testing.T) {
	reply := func(text string) string {
		return `{"action": "send_reply", "diagnosis": "x", "cites": [1], "reply": "` + text + `"}`
	}
	w := newWorld(t, damaged, `{"action": "refund_order", "diagnosis": "x", "order_id": "B-77", "amount": "12.50", "currency": "EUR"}`,
		reply("No."), reply("We will refund it."), reply("We cannot refund it."))
	w.investigate()
	contains(t, w.decide(client.DecideStepRequest{Reason: "Too late"}).Draft, "We cannot refund it.")
}

func TestADeniedReplyIsNotDraftedAgainUntilItsDocumentChanges(t *testing.T) {
	w := newWorld(t, timeout)
	w.investigate()
	w.decide(client.DecideStepRequest{Reason: "That is out of date"})
	contains(t, w.another().Diagnosis, "was denied")
	w.publish("# Export\n\nIf the CSV export times out, export one week.")
	contains(t, w.another().Draft, "one week")
}

func TestADenialAboutAPasswordTeachesToo(t *testing.T) {
	w := newWorld(t, "")
	w.publish(helpPages)
	w.ask("Password", "I forgot my password")
	w.decide(client.DecideStepRequest{Reason: "The link is gone"})
	contains(t, w.ask("", "How do I reset my password? I forgot it.").Diagnosis, "was denied")
}

func TestARequestThatIsTakenBackNeedsAPerson(t *testing.T) {
	w := newWorld(t, "")
	w.publish(helpPages)
	for _, latest := range []string{"I have changed my mind, please keep my account.", "Please do not delete my account.", "We are staying after all."} {
		contains(t, w.ask("Delete my account", "How do I delete my account?").Draft, "choose Delete account")
		w.write(helpdesk.Message{Text: latest, FromCustomer: true, Public: true})
		contains(t, w.another().Diagnosis, "taking back")
		w.want(client.RunEscalated)
	}
}

const twoFactor = "# Two-factor login\n\n## Disable two-factor login\n\nUnder Security, disable two-factor login.\n\n" +
	"## Enable two-factor login\n\nScan the code to enable two-factor login.\n\n" +
	"# Delete site data\n\nTo delete a site and its data, open the site and choose Wipe.\n\n"

func TestADenialReachesNoOtherProblem(t *testing.T) {
	w := newWorld(t, "")
	w.publish(helpPages + twoFactor)
	for _, denied := range []string{"How do I delete my account?", "How do I enable two-factor login?"} {
		w.ask("", denied)
		w.decide(client.DecideStepRequest{Reason: "Send how to export your data"})
	}
	for ticket, want := range map[string]string{"How do I delete my site data?": "choose Wipe", "How do I disable two-factor login?": "Under Security"} {
		p := w.ask("", ticket)
		if contains(t, p.Draft, want); len(p.Lessons) > 0 {
			t.Errorf("%q got the lessons %v", ticket, p.Lessons)
		}
	}
	// A lesson that does reach another problem holds back only the section that was denied.
	p := w.ask("", "How do I delete site data in my account? The site is gone.")
	contains(t, p.Draft, "choose Wipe")
	contains(t, w.ask("", "How do I delete my account?").Diagnosis, "was denied")
}

func TestADenialThatNamesAnotherSectionChangesTheDraftOnce(t *testing.T) {
	w := newWorld(t, "How do I delete my account?")
	w.publish(helpPages + twoFactor)
	w.investigate()
	p := w.decide(client.DecideStepRequest{Reason: "They mean to delete site data"})
	if want := letterOf(" under “Delete site data”", "To delete a site and its data, open the site and choose Wipe."); p.Draft != want {
		t.Errorf("got %q, want %q: %s", p.Draft, want, p.Diagnosis)
	}
	w.decide(client.DecideStepRequest{Reason: "Send how to export your data"})
	w.want(client.RunEscalated)
	for _, reason := range []string{
		"", "Ask why first", "The reset link for a password is gone", "Do not send how to export your data", "It isn't about how to export your data",
	} {
		w = newWorld(t, "I forgot my password")
		w.publish(helpPages)
		w.investigate()
		w.decide(client.DecideStepRequest{Reason: reason})
		w.want(client.RunEscalated)
	}
}
