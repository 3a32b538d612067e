package support

import (
	"strings"
	"testing"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/helpdesk"
	"github.com/tome/tome/shared/people"
)

func TestAnEditedReplyStays(t *testing.T) {
	const edit = "Write to help@example.com, and we will export it for you."
	w := newWorld(t, timeout)
	w.investigate()
	w.write(helpdesk.Message{Text: secret})
	contains(t, w.approve(`{"text": "`+edit+`"}`).Diagnosis, changed)
	contains(t, w.waiting(), edit)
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
	w.want(client.RunFailed, draft)
}

func TestAReplyThatMayHaveGoneIsNotCalledUnsent(t *testing.T) {
	w := newWorld(t, timeout)
	w.investigate()
	w.loseReply = true
	w.approve("")
	w.decide(client.DecideStepRequest{})
	contains(t, w.run.Summary, "may have been sent")
}

// A model that has not read something cannot put it in other words.
func TestTheWriterOfAReplyReadsNothingInternal(t *testing.T) {
	reply := func(text string) string {
		return `{"action": "send_reply", "diagnosis": "Too many rows.", "cites": [1], "reply": "` + text + `"}`
	}
	for internal, plant := range map[string]func(*world){
		"OPS-4411": func(w *world) { w.write(helpdesk.Message{Text: secret}) },
		"churn": func(w *world) {
			must(people.New(w.agent.app).Set(w.Context(), w.at, client.Person{UserID: "ada", Contact: "ada@example.com", Extras: map[string]string{"risk": "churn"}}))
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
