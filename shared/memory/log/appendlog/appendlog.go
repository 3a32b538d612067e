// Package appendlog is an append-only log in a store's rows.
//
// Each entry is a row that is put only if its number is free, so the entries are
// in one order that every reader agrees on, with no gaps. A writer that loses its
// number reads the new entries, stops if its own is among them, and otherwise
// decides afresh.
package appendlog

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/tome/tome/shared/platform/record"
)

// An Entry is a value and its number, from 1.
type Entry[T any] struct {
	Seq   int64 `json:"seq"`
	Value T     `json:"value"`
}

// A Log is a sequence of values.
type Log[T any] struct {
	rows record.Table[Entry[T]]
}

// New returns the log that has the name.
func New[T any](db record.DB, partition, name string) Log[T] {
	return Log[T]{rows: record.NewTable[Entry[T]](db, partition, name)}
}

func rowName(seq int64) string { return fmt.Sprintf("%012d", seq) }

// Append writes an entry, whose number must follow the last one that the writer
// has read. It reports false if the number is taken. After an error the entry may
// or may not be there.
func (l Log[T]) Append(ctx context.Context, e Entry[T]) (bool, error) {
	return l.rows.Create(ctx, rowName(e.Seq), e, record.Forever)
}

// After yields the entries after a number, in order.
func (l Log[T]) After(ctx context.Context, seq int64) iter.Seq2[Entry[T], error] {
	return entries(l.rows.After(ctx, rowName(seq)), seq)
}

// Between is [Log.After] up to a last number, and reads no further.
func (l Log[T]) Between(ctx context.Context, seq, last int64) iter.Seq2[Entry[T], error] {
	return entries(l.rows.Next(ctx, rowName(seq), int(last-seq)), seq)
}

func entries[T any](rows iter.Seq2[record.Record[Entry[T]], error], seq int64) iter.Seq2[Entry[T], error] {
	return func(yield func(Entry[T], error) bool) {
		for r, err := range rows {
			// A scan is no snapshot, but an entry is only ever written after
			// the one before it, so a gap is a lost row.
			if seq++; err == nil && r.Value.Seq != seq {
				err = fmt.Errorf("entry %d of the log is missing", seq)
			}
			if !yield(r.Value, err) || err != nil {
				return
			}
		}
	}
}

// Blank rewrites an entry in place. It is for erasure and expiry alone: the log must mean
// the same afterwards, less the text that was erased.
func (l Log[T]) Blank(ctx context.Context, seq int64, blank func(*T)) error {
	_, err := l.rows.Update(ctx, rowName(seq), func(r *record.Record[Entry[T]]) error {
		if !r.Exists {
			return record.ErrUnchanged
		}
		blank(&r.Value.Value)
		return nil
	})
	return err
}

// DropAfter deletes the entries after a number, the last first. It is for erasure
// alone, of a log that takes no more entries.
func (l Log[T]) DropAfter(ctx context.Context, seq int64) error {
	var names []string
	for r, err := range l.rows.After(ctx, rowName(seq)) {
		if err != nil {
			return err
		}
		names = append(names, rowName(r.Value.Seq))
	}
	for _, name := range slices.Backward(names) {
		if err := l.rows.Delete(ctx, name); err != nil {
			return err
		}
	}
	return nil
}
