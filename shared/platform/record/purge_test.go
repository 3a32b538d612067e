package record

import (
	"fmt"
	"testing"
	"time"

	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/platform/store/storetest"
)

func TestARoundReadsAShareAndMissesNothing(t *testing.T) {
	ctx, now, rows := t.Context(), time.Now(), storetest.Watch(storetest.NewMemory())
	db := DB{Store: rows, Now: func() time.Time { return now }}
	// "log-" sorts before "log/", and "log0" after.
	for kind, days := range map[string]int{"event": 1, "log-": 1, "log": Forever, "log0": 1, "pack": Forever} {
		for i := range 1500 {
			testkit.NoError(t, NewTable[int](db, "p", kind).Put(ctx, fmt.Sprint(i), i, days))
		}
	}
	var round Round
	step := func(share float64) (read, deleted int) {
		read = rows.Reads()
		deleted = testkit.Must(round.Step(ctx, db, "p", share, "log"))
		return rows.Reads() - read, deleted
	}
	if read, deleted := step(0.1); read != 6001 || deleted != 0 {
		t.Errorf("the first step read %d rows and deleted %d, want all that may expire and one more, and none", read, deleted)
	}
	step(0.25) // so that the rows expire in the middle of a round
	now = now.AddDate(0, 0, 1)
	total := 0
	for range 12 {
		read, deleted := step(0.1)
		if total += deleted; read > 601 {
			t.Errorf("a step read %d rows, want a tenth of 6,000", read)
		}
	}
	if left := testkit.Must(Purge(ctx, db, "p")); total != 4500 || left != 0 {
		t.Errorf("the steps deleted %d rows and left %d, want 4,500 and 0", total, left)
	}
}
