//go:build e2e

package replay

import (
	"slices"
	"testing"

	"github.com/chromedp/chromedp"
	"golang.org/x/tools/txtar"

	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/client"
)

// rivals returns two memories in conflict. Restoring what was replaced makes one, whatever the judge thinks.
func (s stand) rivals(t *testing.T, component, first, second string) (older, newer client.Memory) {
	req := client.RememberRequest{Scope: s.main, Type: client.Decision, Component: component, Text: first}
	older = *ok(t, s.envoy.Remember, req).FinalResult.Memory
	req.Text, req.Supersedes = second, []string{older.ID}
	newer = *ok(t, s.envoy.Remember, req).FinalResult.Memory
	ok(t, s.envoy.ChangeMemory, client.ChangeMemoryRequest{Scope: s.main, ID: older.ID, Action: client.Restore})
	return older, newer
}

func (s stand) clickTwice(t *testing.T, b *tab) {
	next, _ := s.rivals(t, "mail", "Send newsletters on Mondays", "Send newsletters on Fridays")
	kept, lost := s.rivals(t, "logo", "Paint the logo green", "Paint the logo orange")
	b.visit("#/review")
	b.doubleClick("Keep this one", lost.Text, "Keep this one")
	if got := s.memory(t, next.ID); len(got.ConflictsWith) != 1 || s.memory(t, lost.ID).Status != client.Superseded {
		t.Errorf("got %+v, want only the first conflict settled", got)
	}
	b.visit("#/decisions?id=" + kept.ID)
	b.doubleClick("Retire", "Retire\n", "Restore")
	if got := s.memory(t, kept.ID).Status; got != client.Retired {
		t.Errorf("it is %s, want it retired", got)
	}
	b.visit("#/review")
	b.press("Both hold", next.Text)
	b.sees("#toasts", "both hold")
}

func (s stand) settleWhatIsSettled(t *testing.T, b *tab) {
	for _, tc := range []struct {
		label, component, first, second string
		over                            bool
	}{
		{"Both hold", "parcels", "Ship parcels by rail", "Ship parcels by lorry", true},
		{"Keep this one", "fonts", "Set menus in Garamond", "Set menus in Futura", false},
	} {
		older, newer := s.rivals(t, tc.component, tc.first, tc.second)
		b.visit("#/review")
		elsewhere, want := client.ChangeMemoryRequest{Scope: s.main, ID: newer.ID, Action: client.Confirm}, client.Active
		if tc.over {
			elsewhere.Over, want = older.ID, client.Superseded
		}
		ok(t, s.envoy.ChangeMemory, elsewhere)
		b.press(tc.label, newer.Text)
		b.sees("#toasts .bad", "not in conflict with "+older.ID)
		b.until(`!document.querySelector('main').innerText.includes(%s)`, newer.Text)
		if b.refused("409"); s.memory(t, older.ID).Status != want {
			t.Errorf("%q on a stale page changed %s", tc.label, older.ID)
		}
	}
}

func (s stand) editProfile(t *testing.T, b *tab) {
	b.visit("#/people?view=edit&id=omar")
	b.inspect("profile-form")
	ok(t, s.envoy.SetPerson, client.SetPersonRequest{Scope: s.main, Person: client.Person{UserID: "omar", Plan: "plus"}})
	b.retype("input[name=language]", "fr")
	b.press("Save", "")
	b.sees("#toasts", "Saved")
	if got := ok(t, s.envoy.ShowPerson, client.ShowPersonRequest{Scope: s.main, UserID: "omar"}).Profile; got.Plan != "plus" || got.Language != "fr" {
		t.Errorf("got %+v, want both changes", got)
	}
}

func (s stand) keepDrafts(t *testing.T, b *tab) {
	runs := ok(t, s.envoy.ListRuns, client.ListRunsRequest{Scope: s.main, Status: client.RunCompleted}).Runs
	typed := runs[slices.IndexFunc(runs, func(r client.Run) bool { return r.UserID == "omar" })]
	for address, field := range map[string]string{
		"#/support?id=" + typed.ID: "textarea", "#/support": "textarea", "#/decisions": "input[name=text]",
	} {
		b.visit(address)
		b.retype(field, "Half a thought on "+address)
		b.visit("#/status")
		b.visit(address)
		b.holds(field, "Half a thought on "+address)
	}
	b.press("Sign out", "")
	b.until(`!JSON.stringify(sessionStorage).includes('Half a thought')`)
}

func (s stand) queueUploads(_ *testing.T, b *tab) {
	b.visit("#/documents")
	evaluate[bool](b, `(send => Boolean(window.fetch = (...call) => window.held.then(() => send(...call))))(window.fetch,
		window.held = new Promise(resolve => window.release = resolve))`)
	b.upload("first.md", []byte("# Wrapping\n\nWe wrap a present in paper.\n"))
	b.upload("second.md", []byte("# Ribbons\n\nA present gets a ribbon.\n"))
	b.sees("#toasts", "second.md is queued")
	evaluate[bool](b, `!window.release()`)
	b.sees("table", "Wrapping")
	b.sees("table", "Ribbons")
	b.enter("input[name=q]", "ribbon")
	b.sees(".list", "gets a ribbon")
	b.inView(".list li:first-child")
}

func (s stand) offerOnlyWhatIsAllowed(t *testing.T, b *tab) {
	s.push(t.Context(), txtar.Parse([]byte("Add rules\n-- AGENTS.md --\n- Never edit the lock file by hand.\n")))
	testkit.NoError(t, s.err)
	memories := ok(t, s.envoy.ListMemories, client.ListMemoriesRequest{Scope: s.main}).Memories
	rule := memories[slices.IndexFunc(memories, func(m client.Memory) bool { return m.SourceRef == "AGENTS.md:1" })]
	b.visit("#/decisions?id=" + rule.ID)
	b.sees("main", "It comes from AGENTS.md:1")
	b.offers("Retire")

	own, ownToken := s.holder(t, "deployer", client.PermitWrite, client.PermitApprove)
	run := s.cutOffRun(t, own, "own-run")
	_, readToken := s.holder(t, "reader", client.PermitRead)
	for _, tc := range [][2]string{{ownToken, "Token deployer started this run"}, {readToken, "Token reader lacks the approve scope"}} {
		b.press("Sign out", "")
		b.enter("input[name=token]", tc[0])
		b.sees("nav", "Runs")
		b.visit("#/runs?id=" + run.ID)
		b.sees(".approval", tc[1])
		b.offers()
	}
	for _, page := range []string{"decisions", "review", "support", "people", "status"} {
		b.visit("#/" + page)
		b.sees(".page-header", "lacks the write scope")
		b.offers()
	}
	ok(t, s.envoy.DecideStep, client.DecideStepRequest{Scope: s.main, RunID: run.ID})
}

func (s stand) openNewTab(t *testing.T, b *tab) {
	b.press("Sign out", "")
	b.enter("input[name=token]", s.link)
	b.sees("nav", "Runs")
	b.settle()
	other := openTab(b.ctx, t, s.origin)
	other.do(chromedp.Navigate(s.origin + "/#/code?path=" + retryFile + "&lines=10-21"))
	other.sees(".lines", "Lines 10 to 21")
}

func (s stand) nameTickets(_ *testing.T, b *tab) {
	b.visit("#/receipts")
	b.sees("table", "New address")
	b.sees("table", "as its run ended")
}
