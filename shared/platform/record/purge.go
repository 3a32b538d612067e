package record

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tome/tome/shared/platform/store"
)

// leastRows is the fewest that a step of a [Round] reads, so a small partition is done in one.
const leastRows = 64

// A Round is a [Purge] in steps, each of which reads a share of the partition. It needs no
// index of what expires, which would cost each row two more writes. The zero value does not
// know how large a share is, so its first step is a whole round.
type Round struct {
	After string `json:"after,omitempty"` // the last name that was read
	Read  int    `json:"read,omitempty"`  // rows, in this round
	Size  int    `json:"size,omitempty"`  // the rows that the last round read
}

// Step purges the next share of a partition, and returns the number of rows that it deleted. A
// share of 1 or more is a whole round. It passes over the lasting kinds, of which no row expires,
// and deletes nothing if it meets a newer format. After an error the round is as it was.
func (r *Round) Step(ctx context.Context, db DB, partition string, share float64, lasting ...string) (int, error) {
	next, left := *r, math.MaxInt
	if share >= 1 || r.Size == 0 {
		next = Round{}
	} else {
		left = max(leastRows, int(math.Ceil(share*float64(max(r.Size, r.Read)))))
	}
	var expired []store.Row
	for now, ended := db.Now(), false; left > 0 && !ended; {
		ended = true
		// A driver reads a page ahead, so the limit also bounds what is wasted on a lasting kind.
		limit := min(left, pageRows)
		for row, err := range db.Store.Scan(ctx, store.Range{Partition: partition, After: next.After, Limit: limit}) {
			if err = cmp.Or(err, Readable(row)); err != nil {
				return 0, err
			}
			if kind, _, _ := strings.Cut(row.Name, "/"); slices.Contains(lasting, kind) && row.Name < lastOf(kind) {
				next.After, ended = lastOf(kind), false
				break
			}
			if Expired(row.SavedAt, row.TTLDays, now) {
				expired = append(expired, store.Row{Key: row.Key, Revision: row.Revision})
			}
			next.After, next.Read, left, limit = row.Name, next.Read+1, left-1, limit-1
			ended = limit > 0
		}
		if ended {
			next = Round{Size: next.Read}
		}
	}
	deleted, err := deleteRows(ctx, db, expired)
	if err == nil {
		*r = next
	}
	return deleted, err
}

// pageRows is the most that one scan of a [Round] asks for.
const pageRows = 1000

// lastOf returns a name above those of a kind's rows, and below any other kind's.
func lastOf(kind string) string { return kind + "/" + string(utf8.MaxRune) }

// Purge deletes a partition's expired rows and returns their number. A row
// that is rewritten meanwhile stays. Like [Drop], it deletes nothing from a
// partition that holds a newer format, whose rows may depend on the others.
func Purge(ctx context.Context, db DB, partition string) (int, error) {
	return new(Round).Step(ctx, db, partition, 1)
}

// Drop deletes every row of a partition.
func Drop(ctx context.Context, db DB, partition string) error {
	rows, err := readableRows(ctx, db, partition)
	if err == nil {
		_, err = deleteRows(ctx, db, rows)
	}
	return err
}

// CheckFormat returns an [ErrNewer] if any row of a partition is in a newer format.
func CheckFormat(ctx context.Context, db DB, partition string) error {
	_, err := readableRows(ctx, db, partition)
	return err
}

// readableRows returns the key and the revision of each row of a partition.
func readableRows(ctx context.Context, db DB, partition string) (rows []store.Row, _ error) {
	for row, err := range db.Store.Scan(ctx, store.Range{Partition: partition}) {
		if err = cmp.Or(err, Readable(row)); err != nil {
			return nil, err
		}
		rows = append(rows, store.Row{Key: row.Key, Revision: row.Revision})
	}
	return rows, nil
}

// deleteRows deletes those that have not been rewritten since they were read.
func deleteRows(ctx context.Context, db DB, rows []store.Row) (deleted int, _ error) {
	for _, row := range rows {
		switch err := db.Store.Delete(ctx, row.Key, store.IfRevision(row.Revision)); {
		case err == nil:
			deleted++
		case !errors.Is(err, store.ErrConflict):
			return deleted, err
		}
	}
	return deleted, nil
}
