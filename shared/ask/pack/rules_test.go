package pack_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tome/tome/localrun/tests/fixture"
	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/client"
)

const ledgerGoal = "PostLedgerEntry loses the currency of a ledger entry"

// manyRules returns a shop with about 200 rules, of which three apply to its ledger.
func manyRules(t *testing.T) *fixture.Installation {
	filler := func(form string) (text string) {
		for i := range 100 {
			text += fmt.Sprintf("- "+form+"\n", i)
		}
		return text
	}
	const shared = "## Money\n- Never change a ledger entry once it is posted.\n"
	return fixture.Shop(t,
		"books/ledger.go", "package books\n\n// PostLedgerEntry posts an entry to the ledger in its currency.\nfunc PostLedgerEntry(currency string) {}\n",
		"AGENTS.md", shared+"- Always name the currency of an amount.\n",
		"CLAUDE.md", shared+"## Releases\n"+filler("Always tag release train %d on a Tuesday.")+"## Tools\n- Always install packages with npm.\n",
		".cursor/rules/web.mdc", "---\nglobs: *.tsx\n---\n- Show each ledger entry with its currency sign.\n"+filler("Never animate banner %d."),
		"books/AGENTS.md", "- Never open a connection outside a transaction.\n",
		"web/AGENTS.md", "- Never fetch inside a component.\n")
}

func compile(t *testing.T, f *fixture.Installation, req client.CompileRequest) client.Compiled {
	req.BudgetTokens = 1500
	return testkit.Must(f.Packs.Compile(t.Context(), f.At, req))
}

func wantMemories(t *testing.T, got client.Compiled, parts ...string) {
	t.Helper()
	if len(got.Pack.Memories) != len(parts) || slices.ContainsFunc(parts, func(part string) bool { return strings.Count(got.Text, part) != 1 }) {
		t.Errorf("want only %q, each once, in:\n%s", parts, got.Text)
	}
}

func TestManyRulesLeaveCodeAndTheFewThatApply(t *testing.T) {
	f := manyRules(t)
	got := compile(t, f, client.CompileRequest{Goal: ledgerGoal})
	if len(got.Pack.Files) == 0 || got.Pack.Files[0].Path != "books/ledger.go" {
		t.Errorf("want the ledger first in:\n%s", got.Text)
	}
	wantMemories(t, got, "Money: Never change a ledger", "name the currency", "outside a transaction")

	got = compile(t, f, client.CompileRequest{Goal: ledgerGoal + ", so web/Entry.tsx is wrong"})
	wantMemories(t, got, "Never change a ledger", "name the currency", "outside a transaction", "currency sign", "inside a component")
}

func TestRulesThatAllMatchDoNotCrowdOutCodeOrPeople(t *testing.T) {
	var rules string
	for i := range 350 {
		rules += fmt.Sprintf("- Never let PostLedgerEntry lose the currency of ledger entry %d.\n", i)
	}
	f := fixture.Shop(t, "CLAUDE.md", rules, "books/ledger.go", "package books\n\nfunc PostLedgerEntry(currency string) {}\n")
	id := f.Decide("Amounts are kept in the smallest unit that the bank allows for their currency.")
	got := testkit.Must(f.Packs.Compile(t.Context(), f.At, client.CompileRequest{Goal: ledgerGoal, BudgetTokens: 200, Unasked: true}))
	if len(got.Pack.Files) == 0 || len(got.Pack.Memories) < 2 || got.Pack.Memories[0].ID != id {
		t.Errorf("want the decision, a rule and code in:\n%s", got.Text)
	}
}

func TestAHookLeavesOutWhatItsClientLoads(t *testing.T) {
	f := manyRules(t)
	req := client.CompileRequest{Goal: ledgerGoal, Unasked: true, Loaded: "**/CLAUDE.md"}
	wantMemories(t, compile(t, f, req), "name the currency", "outside a transaction")
	opening := func() []client.Memory {
		return testkit.Must(f.Decisions.List(t.Context(), f.At, client.ListMemoriesRequest{Opening: true, Loaded: req.Loaded})).Memories
	}
	if got := opening(); len(got) != 1 || !strings.Contains(got[0].Text, "name the currency") {
		t.Errorf("a conversation starts with %+v", got)
	}

	npm := compile(t, f, client.CompileRequest{Goal: "install packages with npm"}).Pack.Memories[0]
	f.Decide("Install packages with bun.", f.Decide("Install packages with pnpm.", npm.ID))
	req.Goal = "Upgrade npm"
	wantMemories(t, compile(t, f, req), "overrides "+npm.SourceRef)
	if got := opening()[0]; !slices.Equal(got.Overrides, []string{npm.SourceRef}) {
		t.Errorf("a conversation starts with %+v", got)
	}
}

func TestALoadedRuleComesWithWhatMayReverseIt(t *testing.T) {
	f := manyRules(t)
	npm := compile(t, f, client.CompileRequest{Goal: "install packages with npm"}).Pack.Memories[0]
	testkit.Must(f.Observer.Remember(t.Context(), f.At, client.RememberRequest{Text: "Use pnpm.", Supersedes: []string{npm.ID}, ByAgent: true}))
	got := compile(t, f, client.CompileRequest{Goal: "Upgrade npm", Unasked: true, Loaded: "CLAUDE.md"})
	wantMemories(t, got, "Use pnpm.", "with npm.")
}

func TestARuleThatAPersonRepeatsIsTheirPreference(t *testing.T) {
	f := manyRules(t)
	testkit.Must(f.Observer.Remember(t.Context(), f.At, client.RememberRequest{Text: "Always install packages with npm."}))
	if got := compile(t, f, client.CompileRequest{Goal: ledgerGoal}).Text; strings.Count(got, "with npm") != 1 {
		t.Errorf("want it once in:\n%s", got)
	}
}

func TestAnUnaskedPackIsEmptyOnAWeakMatch(t *testing.T) {
	f := fixture.Shop(t, "AGENTS.md", "- Never commit generated files.\n")
	f.Decide("Refunds take five days.")
	testkit.Must(f.Observer.Remember(t.Context(), f.At, client.RememberRequest{Text: "Always answer in French.", Type: client.Preference}))
	got := compile(t, f, client.CompileRequest{Goal: "ok, continue", Unasked: true})
	if len(got.Pack.Memories)+len(got.Pack.Files) > 0 {
		t.Errorf("got:\n%s", got.Text)
	}
	wantMemories(t, compile(t, f, client.CompileRequest{Goal: "speed up refunds", Unasked: true}), "five days", "French")
	wantMemories(t, compile(t, f, client.CompileRequest{Goal: "ok, continue"}), "five days", "French", "generated files")
}

func TestAWarmProcessSeesRulesAndLaterWritesTogether(t *testing.T) {
	f := fixture.Shop(t, "AGENTS.md", "- Never change a ledger entry.\n")
	pack := func() client.Compiled { return compile(t, f, client.CompileRequest{Goal: ledgerGoal}) }
	rule := pack().Pack.Memories[0].ID
	f.Decide("A ledger entry has one currency.")
	wantMemories(t, pack(), "Never change", "one currency")
	f.Decide("A ledger entry may be corrected.", rule)
	wantMemories(t, pack(), "one currency", "may be corrected")
}
