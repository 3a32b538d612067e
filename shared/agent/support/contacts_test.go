package support

import (
	"strings"
	"testing"

	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/platform/access"
)

func TestADraftKeepsTheCompanysContactsAndNoCustomers(t *testing.T) {
	const ours = "write to help@shop.example or call +1 415 555 0134."
	for _, answers := range [][]string{nil, {`{"action": "send_reply", "diagnosis": "x", "cites": [1], "reply": "Please ` + ours + `"}`}} {
		w := newWorld(t, timeout+" for bob@home.example", answers...)
		w.publish("# Export\n\nIf the CSV export times out, " + ours)
		contains(t, w.investigate().Draft, ours)
		if steps := string(w.run.Steps[len(w.run.Steps)-2].Result); strings.Contains(steps, "bob@") {
			t.Errorf("the proposal has the customer's address: %s", steps)
		}
		w.run.Run = testkit.Must(w.agent.Launch(t.Context(), w.at, access.Owner("ann"), client.InvestigateRequest{TicketText: timeout}))
		contains(t, w.advance().Draft, ours)
	}
}
