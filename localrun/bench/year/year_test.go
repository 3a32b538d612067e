package year

import (
	"testing"
	"time"

	"github.com/tome/tome/localrun/tests/testkit"
)

func TestAQuarter(t *testing.T) {
	for name, cloud := range map[string]bool{"SQLite": false, "Tablestore": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const period = 24 * time.Hour
			report, err := Run(t.Context(), Plan{Dir: t.TempDir(), Cloud: cloud, Scale: 0.02, Months: 3, SweepEvery: period, SweepBetween: period, Asks: 1})
			testkit.NoError(t, err)
			last := report.Months[2]
			if d := last.Done; d.Pushes != 24 || d.Prompts != 245 || d.Tasks != 9 || d.Notes < d.Prompts/4 || d.Standing == 0 {
				t.Errorf("got the work %+v, want a fiftieth of a quarter's, with notes and standing memories", d)
			}
			for what, sizes := range map[string][2]Size{
				"rows":        {Sum(last.Stored.Rows), Sum(last.Fresh.Rows)},
				"blobs":       {Sum(last.Stored.Blobs), Sum(last.Fresh.Blobs)},
				"checkpoints": {last.Stored.Blobs["checkpoint"], last.Fresh.Blobs["checkpoint"]},
			} {
				if aged, fresh := sizes[0], sizes[1]; aged.Bytes == 0 || 2*aged.Bytes > 3*fresh.Bytes {
					t.Errorf("the %s are %+v, want at most 1.5 times the fresh %+v", what, aged, fresh)
				}
			}
			if rows := Sum(last.Stored.Rows).Count; last.Sweeps.Most > rows/2 {
				t.Errorf("the sweeps read %+v, want less than half of %d rows in each, though they are a day apart", last.Sweeps, rows)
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
