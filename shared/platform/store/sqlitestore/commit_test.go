package sqlitestore

import (
	"database/sql"
	"errors"
	"path/filepath"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/platform/store"
)

func TestWritesThatWaitShareOneCommit(t *testing.T) {
	broken := errors.New("broken")
	for _, last := range []error{nil, broken} {
		synctest.Test(t, func(t *testing.T) {
			s, row := mustOpen(t, filepath.Join(t.TempDir(), "tome.db")), newRow("a", "{}")
			var got [4]error
			var writers sync.WaitGroup
			queue := func(i int, write func() error) {
				writers.Go(func() { got[i] = write() })
				synctest.Wait()
			}
			create := func() error {
				_, err := s.Put(t.Context(), row, store.IfAbsent())
				return err
			}
			hold := make(chan struct{})
			queue(0, func() error {
				return s.write(t.Context(), nil, func(*sql.Tx) error {
					<-hold
					return store.ErrConflict
				})
			})
			queue(1, create)
			queue(2, create)
			queue(3, func() error { return s.write(t.Context(), s.joining, func(*sql.Tx) error { return last }) })
			close(hold)
			writers.Wait()

			want := [4]error{store.ErrConflict, nil, store.ErrConflict, nil}
			_, err := s.Get(t.Context(), row.Key)
			if last == nil {
				testkit.NoError(t, err)
			} else if want = [4]error{last, last, last, last}; !errors.Is(err, store.ErrNotFound) {
				t.Errorf("after a rollback, reading the row gave %v", err)
			}
			for i := range got {
				if !errors.Is(got[i], want[i]) {
					t.Errorf("when the last write gives %v: write %d got %v, want %v", last, i, got[i], want[i])
				}
			}
		})
	}
}
