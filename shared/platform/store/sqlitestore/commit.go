package sqlitestore

import (
	"cmp"
	"context"
	"database/sql"
	"errors"

	"github.com/tome/tome/shared/platform/store"
)

// maxJoined bounds the changes that join another's transaction, so that other processes get their turn.
const maxJoined = 32

// A change is a write that waits for a commit. If apply returns [store.ErrConflict], it has changed nothing.
type change struct {
	apply   func(*sql.Tx) error
	refusal error
	done    chan error
}

// write commits apply, which may run again if the store is busy. Unless join is nil it may be done in the
// transaction of another goroutine, so that writers who come together wait for the disk once.
func (s *Store) write(ctx context.Context, join chan<- *change, apply func(*sql.Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	own := &change{apply: apply, done: make(chan error, 1)}
	select {
	case s.writing <- struct{}{}:
		defer func() { <-s.writing }()
		return whileBusy(ctx, func() error { return s.commit(own) })
	case join <- own:
		return <-own.done
	case <-ctx.Done():
		return ctx.Err()
	}
}

// commit applies a change, and those that wait once it has the lock. None is answered before the
// commit, not even with a conflict, which may be with one that is then rolled back.
func (s *Store) commit(first *change) error {
	var joined []*change
	err := s.transact(func(tx *sql.Tx) error {
		for c := first; ; joined = append(joined, c) {
			if c.refusal = c.apply(tx); c.refusal != nil && !errors.Is(c.refusal, store.ErrConflict) {
				return c.refusal
			} else if len(joined) == maxJoined {
				return nil
			}
			select {
			case c = <-s.joining:
			default:
				return nil
			}
		}
	})
	for _, c := range joined {
		c.done <- cmp.Or(explain(err), c.refusal)
	}
	return cmp.Or(err, first.refusal)
}

// transact takes no context: a transaction is short, and one that is cancelled
// rolls back in the background, still holding the lock after the call returns.
func (s *Store) transact(change func(*sql.Tx) error) error {
	tx, err := s.db.Begin()
	if err != nil {
		return err
	}
	if err := change(tx); err != nil {
		_ = tx.Rollback() // SQLite may have rolled back already; err says why
		return err
	}
	return tx.Commit()
}
