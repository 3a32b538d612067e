package support

import (
	"strings"
	"testing"

	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory/document"
	"github.com/tome/tome/shared/platform/helpdesk"
)

func TestAnEditedReplyStays(t *testing.T) {
	const edit = "Write to help@example.com, and we will export it for you."
	w := newWorld(t, timeout)
	w.investigate()
	w.write(helpdesk.Message{Text: secret})
	contains(t, w.approve(`{"text": "`+edit+`"}`).Diagnosis, changed)
	contains(t, w.waiting(), edit)
	contains(t, w.run.Proposal.Draft, edit)
	w.write(helpdesk.Message{Text: "We are looking into it.", Public: true})
	contains(t, w.approve("").Diagnosis, "Staff wrote last")
	w.approve("")
	w.want(client.RunCompleted, edit)
}

func TestAnEditAfterALostAnswerIsNotTakenForSent(t *testing.T) {
	w := newWorld(t, timeout)
	draft := w.investigate().Draft
	w.loseReply = true
	w.approve("")
	w.approve(`{"text": "Try a week."}`)
	contains(t, w.waiting(), "Try a week.")
	contains(t, w.approve("").Diagnosis, "Staff wrote last")
	w.decide(client.DecideStepRequest{})
	w.want(client.RunEscalated, draft)
}

func TestAReplyThatMayHaveGoneIsNotCalledUnsent(t *testing.T) {
	w := newWorld(t, timeout)
	w.investigate()
	w.loseReply = true
	w.approve("")
	w.decide(client.DecideStepRequest{})
	contains(t, w.run.Summary, "may have been sent")
}

func TestAReplyThatCrossedAMessageIsEscalated(t *testing.T) {
	w := newWorld(t, timeout)
	draft := w.investigate().Draft
	w.crossed = true
	w.approve("")
	w.want(client.RunEscalated, draft)
	contains(t, w.run.Summary, "Escalated to a person, as a message arrived")
}

func TestADraftDoesNotOutliveItsDocument(t *testing.T) {
	for name, withdraw := range map[string]func(*world, *document.Service){
		"kept to staff": func(w *world, k *document.Service) {
			testkit.Must(k.SetAudience(w.Context(), w.at, "handbook.md", client.ForStaff))
		},
		"removed":  func(w *world, k *document.Service) { testkit.Must(k.Remove(w.Context(), w.at, "handbook.md")) },
		"replaced": func(w *world, _ *document.Service) { w.publish("If the CSV export times out, export one week.") },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, timeout)
			w.investigate()
			withdraw(w, w.app.Documents)
			contains(t, w.approve("").Diagnosis, withdrawn)
			if name != "replaced" {
				w.want(client.RunEscalated)
				return
			}
			w.approve("")
			w.want(client.RunCompleted, letterOf("", "If the CSV export times out, export one week."))
		})
	}
}

func TestNothingGoesToAnotherRequester(t *testing.T) {
	for question, status := range map[string]client.RunStatus{timeout: client.RunEscalated, damaged: client.RunFailed} {
		w := newWorld(t, question)
		w.investigate()
		w.ticket.Requester = helpdesk.Contact{ID: "2", Name: "Ben", Email: "ben@example.com"}
		w.approve("")
		w.want(status)
		w.wantPaid()
		contains(t, w.run.Summary, "another requester")
	}
}

// A model that has not read something cannot put it in other words.
func TestTheWriterOfAReplyReadsNothingInternal(t *testing.T) {
	reply := func(text string) string {
		return `{"action": "send_reply", "diagnosis": "Too many rows.", "cites": [1], "reply": "` + text + `"}`
	}
	for internal, plant := range map[string]func(*world){
		"OPS-4411": func(w *world) { w.write(helpdesk.Message{Text: secret}) },
		"Fraud watch": func(w *world) {
			w.earlier = []helpdesk.Ticket{{Subject: "Fraud watch", Messages: []helpdesk.Message{{Text: "For the risk team"}}}}
		},
		"churn": func(w *world) {
			testkit.Must(w.app.People.Set(w.Context(), w.at, client.Person{UserID: "ada", Contact: "ada@example.com", Extras: map[string]string{"risk": "churn"}}))
		},
		"deprioritised": func(w *world) {
			answers := w.model.answers
			w.model.answers = nil
			w.investigate()
			w.decide(client.DecideStepRequest{Reason: "The CSV export is deprioritised"})
			w.model.answers = answers
		},
	} {
		t.Run(internal, func(t *testing.T) {
			w := newWorld(t, timeout, reply("We cannot commit to mending it."), reply("Export one month."))
			plant(w)
			contains(t, w.investigate().Draft, "Export one month.")
			if shown := w.model.shown; len(shown) != 2 || !strings.Contains(shown[0], internal) || strings.Contains(shown[1], internal) {
				t.Errorf("the model was shown %q", shown)
			}
		})
	}
}
