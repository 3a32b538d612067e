package vector

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"
	"sort"
	"strconv"

	"github.com/tome/tome/shared/text/index/container"
)

// The sections of a table, which a blob with no vectors lacks.
const (
	// For each group: its embedder's name and then the id of each row, ascending, as two sized
	// strings; and its dimensions as a uvarint. An id is a little-endian u32.
	sectionGroups = "vectors.groups"
	// The rows of each group in turn: a vector's squared norm as such a u32, and the vector.
	sectionRows = "vectors.rows"
	// With a group's number appended, its [sketch]. A small group has none, nor has one that an earlier build wrote.
	sectionSketch = "vectors.sketch."

	normSize = 4
)

// scanBytes is how much a scan reads at once.
const scanBytes = 64 << 10

var le = binary.LittleEndian

// A group is the vectors that have one embedder and one number of dimensions. Its rows are
// of one size, so any can be read without those before it.
type group struct {
	embedder string
	dims     int
	ids      []byte
	rows     io.ReaderAt
	sketch   *sketch // or nil
}

func (g group) rowSize() int   { return normSize + g.dims }
func (g group) id(row int) int { return int(le.Uint32(g.ids[4*row:])) }

// rowsOf returns the range of rows whose ids are at least from and less than to.
func (g group) rowsOf(from, to int) (start, end int) {
	first := func(id int) int { return sort.Search(len(g.ids)/4, func(row int) bool { return g.id(row) >= id }) }
	return first(from), first(to)
}

// A Table holds vectors by id and embedder. Only the ids are in memory. Its zero value is
// empty, and it is safe for concurrent use.
type Table struct{ groups []group }

// Open returns the table of a blob. Damage gives an error that wraps [container.ErrCorrupt].
func Open(file *container.File) (t Table, _ error) {
	if !file.Has(sectionGroups) {
		return t, nil
	}
	data, err := file.Bytes(sectionGroups)
	if err != nil {
		return t, err
	}
	rows, err := file.Section(sectionRows)
	if err != nil {
		return t, err
	}
	c := container.Cursor[[]byte]{Data: data}
	for at := int64(0); c.More(); {
		g := group{embedder: string(c.Sized()), ids: c.Sized(), dims: c.Number()}
		size := int64(len(g.ids)/4) * int64(g.rowSize())
		if size < 0 || size > rows.Size()-at {
			return t, container.Damaged(sectionGroups)
		}
		g.rows = io.NewSectionReader(rows, at, size)
		if name := sectionSketch + strconv.Itoa(len(t.groups)); file.Has(name) {
			g.sketch = &sketch{dims: g.dims}
			if g.sketch.data, err = file.Section(name); err != nil || g.sketch.data.Size() != g.sketch.offset(len(g.ids)/4) {
				return t, container.Damaged(name)
			}
		}
		t.groups, at = append(t.groups, g), at+size
	}
	return t, c.Err(sectionGroups)
}

// Get returns the vector that has an id, and its embedder. It returns neither if there is none.
func (t Table) Get(id int) (v Vector, embedder string, err error) {
	for _, g := range t.groups {
		if row, end := g.rowsOf(id, id+1); row < end {
			if g.dims > 0 {
				v = make(Vector, g.dims)
				_, err = g.rows.ReadAt(v, int64(row*g.rowSize()+normSize))
			}
			return v, g.embedder, err
		}
	}
	return nil, "", nil
}

// Has reports whether an embedder has a vector whose id is at least from and less than to.
func (t Table) Has(embedder string, from, to int) bool {
	return slices.ContainsFunc(t.groups, func(g group) bool {
		start, end := g.rowsOf(from, to)
		return g.embedder == embedder && start < end
	})
}

// Scan calls visit with the [Cosine] of query and each of an embedder's vectors whose id is
// at least from and less than to. It keeps none of what it reads.
func (t Table) Scan(embedder string, query Vector, from, to int, visit func(id int, cosine float64)) error {
	for _, g := range t.groups {
		if g.embedder != embedder {
			continue
		}
		start, end := g.rowsOf(from, to)
		err := g.scan(query, start, end, func(row int, cosine float64) {
			if id := g.id(row); from <= id && id < to { // unless damage has left the ids out of order
				visit(id, cosine)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// scan calls visit with the cosine of query and each row in a range.
func (g group) scan(query Vector, row, end int, visit func(row int, cosine float64)) error {
	norm, size := dot(query, query), g.rowSize()
	return readRows(g.rows, int64(row*size), size, end-row, func(rows []byte) {
		for data := range slices.Chunk(rows, size) {
			visit(row, cosine(query, data[normSize:], norm, int(le.Uint32(data))))
			row++
		}
	})
}

// readRows reads n rows of a size from an offset, and gives them to use some at a time.
func readRows(r io.ReaderAt, offset int64, size, n int, use func(rows []byte)) error {
	buf := make([]byte, size*min(max(n, 0), scanBytes/size+1))
	for ; n > 0; n -= len(buf) / size {
		buf = buf[:min(len(buf), size*n)]
		if _, err := r.ReadAt(buf, offset); err != nil {
			return err
		}
		use(buf)
		offset += int64(len(buf))
	}
	return nil
}

// A Writer collects a [Table]. Its zero value is ready to use.
type Writer struct {
	groups []group
	rows   [][]byte // by group
}

// Add takes vectors in ascending order of id. An empty one records that the embedder has none
// to give. With no embedder either, nothing is added.
func (w *Writer) Add(id int, v Vector, embedder string) {
	if embedder == "" && len(v) == 0 {
		return
	}
	i := slices.IndexFunc(w.groups, func(g group) bool { return g.embedder == embedder && g.dims == len(v) })
	if i < 0 {
		i, w.groups, w.rows = len(w.groups), append(w.groups, group{embedder: embedder, dims: len(v)}), append(w.rows, nil)
	}
	w.groups[i].ids = le.AppendUint32(w.groups[i].ids, uint32(id))
	w.rows[i] = append(le.AppendUint32(w.rows[i], uint32(dot(v, v))), v...)
}

// AddTo adds the table to a blob, unless it is empty.
func (w *Writer) AddTo(out *container.Writer) {
	var groups []byte
	for i, g := range w.groups {
		groups = container.AppendNumber(container.AppendSized(container.AppendSized(groups, g.embedder), g.ids), g.dims)
		if g.dims > 0 && len(g.ids)/4 >= ExactBelow {
			out.Add(sectionSketch+strconv.Itoa(i), encodeSketch(g.dims, w.rows[i]))
		}
	}
	if groups != nil {
		out.Version = container.WithVectors
		out.Add(sectionGroups, groups)
		out.Add(sectionRows, slices.Concat(w.rows...))
	}
}

// Table returns the table, in memory. Nothing may be added afterwards.
func (w *Writer) Table() Table {
	for i, rows := range w.rows {
		w.groups[i].rows = bytes.NewReader(rows)
	}
	return Table{w.groups}
}
