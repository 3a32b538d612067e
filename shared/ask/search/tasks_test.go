package search_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tome/tome/localrun/tests/fixture"
	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/decision"
	"github.com/tome/tome/shared/memory/decision/judge"
	"github.com/tome/tome/shared/memory/task"
	"github.com/tome/tome/shared/text/lists"
)

func TestTasksFoundByWithheldWordsTakeNoPlaces(t *testing.T) {
	f, ctx := fixture.New(t), t.Context()
	as := func(name string) memory.Place {
		return memory.Place{Project: f.At.Project, Reader: memory.Reader{Name: name}}
	}
	logTask := func(name, summary string) string {
		return testkit.Must(f.Tasks.Log(ctx, as("ada"), task.Report{Attempt: client.Attempt{Name: name, Summary: summary}})).ID
	}
	const private = "Keep the ledger export behind the finance flag."
	origin := decision.Origin{Session: "s", Event: "1", Turn: 1, ObservedAt: f.Now, Actor: client.User}
	testkit.Must(f.Decisions.Record(ctx, as("ada"), origin, func(*decision.View) (decision.Judgment, error) {
		return decision.Judgment{Verdict: judge.Verdict{Relation: judge.New, Type: client.Decision, Text: private, Note: true}}, nil
	}))
	var open, quoting []string // each has the newest first
	for i := range 3 {
		open = slices.Insert(open, 0, logTask(fmt.Sprint("open", i), "Sped up the ledger export by batching rows, caching lookups and dropping an index."))
	}
	for i := range decision.SearchDepth + 3 {
		quoting = slices.Insert(quoting, 0, logTask(fmt.Sprint("quoting", i), private))
	}
	for reader, want := range map[string][]string{"ada": quoting[:2], "eve": open[:2]} {
		found := testkit.Must(f.Searcher.Search(ctx, as(reader), client.SearchRequest{Query: "ledger export", Layer: client.LayerTask, Limit: 2}))
		if got := lists.Map(found.Results, func(r client.Result) string { return r.ID }); !slices.Equal(got, want) {
			t.Errorf("%s found %q, want %q", reader, got, want)
		}
	}
}
