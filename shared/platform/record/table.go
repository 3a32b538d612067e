package record

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"time"
	"unicode/utf8"

	"github.com/tome/tome/shared/platform/store"
)

// ErrUnchanged is returned by an update function that has nothing to write.
var ErrUnchanged = errors.New("unchanged")

// A Table is the records of one kind in one partition.
type Table[T any] struct {
	db        DB
	partition string
	prefix    string
}

// NewTable returns the records whose rows are named "kind/…".
func NewTable[T any](db DB, partition, kind string) Table[T] {
	return Table[T]{db: db, partition: partition, prefix: kind + "/"}
}

// key hashes a name that a row cannot carry, such as a very long path.
func (t Table[T]) key(name string) store.Key {
	if len(t.prefix)+len(name) > store.MaxKeyBytes || !utf8.ValidString(name) {
		sum := sha256.Sum256([]byte(name))
		name = "#" + hex.EncodeToString(sum[:])
	}
	return store.Key{Partition: t.partition, Name: t.prefix + name}
}

// Get returns the record. One that is missing or expired has Exists false.
func (t Table[T]) Get(ctx context.Context, name string) (Record[T], error) {
	row, err := t.db.Store.Get(ctx, t.key(name))
	if errors.Is(err, store.ErrNotFound) {
		return Record[T]{}, nil
	}
	if err != nil {
		return Record[T]{}, err
	}
	return decode[T](row, t.db.Now())
}

// GetMany returns the values of those names that have a live record.
func (t Table[T]) GetMany(ctx context.Context, names []string) ([]T, error) {
	keys := make([]store.Key, len(names))
	for i, name := range names {
		keys[i] = t.key(name)
	}
	rows, err := t.db.Store.GetBatch(ctx, keys)
	if err != nil {
		return nil, err
	}
	var values []T
	for _, row := range rows {
		if r, err := decode[T](row, t.db.Now()); err != nil {
			return nil, err
		} else if r.Exists {
			values = append(values, r.Value)
		}
	}
	return values, nil
}

// All yields the live records whose names start with prefix, in order of name.
func (t Table[T]) All(ctx context.Context, prefix string) iter.Seq2[Record[T], error] {
	return t.scan(ctx, store.Range{Partition: t.partition, Prefix: t.prefix + prefix})
}

// After yields the live records whose names are greater than name, in order.
func (t Table[T]) After(ctx context.Context, name string) iter.Seq2[Record[T], error] {
	return t.scan(ctx, store.Range{Partition: t.partition, Prefix: t.prefix, After: t.prefix + name})
}

// Next is [Table.After] for the next n rows.
func (t Table[T]) Next(ctx context.Context, name string, n int) iter.Seq2[Record[T], error] {
	if n <= 0 {
		return func(func(Record[T], error) bool) {}
	}
	return t.scan(ctx, store.Range{Partition: t.partition, Prefix: t.prefix, After: t.prefix + name, Limit: n})
}

func (t Table[T]) scan(ctx context.Context, rows store.Range) iter.Seq2[Record[T], error] {
	return func(yield func(Record[T], error) bool) {
		now := t.db.Now()
		for row, err := range t.db.Store.Scan(ctx, rows) {
			var r Record[T]
			if err == nil {
				r, err = decode[T](row, now)
			}
			if err != nil {
				yield(r, err)
				return
			}
			if r.Exists && !yield(r, nil) {
				return
			}
		}
	}
}

// Values returns the values of [Table.All].
func (t Table[T]) Values(ctx context.Context, prefix string) ([]T, error) {
	var values []T
	for r, err := range t.All(ctx, prefix) {
		if err != nil {
			return nil, err
		}
		values = append(values, r.Value)
	}
	return values, nil
}

// Update reads a record, lets change edit it, and writes it back unless
// another writer came between, in which case it starts again. Setting Exists
// to false deletes a record that existed. change may run several times, and
// after a lost reply it may be shown its own earlier edit. If it returns
// [ErrUnchanged], Update writes nothing and succeeds.
func (t Table[T]) Update(ctx context.Context, name string, change func(*Record[T]) error) (Record[T], error) {
	for {
		r, err := t.Get(ctx, name)
		if err != nil {
			return r, err
		}
		existed := r.Exists
		if err := change(&r); errors.Is(err, ErrUnchanged) {
			return r, nil
		} else if err != nil {
			return r, err
		}
		if existed && !r.Exists {
			err = t.db.Store.Delete(ctx, t.key(name), store.IfRevision(r.revision))
		} else {
			err = t.replace(ctx, name, &r)
		}
		if !errors.Is(err, store.ErrConflict) {
			return r, err
		}
	}
}

func (t Table[T]) replace(ctx context.Context, name string, r *Record[T]) error {
	row, err := t.row(name, r.Value, r.TTLDays)
	if err != nil {
		return err
	}
	cond := store.IfAbsent()
	if r.revision != "" {
		cond = store.IfRevision(r.revision)
	}
	r.SavedAt, r.Exists = row.SavedAt, true
	r.revision, err = t.db.Store.Put(ctx, row, cond)
	return err
}

// Create writes a record unless its row exists, and reports whether it did. It is
// for names that are never used again once they have expired. It reads nothing.
func (t Table[T]) Create(ctx context.Context, name string, value T, ttlDays int) (bool, error) {
	row, err := t.row(name, value, ttlDays)
	if err == nil {
		_, err = t.db.Store.Put(ctx, row, store.IfAbsent())
	}
	if errors.Is(err, store.ErrConflict) {
		return false, nil
	}
	return err == nil, err
}

// Put writes a record whatever was there, but for a newer format.
func (t Table[T]) Put(ctx context.Context, name string, value T, ttlDays int) error {
	if created, err := t.Create(ctx, name, value, ttlDays); created || err != nil {
		return err
	}
	row, err := t.row(name, value, ttlDays)
	if err == nil {
		err = t.checkFormat(ctx, name)
	}
	if err == nil {
		_, err = t.db.Store.Put(ctx, row, store.Always())
	}
	return err
}

// Delete removes a record whatever it holds, but for a newer format.
func (t Table[T]) Delete(ctx context.Context, name string) error {
	if err := t.checkFormat(ctx, name); err != nil {
		return err
	}
	return t.db.Store.Delete(ctx, t.key(name), store.Always())
}

func (t Table[T]) checkFormat(ctx context.Context, name string) error {
	row, err := t.db.Store.Get(ctx, t.key(name))
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return cmp.Or(err, Readable(row))
}

func (t Table[T]) row(name string, value T, ttlDays int) (store.Row, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return store.Row{}, fmt.Errorf("record %s: %w", t.key(name), err)
	}
	savedAt := t.db.Now().UTC().Truncate(time.Millisecond)
	return store.Row{Key: t.key(name), Value: data, SavedAt: savedAt, TTLDays: ttlDays, Format: Format}, nil
}
