package sqlitestore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/tome/tome/shared/platform/store"
)

// A page of a scan ends at whichever of these it reaches first.
const (
	pageRows  = 500
	pageBytes = 2 << 20
)

const (
	selectRows  = `SELECT name, revision, saved_at, ttl_days, format, summary_json FROM records WHERE partition_key = ?`
	selectOne   = selectRows + ` AND name = ?`
	selectRange = selectRows + ` AND name >= ? AND name < ? ORDER BY name` // with LIMIT ? it would be parsed again for each value
)

// Get implements [store.Store].
func (s *Store) Get(ctx context.Context, key store.Key) (store.Row, error) {
	rows, err := s.GetBatch(ctx, []store.Key{key})
	if err != nil {
		return store.Row{}, err
	}
	if len(rows) == 0 {
		return store.Row{}, fmt.Errorf("get %s: %w", key, store.ErrNotFound)
	}
	return rows[0], nil
}

// GetBatch implements [store.Store].
func (s *Store) GetBatch(ctx context.Context, keys []store.Key) ([]store.Row, error) {
	for _, key := range keys {
		if err := key.Check(); err != nil {
			return nil, err
		}
	}
	var rows []store.Row
	err := whileBusy(ctx, func() (err error) {
		rows, err = s.lookUp(ctx, keys)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("read the store: %w", err)
	}
	return rows, nil
}

func (s *Store) lookUp(ctx context.Context, keys []store.Key) ([]store.Row, error) {
	rows := make([]store.Row, 0, len(keys))
	for _, key := range keys {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		// Passing ctx would start goroutines that cost more than the lookup.
		row, err := decode(key.Partition, s.selectOne.QueryRow(key.Partition, key.Name).Scan)
		if errors.Is(err, sql.ErrNoRows) {
			continue
		}
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// Scan implements [store.Store]. It reads a page at a time, and holds no
// connection while it yields.
func (s *Store) Scan(ctx context.Context, r store.Range) iter.Seq2[store.Row, error] {
	return func(yield func(store.Row, error) bool) {
		if err := (store.Key{Partition: r.Partition, Name: "*"}).Check(); err != nil {
			yield(store.Row{}, err)
			return
		}
		for rest, more := r, true; more; {
			var page []store.Row
			err := whileBusy(ctx, func() (err error) {
				page, more, err = s.firstPage(rest)
				return err
			})
			if err != nil {
				yield(store.Row{}, fmt.Errorf("scan %s: %w", r.Partition, err))
				return
			}
			for _, row := range page {
				if !yield(row, nil) || rest.Limit == 1 {
					return
				}
				rest.After, rest.Limit = row.Name, max(rest.Limit-1, 0)
			}
		}
	}
}

// firstPage returns the start of r, and whether more rows may follow.
func (s *Store) firstPage(r store.Range) (page []store.Row, more bool, err error) {
	limit := pageRows
	if r.Limit > 0 {
		limit = min(limit, r.Limit)
	}
	// The least name above After ends in a zero byte, and 0xff is not in UTF-8.
	rows, err := s.selectRange.Query(r.Partition, max(r.Prefix, r.After+"\x00"), r.Prefix+"\xff")
	if err != nil {
		return nil, false, err
	}
	defer rows.Close()
	size := 0
	for len(page) < limit && size < pageBytes && rows.Next() {
		row, err := decode(r.Partition, rows.Scan)
		if err != nil {
			return nil, false, err
		}
		page = append(page, row)
		size += len(row.Value)
	}
	return page, len(page) == limit || size >= pageBytes, rows.Err()
}

// decode reads the columns of selectRows.
func decode(partition string, scan func(...any) error) (store.Row, error) {
	row := store.Row{Key: store.Key{Partition: partition}}
	var savedAt int64
	err := scan(&row.Name, &row.Revision, &savedAt, &row.TTLDays, &row.Format, &row.Value)
	row.SavedAt = time.UnixMilli(savedAt).UTC()
	return row, err
}
