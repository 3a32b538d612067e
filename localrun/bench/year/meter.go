package year

import (
	"context"
	"iter"
	"sync/atomic"

	"github.com/tome/tome/shared/platform/blob"
	"github.com/tome/tome/shared/platform/store"
)

// A meter counts what is read through a site's drivers.
type meter struct{ rows, rowBytes, blobBytes atomic.Int64 }

func (m *meter) count(row store.Row) {
	m.rows.Add(1)
	m.rowBytes.Add(int64(len(row.Value)))
}

type meteredStore struct {
	store.Store
	*meter
}

func (s meteredStore) Get(ctx context.Context, key store.Key) (store.Row, error) {
	row, err := s.Store.Get(ctx, key)
	s.count(row)
	return row, err
}

func (s meteredStore) GetBatch(ctx context.Context, keys []store.Key) ([]store.Row, error) {
	rows, err := s.Store.GetBatch(ctx, keys)
	s.rows.Add(int64(len(keys) - len(rows)))
	for _, row := range rows {
		s.count(row)
	}
	return rows, err
}

func (s meteredStore) Scan(ctx context.Context, r store.Range) iter.Seq2[store.Row, error] {
	return func(yield func(store.Row, error) bool) {
		for row, err := range s.Store.Scan(ctx, r) {
			if s.count(row); !yield(row, err) {
				return
			}
		}
	}
}

type meteredBucket struct {
	blob.Bucket
	*meter
}

func (b meteredBucket) Open(ctx context.Context, name string) (blob.Reader, error) {
	r, err := b.Bucket.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	return meteredReader{r, b.meter}, nil
}

type meteredReader struct {
	blob.Reader
	*meter
}

func (r meteredReader) ReadAt(p []byte, offset int64) (int, error) {
	r.blobBytes.Add(int64(len(p)))
	return r.Reader.ReadAt(p, offset)
}
