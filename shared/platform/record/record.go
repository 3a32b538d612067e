// Package record keeps typed values in a store's rows, each with its own
// lifetime.
//
// Expiry is logical: a record past its time is absent to every reader at once,
// and a [Round] or [Purge] reclaims the row later.
package record

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/tome/tome/shared/platform/store"
)

// Format is the version of the values that this program writes.
const Format = 1

// Installation is the partition of the records that belong to no project.
const Installation = "tome"

// Forever is the lifetime of a record that never expires.
const Forever = 0

// ErrNewer means that a later version of Tome wrote the record.
var ErrNewer = errors.New("written by a newer version of Tome; upgrade to read it")

// DB is a store and the clock by which its records expire.
type DB struct {
	Store store.Store
	Now   func() time.Time
}

// A Record is a value with the facts of its row.
type Record[T any] struct {
	Value   T
	SavedAt time.Time
	TTLDays int
	Exists  bool

	revision string // also set for an expired row, which a write must replace
}

// Expired reports whether something saved at savedAt has outlived ttlDays.
func Expired(savedAt time.Time, ttlDays int, now time.Time) bool {
	return ttlDays != Forever && !now.Before(savedAt.AddDate(0, 0, ttlDays))
}

// Readable returns an [ErrNewer] for a row that this program must leave alone.
func Readable(row store.Row) error {
	if row.Format > Format {
		return fmt.Errorf("record %s: %w", row.Key, ErrNewer)
	}
	return nil
}

func decode[T any](row store.Row, now time.Time) (Record[T], error) {
	r := Record[T]{revision: row.Revision}
	if err := Readable(row); err != nil {
		return r, err
	}
	if Expired(row.SavedAt, row.TTLDays, now) {
		return r, nil
	}
	if err := json.Unmarshal(row.Value, &r.Value); err != nil {
		return r, fmt.Errorf("record %s: %w", row.Key, err)
	}
	r.SavedAt, r.TTLDays, r.Exists = row.SavedAt, row.TTLDays, true
	return r, nil
}
