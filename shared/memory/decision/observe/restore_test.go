package observe_test

import (
	"slices"
	"testing"
	"time"

	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory/decision/judge"
)

func (w *world) wantRivals(m client.Memory, want ...string) {
	w.t.Helper()
	if got := slices.Sorted(slices.Values(m.ConflictsWith)); !slices.Equal(got, want) {
		w.t.Errorf("%q: got conflicts with %v, want %v", m.Text, got, want)
	}
}

func TestWhatIsRestoredConflictsWithWhatWasDecidedMeanwhile(t *testing.T) {
	for _, c := range []struct {
		first, then string
		conflict    bool
	}{
		{"The request timeout is 30 s", "The request timeout is 90 s", true},
		{"timeout is 30 s", "timeout is 90 s", true},
		{"Use Redis for the session cache", "Use Memcached for the session cache instead of Redis", true},
		{"Use tabs in Python files", "Never use tabs in Python files", true},
		{"请求超时是 30 秒", "请求超时是 90 秒", true},
		{"The request timeout is 30 s", "Invoices are numbered from 1000", false},
		{"Use Redis for the session cache", "Write commit messages in English", false},
	} {
		w := newWorld(t)
		w.write("Prices are stored in cents", judge.New)
		first := w.write(c.first, judge.New)
		w.change(first, client.Retire)
		var want []string
		if then := w.write(c.then, judge.New); c.conflict {
			want = []string{then}
		}
		w.wantRivals(w.change(first, client.Restore), want...)
	}
}

func TestRestoredLinksOfOneChainAllConflict(t *testing.T) {
	for _, order := range [][2]int{{0, 1}, {1, 0}} {
		w := newWorld(t)
		// No two share a word, so only their history ties them.
		chain := []string{w.write("Sessions live in Redis", judge.New)}
		chain = append(chain, w.write("Cookies hold logins", judge.Supersedes, chain[0]))
		last := w.write("Authenticate by JWT", judge.Supersedes, chain[1])
		w.change(chain[order[0]], client.Restore)
		w.wantRivals(w.change(chain[order[1]], client.Restore), chain[order[0]], last)
		w.wantRivals(testkit.Must(w.Decisions.Change(w.ctx, w.as("ada"), client.ChangeMemoryRequest{ID: chain[0], Action: client.Confirm, Over: last})), chain[1])
	}
}

func TestANamedConflictIsSettledAloneAndOnce(t *testing.T) {
	w := newWorld(t)
	first, second := w.write("Sessions live in Redis", judge.New), w.write("Cookies hold logins", judge.New)
	both := client.ChangeMemoryRequest{ID: w.write("Authenticate by JWT", judge.Unsure, first, second), Action: client.Confirm, Conflict: first}
	w.wantRivals(testkit.Must(w.Decisions.Change(w.ctx, w.as("ada"), both)), second)
	for _, both.Over = range []string{"", first} {
		if _, err := w.Decisions.Change(w.ctx, w.as("ada"), both); client.CodeOf(err) != client.CodeConflict {
			t.Errorf("%+v: got %v, want it refused as settled", both, err)
		}
	}
}

func TestWhatIsRestoredConflictsWithTheHeirOfItsRival(t *testing.T) {
	w := newWorld(t)
	old := w.write("Sessions live in Redis", judge.New)
	rival := w.write("Cookies hold logins", judge.Unsure, old)
	w.change(old, client.Retire)
	heir := w.write("Authenticate by JWT", judge.Supersedes, rival)
	w.wantRivals(w.change(old, client.Restore), heir)
}

func TestAnExpiredNoteThatIsConfirmedConflictsWithWhatWasDecidedMeanwhile(t *testing.T) {
	w := newWorld(t)
	note := w.note("The request timeout is 30 s", judge.New)
	w.now = w.now.Add(31 * 24 * time.Hour)
	then := w.write("The request timeout is 90 s", judge.New)
	w.wantRivals(w.change(note, client.Confirm), then)
}
