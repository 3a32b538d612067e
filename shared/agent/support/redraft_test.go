package support

import (
	"encoding/json"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/tome/tome/localrun/mock/dashscope"
	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/door/app"
	"github.com/tome/tome/shared/memory"
)

const (
	aboutAccount = "Choose Delete under your account."
	aboutSite    = "Open the site and choose Wipe."
	siteMeant    = "They mean to delete site data, and are about to churn"
)

// withModelService gives a world the mock of the model service, which plans by a function. It returns what that has been shown.
func (w *world) withModelService(plan func(findings) choice) *[]string {
	var shown []string
	service := httptest.NewServer(dashscope.New(dashscope.Config{Reply: func(c dashscope.Chat) string {
		if c.Tool != "next_action" {
			return dashscope.Standin(c)
		}
		var d findings
		if err := json.NewDecoder(strings.NewReader(c.User[strings.Index(c.User, "{"):])).Decode(&d); err != nil {
			w.Error(err)
		}
		shown = append(shown, c.User)
		return string(testkit.Must(json.Marshal(plan(d))))
	}}))
	w.Cleanup(service.Close)
	env := map[string]string{"TOME_HOME": w.TempDir(), "QWEN_BASE_URL": service.URL + dashscope.BasePath}
	hosted := testkit.Must(app.Open(w.Context(), app.Options{Getenv: func(name string) string { return env[name] }}))
	w.Cleanup(func() { _ = hosted.Close() })
	w.agent.Hosted.Chat = hosted.Hosted.Chat
	return &shown
}

// replyFrom cites the passage on a topic, or searches for it.
func replyFrom(d findings, topic, text string) choice {
	if i := slices.IndexFunc(d.Passages, func(p passage) bool { return p.Topic == topic }); i >= 0 {
		return choice{Action: client.ToolReply, Diagnosis: "It is in the help pages.", Reply: text, Cites: []int{i + 1}}
	}
	return choice{Action: client.ToolSearch, Diagnosis: "Look again.", Query: topic}
}

func TestAModelMendsADeniedReplyOnce(t *testing.T) {
	for name, approve := range map[string]bool{"approved": true, "denied again": false} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "How do I delete my account?")
			w.publish(helpPages + twoFactor)
			shown := w.withModelService(func(d findings) choice {
				if d.ReplyRefused != "" || len(d.Queries) == 0 { // the writer is shown no search
					return replyFrom(d, "Delete site data", aboutSite)
				}
				return replyFrom(d, "Delete your account", aboutAccount)
			})
			contains(t, w.investigate().Draft, aboutAccount)
			contains(t, w.decide(client.DecideStepRequest{Reason: siteMeant}).Draft, aboutSite)
			calls := len(*shown)
			planner, writer := (*shown)[calls-2], (*shown)[calls-1]
			if !strings.Contains(planner, aboutAccount) || strings.Contains(writer, aboutAccount) {
				t.Errorf("only the first may have a denied reply from another passage, of %s and %s", planner, writer)
			}
			if !strings.Contains(planner, siteMeant) || strings.Contains(writer, "churn") {
				t.Errorf("only the first may have the reason, of %s and %s", planner, writer)
			}
			if approve {
				w.approve("")
				w.want(client.RunCompleted, aboutSite)
			} else {
				w.decide(client.DecideStepRequest{Reason: "Still wrong"})
				w.want(client.RunEscalated)
			}
			if len(*shown) != calls {
				t.Errorf("got %d calls after the second decision, want none", len(*shown)-calls)
			}
		})
	}
}

func TestADeniedReplyIsNotProposedAgain(t *testing.T) {
	for name, planned := range map[string]string{"by the planner": aboutAccount, "by the writer": "I am sorry to hear it. " + aboutAccount} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "How do I delete my account?")
			w.publish(helpPages + twoFactor)
			w.withModelService(func(d findings) choice {
				if d.ReplyRefused != "" {
					return replyFrom(d, "Delete your account", planned)
				}
				return replyFrom(d, "Delete your account", aboutAccount)
			})
			w.investigate()
			p := w.decide(client.DecideStepRequest{Reason: "Too curt"})
			w.want(client.RunEscalated)
			contains(t, p.MadeBy, memory.Keyless)
			contains(t, p.Diagnosis, "Too curt")
		})
	}
}

func TestARedraftKeepsOnlyWhatAPassageSupports(t *testing.T) {
	const heading, plain, secret = "# Delete your account\n\n", "Open Settings to delete your account.", "Staff use the override page zebra."
	for name, article := range map[string]string{"made up": plain, "withdrawn": plain + " " + secret} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "How do I delete my account?")
			w.publish(heading + article)
			shown := w.withModelService(func(d findings) choice {
				switch {
				case d.ReplyRefused == "" && len(d.Queries) > 0:
					return replyFrom(d, "Delete your account", plain+" "+secret)
				case d.DeniedReply != "":
					return replyFrom(d, "Delete your account", "Sorry for the wait. "+d.DeniedReply)
				}
				return replyFrom(d, "Delete your account", "Sorry for the wait. "+d.Passages[0].Text)
			})
			contains(t, w.investigate().Draft, secret)
			if article != plain {
				w.publish(heading + plain)
			}
			w.decide(client.DecideStepRequest{Reason: "That page is internal"})
			contains(t, (*shown)[len(*shown)-1], `"denied_reply":"`+plain)
			if w.approve(""); article != plain {
				if planner := (*shown)[len(*shown)-2]; strings.Contains(planner, "zebra") {
					t.Errorf("the withdrawn words are still in %s", planner)
				}
				w.approve("")
			}
			w.want(client.RunCompleted, "Sorry for the wait. "+plain)
		})
	}
}
