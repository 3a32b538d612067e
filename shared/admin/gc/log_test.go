package gc_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tome/tome/localrun/tests/fixture"
	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/memory/decision"
	"github.com/tome/tome/shared/memory/decision/judge"
	"github.com/tome/tome/shared/memory/task"
	"github.com/tome/tome/shared/platform/access"
	"github.com/tome/tome/shared/platform/blob"
	"github.com/tome/tome/shared/platform/store/storetest"
)

const day = 24 * time.Hour

func as(f *fixture.Installation, name string) memory.Place {
	return memory.Place{Project: f.At.Project, Reader: memory.Reader{Name: name}}
}

// note stores one of an author's, in a conversation of its own, and returns its id.
func note(t *testing.T, f *fixture.Installation, author, text string, relation judge.Relation, targets ...string) string {
	verdict := judge.Verdict{Relation: relation, Targets: targets, Type: client.Decision, Text: text, Note: true}
	origin := decision.Origin{Session: text, Event: "1", Turn: 1, ObservedAt: f.Now, Actor: client.User}
	m := testkit.Must(f.Decisions.Record(t.Context(), as(f, author), origin, func(*decision.View) (decision.Judgment, error) {
		return decision.Judgment{Verdict: verdict}, nil
	})).Memory
	if m.Type != client.Note {
		t.Fatalf("got %+v, want a note", m)
	}
	return m.ID
}

// passDays makes a pass on each of some days.
func passDays(t *testing.T, f *fixture.Installation, days int) {
	for range days {
		f.Now = f.Now.Add(day)
		testkit.Must(f.Collector.Collect(t.Context(), f.At.Project, nothingHeld))
	}
}

func TestExpiredNotesGoUnlessSomethingNeedsThem(t *testing.T) {
	f, ctx := fixture.New(t), t.Context()
	const quoted = "Keep the ledger export behind the finance flag."
	gone := []string{note(t, f, "ada", "Set the zebra timeout to 5.", judge.New), note(t, f, "ada", "Set the yak quota to 3.", judge.New)}
	gone = append(gone, note(t, f, "ada", "Set the yak quota to 4.", judge.Supersedes, gone[1]))
	kept := map[string]string{
		"a task quotes it":      note(t, f, "ada", quoted, judge.New),
		"it amends a decision":  note(t, f, "ada", "Retry only twice on mobile.", judge.Amends, f.Decide("Retry uploads three times.")),
		"its author had a run":  note(t, f, "bob", "Set the pool size to 9.", judge.New),
		"its author retired it": note(t, f, "ada", "Set the page size to 7.", judge.New),
		"a live note ended it":  note(t, f, "ada", "Set the batch size to 1.", judge.New),
	}
	kept["a pack has it"] = note(t, f, "ada", "Set the walrus limit to 8.", judge.New)
	if pack := testkit.Must(f.Packs.Compile(ctx, as(f, "ada"), client.CompileRequest{Goal: "walrus", BudgetTokens: 60})).Text; !strings.Contains(pack, "walrus") {
		t.Fatalf("the note is not in %q", pack)
	}
	testkit.Must(f.Decisions.Change(ctx, as(f, "ada"), client.ChangeMemoryRequest{ID: kept["its author retired it"], Action: client.Retire}))
	logged := testkit.Must(f.Tasks.Log(ctx, as(f, "ada"), task.Report{Attempt: client.Attempt{Name: "export", Summary: "Done. " + quoted}}))
	testkit.Must(f.Runs.For(as(f, "bob"), access.Owner("bob")).StartRun(ctx, client.StartRunRequest{
		Key: "tune", Worker: "w", Contract: client.Contract{Goal: "Tune the pool", AllowedTools: []string{"get"}},
	}))
	want := func(when string, ids []string, held bool) {
		t.Helper()
		for _, id := range ids {
			if m := testkit.Must(f.Decisions.Logged(ctx, f.At.Project, id)); (m != nil) != held {
				t.Errorf("%s: got %+v for %s, want it held: %t", when, m, id, held)
			}
		}
	}

	passDays(t, f, 25)
	note(t, f, "ada", "Set the batch size to 2.", judge.Supersedes, kept["a live note ended it"])
	passDays(t, f, 12)
	want("within a week of their expiry", gone, true)
	passDays(t, f, 7)
	want("after two weeks", gone, false)
	for why, id := range kept {
		want(why, []string{id}, true)
	}
	if got := testkit.Must(f.Tasks.Get(ctx, as(f, "eve"), logged.ID)).Summary; got != "Done. "+client.Withheld+"." {
		t.Errorf("another reads the summary %q, want the note withheld", got)
	}

	passDays(t, f, 30)
	if f.LogHolds("zebra") || f.LogHolds("yak") {
		t.Error("the log still holds the words of a note that was dropped")
	}
	idx := testkit.Must(f.Logs.Current(ctx, f.At.Project))
	f.OpenWith(memory.Config{}) // the fixture's project has no checkpoint, so this reads the whole log
	if got, want := testkit.Must(testkit.Must(f.Logs.Current(ctx, f.At.Project)).Keys("")), testkit.Must(idx.Keys("")); !slices.Equal(got, want) {
		t.Errorf("the pruned log gives the keys %q, want %q", got, want)
	}

	passDays(t, f, 310)
	want("once the task has expired", []string{kept["a task quotes it"]}, false)
}

func TestAnImportedNoteStaysAsLongAsItsEvent(t *testing.T) {
	f := fixture.New(t)
	origin := decision.Origin{Session: "old", Event: "1", Turn: 1, ObservedAt: f.Now.Add(-100 * day), Actor: client.User}
	id := testkit.Must(f.Decisions.Record(t.Context(), as(f, "ada"), origin, func(*decision.View) (decision.Judgment, error) {
		return decision.Judgment{Verdict: judge.Verdict{Relation: judge.New, Type: client.Decision, Text: "Set the zebra timeout to 5.", Note: true}}, nil
	})).Memory.ID
	for _, step := range []struct {
		days int
		held bool
	}{{36, true}, {9, false}} {
		passDays(t, f, step.days)
		if m := testkit.Must(f.Decisions.Logged(t.Context(), f.At.Project, id)); (m != nil) != step.held {
			t.Errorf("at %v: got %+v, want it held: %t", f.Now, m, step.held)
		}
	}
}

func TestAPassReadsLittleOfALongLog(t *testing.T) {
	f := fixture.New(t)
	rows := storetest.Watch(f.Rows)
	f.Rows = rows
	f.OpenWith(memory.Config{})
	old := testkit.Must(f.Tasks.Log(t.Context(), as(f, "ada"), task.Report{Attempt: client.Attempt{Name: "walrus"}}))
	for i := range 1500 {
		f.Decide(fmt.Sprintf("Set limit %d to 5.", i))
	}
	pass := func() int {
		f.Now = f.Now.Add(61 * time.Minute)
		before := rows.Reads()
		testkit.Must(f.Collector.Collect(t.Context(), f.At.Project, nothingHeld))
		return rows.Reads() - before
	}
	f.Now = old.SavedAt.AddDate(0, 0, 365)
	pass()
	for range 48 { // in which the task is dropped
		if read := pass(); read > 300 {
			t.Errorf("at %v a pass read %d rows", f.Now, read)
		}
	}
	if f.LogHolds("walrus") {
		t.Error("the expired task is still in the log")
	}
}

type countingBucket struct {
	blob.Bucket
	puts int
}

func (b *countingBucket) Put(ctx context.Context, name string, data []byte) error {
	b.puts++
	return b.Bucket.Put(ctx, name, data)
}

func TestAnIdleLogIsNotCompactedAgain(t *testing.T) {
	f, ctx := fixture.New(t), t.Context()
	stored := &countingBucket{Bucket: f.Blobs}
	f.Blobs = stored
	f.OpenWith(memory.Config{})
	f.Decide("Retry uploads three times.")
	testkit.Check(f.Logs.Compact(ctx, f.At.Project))
	f.Decide("Page by cursor.")
	stored.puts = 0
	for range 30 {
		f.At.Project = testkit.Must(f.Projects.Get(ctx, f.At.Project.Name))
		passDays(t, f, 1)
	}
	if stored.puts != 1 {
		t.Errorf("a month stored %d checkpoints, want one for the write", stored.puts)
	}
}
