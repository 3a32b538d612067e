// Package kernel is the arithmetic of a transformer, in vector assembly where the
// CPU allows and in Go elsewhere.
//
// Activations are held with a row for each feature and a column for each token, so
// that the lanes of a vector are tokens. Weights are then read one at a time in the
// order that they are stored in, and no sum runs across lanes.
package kernel

const (
	// Lanes is the number of columns in a panel.
	Lanes = 16
	// TileRows is the number of rows that are multiplied at once.
	TileRows = 8
)

// A Matrix is stored as panels of [Lanes] columns, each of them row-major.
type Matrix struct {
	data    []float32
	rows    int
	columns int // the rest of the last panel is padding, which a kernel may pass over
	panels  int
	stride  int // from one panel to the next
}

// NewMatrix returns zeros, with the columns rounded up to whole panels.
func NewMatrix(rows, columns int) Matrix {
	panels := (columns + Lanes - 1) / Lanes
	return Matrix{data: make([]float32, panels*rows*Lanes), rows: rows, columns: columns, panels: panels, stride: rows * Lanes}
}

// Rows returns n rows of m, which share its storage.
func (m Matrix) Rows(first, n int) Matrix {
	if first < 0 || n <= 0 || first+n > m.rows {
		panic("kernel: rows out of range")
	}
	m.data, m.rows = m.data[first*Lanes:], n
	return m
}

func (m Matrix) panel(i int) []float32 { return m.data[i*m.stride:][:m.rows*Lanes] }

// SetColumn copies values into a column.
func (m Matrix) SetColumn(column int, values []float32) {
	panel := m.panel(column / Lanes)[column%Lanes:]
	for row, v := range values {
		panel[row*Lanes] = v
	}
}

// Columns fills dst with the first columns of m, one after another.
func (m Matrix) Columns(dst []float32) {
	for column := range len(dst) / m.rows {
		panel, values := m.panel(column / Lanes)[column%Lanes:], dst[column*m.rows:][:m.rows]
		for row := range values {
			values[row] = panel[row*Lanes]
		}
	}
}

// Transposed returns as weights the transpose of m, from a column to the end of
// that column's panel.
func (m Matrix) Transposed(column int) Weights {
	return Weights{Data: m.panel(column / Lanes)[column%Lanes:], RowStride: 1, ColumnStride: Lanes}
}

// Weights are the left side of a product. Element (i, j) is
// Data[i*RowStride+j*ColumnStride].
type Weights struct {
	Data                    []float32
	RowStride, ColumnStride int
	Bias                    []float32 // one for each row, or nil
}

// A Set is one implementation of the kernels.
type Set struct {
	Name    string
	tile    func(tile)
	gelu    func(values []float32)
	softmax func(panel []float32, scale float32)
	widen   func(dst []float32, src []byte)
}

// Available returns the sets that this CPU can run, the fastest first. The last
// is the portable one.
func Available() []Set { return append(accelerated(), portable()) }

// A tile is a product of TileRows rows, whose bounds have been checked.
type tile struct {
	dst, src Matrix
	w        Weights
	add      bool
}

// Mul sets dst to w·src plus w's bias. The rows of dst are a multiple of [TileRows].
func (s *Set) Mul(dst Matrix, w Weights, src Matrix) { s.mul(dst, w, src, false) }

// MulAdd is like [Set.Mul], but adds to dst.
func (s *Set) MulAdd(dst Matrix, w Weights, src Matrix) { s.mul(dst, w, src, true) }

func (s *Set) mul(dst Matrix, w Weights, src Matrix, add bool) {
	last := (dst.rows-1)*w.RowStride + (src.rows-1)*w.ColumnStride
	if dst.columns != src.columns || src.rows == 0 || last >= len(w.Data) {
		panic("kernel: shapes do not agree")
	}
	for row := 0; row < dst.rows; row += TileRows {
		t := tile{dst: dst.Rows(row, TileRows), src: src, w: w, add: add}
		t.w.Data, t.w.Bias = w.Data[row*w.RowStride:], noBias[:]
		if w.Bias != nil {
			t.w.Bias = w.Bias[row : row+TileRows]
		}
		s.tile(t)
	}
}

var noBias [TileRows]float32

// GELU applies the Gaussian error linear unit to each element.
func (s *Set) GELU(m Matrix) {
	for i := range m.panels {
		s.gelu(m.panel(i))
	}
}

// Softmax replaces each column with the softmax of scale times it. scale is positive.
func (s *Set) Softmax(m Matrix, scale float32) {
	for i := range m.panels {
		s.softmax(m.panel(i), scale)
	}
}

// WidenBF16 fills dst from little-endian bfloat16 numbers.
func (s *Set) WidenBF16(dst []float32, src []byte) {
	whole := len(dst) / Lanes * Lanes
	if whole > 0 {
		s.widen(dst[:whole], src[:2*whole])
	}
	widenGo(dst[whole:], src[2*whole:])
}
