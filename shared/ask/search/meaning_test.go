package search_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tome/tome/localrun/tests/fixture"
	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/admin/backfill"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/door/workflow"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/code/refresh"
	"github.com/tome/tome/shared/platform/model"
	"github.com/tome/tome/shared/platform/source/dirsource"
)

var localOnly backfill.Options

func TestRouteAnswersByMeaningOrNotAtAll(t *testing.T) {
	w := fixture.New(t)
	w.AddOneOfEach()
	w.Open(fixture.LocalSynonyms("l"), nil)
	w.WantBackfill(localOnly, 4, 0)
	for question, want := range map[string]string{"getting my money back": "Refunds take", "shipment times": "Parcels leave", "coupon rules": "Nothing known"} {
		if got := testkit.Must(w.Router.Route(t.Context(), w.At, question)).Answer; !strings.Contains(got, want) {
			t.Errorf("%q: got %q, want %q", question, got, want)
		}
	}
}

func TestPackHoldsWhatReplacedANearMemory(t *testing.T) {
	w := fixture.New(t)
	w.Decide("Give store credit instead.", w.Decide("Refunds take five days."))
	for i := range 6 { // the latest are packed anyway
		w.Decide(fmt.Sprint("Rule ", i))
	}
	pack := func() string {
		return testkit.Must(w.Packs.Compile(t.Context(), w.At, client.CompileRequest{Goal: "money back", BudgetTokens: 1000})).Text
	}
	if got := pack(); strings.Contains(got, "store credit") {
		t.Fatalf("words alone find it:\n%s", got)
	}
	w.Open(fixture.LocalSynonyms("l"), nil)
	w.WantBackfill(localOnly, 8, 0)
	if got := pack(); !strings.Contains(got, "store credit") || strings.Contains(got, "Refunds") {
		t.Errorf("got\n%s\nwant the newer decision alone", got)
	}
	w.WantFound("money", "")
}

func TestFloorRisesForChineseAndForManyMemories(t *testing.T) {
	w, embedder := fixture.New(t), fixture.LocalSynonyms("l")
	embedder.Info.Rise, embedder.Info.ChineseRise = 0.4, 0.2
	w.Open(embedder, nil)
	w.Decide("Refunds and vouchers take five days.") // a cosine of 0.71
	w.WantBackfill(localOnly, 1, 0)
	w.WantFound("money", "Refunds")
	w.WantFound("money 怎么办", "")
	for i := range 30 {
		w.Decide(fmt.Sprint("Rule ", i))
	}
	w.WantFound("money", "")
	w.WantFound("money coupon", "Refunds")
}

func TestAnUnprovenEmbedderIsJudgedAgainstUnrelatedTexts(t *testing.T) {
	w, embedder := fixture.New(t), fixture.HostedSynonyms()
	embedder.Info.Unproven, embedder.Common = true, 2 // texts on two topics have a cosine of 0.8
	w.Open(nil, embedder)
	w.Decide("Refunds take five days.")
	w.Decide("Parcels leave at noon.")
	w.WantBackfill(backfill.Options{Budget: model.Budget{Calls: 9, Tokens: 999}}, 2, 0)
	w.WantFound("money", "Refunds")
	w.WantFound("dog", "")
}

func TestRulesInFilesAreEmbeddedAndCodeIsNot(t *testing.T) {
	w, embedder, dir := fixture.New(t), fixture.LocalSynonyms("l"), t.TempDir()
	w.Open(embedder, nil)
	index := func(rule string) {
		testkit.Check(os.WriteFile(filepath.Join(dir, "AGENTS.md"), []byte("# Rules\n\n- "+rule+"\n"), 0o644))
		testkit.Check(os.WriteFile(filepath.Join(dir, "parcel.go"), []byte("package parcel\n"), 0o644))
		refresher := workflow.Refresher(w.Services)
		testkit.Must(refresher.Sync(t.Context(), refresh.Target{Project: w.At.Project, Head: memory.BranchHead("main"), Branch: "main"}, func(context.Context) (refresh.Tree, error) {
			return refresh.Tree{Tree: dirsource.Open(dir), ID: rule[:5]}, nil
		}))
	}
	index("Never issue a refund twice.")
	if w.WantBackfill(localOnly, 1, 0); !slices.Equal(embedder.Shown, []string{"Never issue a refund twice."}) || w.LogHolds("refund") {
		t.Errorf("embedded %q; want the rule alone, and its text kept out of the log", embedder.Shown)
	}
	w.WantFound("money", "Never issue")
	index("Always check a voucher first.")
	w.WantFound("money", "")
}

func TestTurnsAreEmbeddedAsTheyComeAndStayTheirOwners(t *testing.T) {
	w, embedder := fixture.New(t), fixture.LocalSynonyms("l")
	w.Open(embedder, nil)
	w.Say("ben", "My voucher failed.")
	w.Say("mei", "My puppy chewed the box.")
	w.Say("mei", slices.Repeat([]string{"Thanks."}, 12)...)
	w.WantFound("dog", "My puppy")
	w.WantFound("coupon", "")
	got := testkit.Must(w.Searcher.PersonContext(t.Context(), w.At, testkit.Must(w.People.Find(t.Context(), w.At, "mei")), "dog")).Relevant
	if len(got) != 1 || got[0].Text != "My puppy chewed the box." {
		t.Errorf("got the older turns %+v, want the one on the puppy", got)
	}

	embedder.Shown = nil
	for _, text := range []string{"Which parcel?", "The blue one."} {
		testkit.Must(w.People.AddTurns(t.Context(), w.At, []client.Turn{{ID: text, UserID: "mei", Speaker: "A", Text: text, At: w.Now}}))
	}
	if want := []string{"A: Which parcel?", "A: The blue one.", "A: Which parcel?\nA: The blue one."}; !slices.Equal(embedder.Shown, want) {
		t.Errorf("embedded %q, want %q", embedder.Shown, want)
	}
}

func TestManyEquallyNearTurnsAreFound(t *testing.T) {
	w := fixture.New(t)
	w.Open(fixture.LocalSynonyms("l"), nil)
	w.Say("mei", slices.Repeat([]string{"My puppy."}, 120)...)
	got := testkit.Must(w.Searcher.Search(t.Context(), w.At, client.SearchRequest{Query: "dog", UserID: "mei", Limit: 3})).Results
	if len(got) != 3 || got[2].Score != 1 {
		t.Errorf("got %+v, want three that score 1", got)
	}
}

func TestDamagedLocalModelIsNamedAndWordsStillServe(t *testing.T) {
	w := fixture.New(t)
	w.OpenWith(memory.Config{Local: func() (model.Embedder, error) { return nil, fmt.Errorf("%w: weights.bin", model.ErrDamaged) }})
	w.AddOneOfEach()
	for layer, query := range map[client.Layer]string{client.LayerDecision: "refunds", client.LayerConversation: "puppy"} {
		got := testkit.Must(w.Searcher.Search(t.Context(), w.At, client.SearchRequest{Query: query, Layer: layer, UserID: "mei"}))
		if len(got.Results) != 1 || !strings.Contains(got.Notice, "weights.bin") {
			t.Errorf("%s: got %+v, want a result and a notice that names the file", layer, got)
		}
	}
	if got := w.WantBackfill(localOnly, 0, 0); !strings.Contains(got.Problem, "weights.bin") {
		t.Errorf("got %+v, want the file named", got)
	}
}

func TestTurnsThatMatchAlikeAreOrderedByDateAndPlace(t *testing.T) {
	w := fixture.New(t)
	var turns []client.Turn
	for _, month := range []time.Month{time.June, time.July} {
		for i := range 9 {
			turns = append(turns, client.Turn{
				ID: fmt.Sprint(month, i), UserID: "mei", ConversationID: month.String(), At: time.Date(2025, month, 9, 0, i, 0, 0, time.UTC),
				Text: []string{"The lamp broke.", "Sorry.", "Sorry.", "Sorry."}[i%4],
			})
		}
	}
	testkit.Must(w.People.AddTurns(t.Context(), w.At, turns))
	for query, want := range map[string]string{"lamp": "July 0", "lamp on 9 June 2025": "June "} {
		got := testkit.Must(w.Searcher.Search(t.Context(), w.At, client.SearchRequest{Query: query, UserID: "mei"})).Results
		if len(got) == 0 || !strings.HasPrefix(got[0].ID, want) {
			t.Errorf("%q: got %+v, want %s first", query, got, want)
		}
	}
}

func TestTheLocalModelReordersTheFilesForAQuestion(t *testing.T) {
	w, embedder := fixture.Shop(t,
		"a.go", "package shop\n\n// Track tells a customer where it is sent back.\nfunc Track() {}\n",
		"b.go", "package shop\n\n// Repay tells a customer how a refund is sent back.\nfunc Repay() {}\n",
	), fixture.LocalSynonyms("l")
	first := func(query string) string {
		return testkit.Must(w.Searcher.Search(t.Context(), w.At, client.SearchRequest{Query: query, Layer: client.LayerFile})).Results[0].Path
	}
	const question = "When is a customer's money sent back?"
	if got := first(question); got != "a.go" {
		t.Fatalf("by words, got %s", got)
	}
	w.Open(embedder, nil)
	if got := first("send back a customer's money"); got != "a.go" || len(embedder.Shown) > 0 {
		t.Errorf("for a task, got %s, having embedded %q", got, embedder.Shown)
	}
	if got := first(question); got != "b.go" {
		t.Errorf("by meaning, got %s", got)
	}
	hosted := fixture.HostedSynonyms()
	w.Open(embedder, hosted)
	if got := first(question); got != "b.go" || len(hosted.Shown) > 0 {
		t.Errorf("beside a hosted embedder that has embedded no file, got %s, having sent it %q", got, hosted.Shown)
	}
}
