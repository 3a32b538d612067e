package year

import (
	"testing"
	"time"

	"github.com/tome/tome/localrun/tests/testkit"
)

func TestSomeMonths(t *testing.T) {
	for name, cloud := range map[string]bool{"SQLite": false, "Tablestore": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const period = 12 * time.Hour
			report, err := Run(t.Context(), Plan{Dir: t.TempDir(), Cloud: cloud, Scale: 0.02, Months: 5, SweepEvery: period, SweepBetween: period, Asks: 1})
			testkit.NoError(t, err)
			last := report.Months[4]
			if d := last.Done; d.Pushes != 40 || d.Prompts != 406 || d.Tasks != 16 || d.Notes < d.Prompts/4 || d.Standing == 0 {
				t.Errorf("got the work %+v, want a fiftieth of five months', with notes and standing memories", d)
			}
			for kind, most := range map[string]float64{"event": 1.25, "log": 1.8} {
				if aged, fresh := last.Stored.Rows[kind], last.Fresh.Rows[kind]; float64(aged.Bytes) > most*float64(fresh.Bytes) {
					t.Errorf("the rows of %s are %+v, want at most %g times the fresh %+v", kind, aged, most, fresh)
				}
			}
			if aged, fresh := Sum(last.Stored.Blobs), Sum(last.Fresh.Blobs); 2*aged.Bytes > 3*fresh.Bytes {
				t.Errorf("the blobs are %+v, want at most 1.5 times the fresh %+v", last.Stored.Blobs, last.Fresh.Blobs)
			}
			if rows := Sum(last.Stored.Rows).Count; last.Sweeps.Rows/last.Sweeps.Count > rows/3 {
				t.Errorf("the sweeps read %+v, want a small part of %d rows in each", last.Sweeps, rows)
			}
			for _, a := range report.Answers {
				if 2*a.Aged.Rows > 3*a.Fresh.Rows || a.Cold && 2*a.Aged.Bytes > 3*a.Fresh.Bytes {
					t.Errorf("got %+v, want at most 1.5 times the fresh store's reads", a)
				}
			}
			if b := last.Bill; b.Invocations == 0 || cloud != (min(b.ReadUnits, b.WriteUnits, b.Puts, b.Gets, b.Lists, b.Deletes) > 0) {
				t.Errorf("got the bill %+v, want every count in the cloud, and only invocations elsewhere", b)
			}
		})
	}
}
