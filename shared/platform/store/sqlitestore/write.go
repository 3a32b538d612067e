package sqlitestore

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"

	"github.com/tome/tome/shared/platform/store"
)

// A batch is committed in parts of about this size, so that other writers get
// their turn.
const (
	commitRows  = 2000
	commitBytes = 4 << 20
)

const selectRevision = `SELECT revision FROM records WHERE partition_key = ? AND name = ?`

const upsert = `INSERT INTO records (partition_key, name, revision, saved_at, ttl_days, format, summary_json)
	VALUES (?, ?, ?, ?, ?, ?, ?)
	ON CONFLICT DO UPDATE SET revision = excluded.revision, saved_at = excluded.saved_at,
		ttl_days = excluded.ttl_days, format = excluded.format, summary_json = excluded.summary_json`

func upsertArgs(row store.Row, revision string) []any {
	return []any{row.Partition, row.Name, revision, row.SavedAt.UnixMilli(), row.TTLDays, row.Format, string(row.Value)}
}

// Put implements [store.Store].
func (s *Store) Put(ctx context.Context, row store.Row, cond store.Condition) (string, error) {
	if err := row.Check(); err != nil {
		return "", err
	}
	revision := rand.Text()
	err := s.write(ctx, s.joining, func(tx *sql.Tx) error {
		if _, err := s.check(tx, row.Key, cond); err != nil {
			return err
		}
		_, err := tx.Stmt(s.upsert).Exec(upsertArgs(row, revision)...)
		return err
	})
	if err != nil {
		return "", fmt.Errorf("put %s: %w", row.Key, err)
	}
	return revision, nil
}

// Delete implements [store.Store].
func (s *Store) Delete(ctx context.Context, key store.Key, cond store.Condition) error {
	if err := key.Check(); err != nil {
		return err
	}
	err := s.write(ctx, s.joining, func(tx *sql.Tx) error {
		missing, err := s.check(tx, key, cond)
		if missing {
			return nil
		}
		if err == nil {
			_, err = tx.Exec(`DELETE FROM records WHERE partition_key = ? AND name = ?`, key.Partition, key.Name)
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("delete %s: %w", key, err)
	}
	return nil
}

// check returns [store.ErrConflict] unless cond holds. Either way it reports
// whether the row is missing.
func (s *Store) check(tx *sql.Tx, key store.Key, cond store.Condition) (missing bool, err error) {
	var revision string
	err = tx.Stmt(s.selectRevision).QueryRow(key.Partition, key.Name).Scan(&revision)
	missing = errors.Is(err, sql.ErrNoRows)
	if err != nil && !missing {
		return false, err
	}
	if cond.Absent && !missing || cond.Revision != "" && cond.Revision != revision {
		return missing, store.ErrConflict
	}
	return missing, nil
}

// PutBatch implements [store.Store].
func (s *Store) PutBatch(ctx context.Context, rows []store.Row) error {
	for _, row := range rows {
		if err := row.Check(); err != nil {
			return err
		}
	}
	for len(rows) > 0 {
		n := 0
		for size := 0; n < min(len(rows), commitRows) && size < commitBytes; n++ {
			size += len(rows[n].Value)
		}
		if err := s.write(ctx, nil, func(tx *sql.Tx) error { return upsertAll(tx.Stmt(s.upsert), rows[:n]) }); err != nil {
			return fmt.Errorf("put the batch from %s on: %w", rows[0].Key, err)
		}
		rows = rows[n:]
	}
	return nil
}

func upsertAll(stmt *sql.Stmt, rows []store.Row) error {
	for _, row := range rows {
		if _, err := stmt.Exec(upsertArgs(row, rand.Text())...); err != nil {
			return err
		}
	}
	return nil
}
