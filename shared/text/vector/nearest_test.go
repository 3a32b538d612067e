package vector_test

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tome/tome/localrun/tests/testkit"
	"github.com/tome/tome/shared/text/index/container"
	"github.com/tome/tome/shared/text/vector"
)

const large = 2 * vector.ExactBelow

// embedding returns a vector with the awkward traits of a model's: a large part that all share,
// one of a few topics, and two dimensions that outweigh the rest.
func embedding(seed int) vector.Vector {
	own, topic := rand.New(rand.NewPCG(1, uint64(seed))), rand.New(rand.NewPCG(2, uint64(seed%300)))
	v := make([]float32, 200)
	for i := range v {
		v[i] = float32(2*(i%3)) + float32(own.NormFloat64()+topic.NormFloat64())
	}
	v[7], v[150] = 8*v[7], 8*v[150]
	return vector.Quantize(v)
}

// A countingReader counts the bytes that are read.
type countingReader struct {
	io.ReaderAt
	bytes int
}

func (r *countingReader) ReadAt(p []byte, offset int64) (int, error) {
	r.bytes += len(p)
	return r.ReaderAt.ReadAt(p, offset)
}

// largeBlob has a vector by "e" for each even id, and another embedder's or none for a few odd ones.
func largeBlob(of func(int) vector.Vector) []byte {
	var w vector.Writer
	for i := range large {
		if w.Add(2*i, of(i), "e"); i%1000 == 0 {
			w.Add(2*i+1, nil, "e")
		} else if i%100 == 0 {
			w.Add(2*i+1, of(i), "other")
		}
	}
	var out container.Writer
	w.AddTo(&out)
	return out.Bytes()
}

func open(data []byte) (vector.Table, *countingReader) {
	r := &countingReader{ReaderAt: bytes.NewReader(data)}
	return testkit.Must(vector.Open(testkit.Must(container.Open(r, int64(len(data)))))), r
}

func exact(table vector.Table, query vector.Vector, from, to int) (all []vector.Match) {
	testkit.Check(table.Scan("e", query, from, to, func(id int, cosine float64) { all = append(all, vector.Match{ID: id, Cosine: cosine}) }))
	slices.SortFunc(all, func(a, b vector.Match) int { return cmp.Or(cmp.Compare(b.Cosine, a.Cosine), b.ID-a.ID) })
	return all
}

func nearest(table vector.Table, query vector.Vector, from, to, n int) (all []vector.Match) {
	for m, err := range table.Nearest("e", query, from, to) {
		if all = append(all, testkit.Must(m, err)); len(all) == n {
			break
		}
	}
	return all
}

func TestNearestInALargeTable(t *testing.T) {
	data := largeBlob(embedding)
	table, reader := open(data)
	query := embedding(large)

	t.Run("finds the nearest, and reads less", func(t *testing.T) {
		const queries, from, to = 30, 1001, 2*large - 500
		found, read := 0, 0
		for i := range queries {
			want, before := exact(table, embedding(large+i), from, to)[:10], reader.bytes
			for _, m := range nearest(table, embedding(large+i), from, to, 10) {
				if slices.Contains(want, m) {
					found++
				}
			}
			read += reader.bytes - before
		}
		if found < 10*queries*95/100 || read/queries > len(data)/2 {
			t.Errorf("found %d of %d, and read %d bytes of %d for each query", found, 10*queries, read/queries, len(data))
		}
	})
	t.Run("yields each vector once, in order", func(t *testing.T) {
		got, want := nearest(table, query, 77, 2*large-77, -1), exact(table, query, 77, 2*large-77)
		if !slices.IsSortedFunc(got, func(a, b vector.Match) int { return cmp.Compare(b.Cosine, a.Cosine) }) {
			t.Error("a cosine rises")
		}
		for _, matches := range [][]vector.Match{got, want} {
			slices.SortFunc(matches, func(a, b vector.Match) int { return a.ID - b.ID })
		}
		if !slices.EqualFunc(got, want, func(a, b vector.Match) bool { return a.ID == b.ID && a.Cosine <= b.Cosine }) {
			t.Errorf("got %d matches that differ from the %d of a scan", len(got), len(want))
		}
	})
	t.Run("is exact in a small range, and for a query that has no direction or another length", func(t *testing.T) {
		for to, query := range map[int]vector.Vector{vector.ExactBelow: query, 2 * large: make(vector.Vector, len(query)), 2*large - 1: query[:5]} {
			if !slices.Equal(nearest(table, query, 0, to, -1), exact(table, query, 0, to)) {
				t.Errorf("the matches below id %d differ from a scan's", to)
			}
		}
	})
	t.Run("is exact in a blob that was written without a sketch", func(t *testing.T) {
		file, earlier := testkit.Must(container.Open(reader, int64(len(data)))), container.Writer{Version: container.WithVectors}
		for _, name := range []string{"vectors.groups", "vectors.rows"} {
			earlier.Add(name, testkit.Must(file.Bytes(name)))
		}
		if old, _ := open(earlier.Bytes()); !slices.Equal(nearest(old, query, 0, 2*large, -1), exact(table, query, 0, 2*large)) {
			t.Error("the matches differ from a scan's")
		}
	})
	t.Run("reports a damaged sketch", func(t *testing.T) {
		damaged := slices.Clone(data)
		damaged[10_000]++
		table, _ := open(damaged)
		var last error
		for _, err := range table.Nearest("e", query, 0, 2*large) {
			last = err
		}
		if !errors.Is(last, container.ErrCorrupt) {
			t.Errorf("got %v", last)
		}
	})
}

func TestCopiesOfOneVectorCostLittleMoreThanAScan(t *testing.T) {
	v := embedding(0)
	data := largeBlob(func(int) vector.Vector { return v })
	table, reader := open(data)
	if got := nearest(table, v, 0, 2*large, 1); got[0] != (vector.Match{ID: 2*large - 2, Cosine: 1}) || reader.bytes > 2*len(data) {
		t.Errorf("got %v, after reading %d bytes of a blob of %d", got, reader.bytes, len(data))
	}
}
