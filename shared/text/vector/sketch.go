package vector

import (
	"encoding/binary"
	"io"
	"math"
	"math/bits"
	"slices"
)

// A sketch is a group's vectors at one bit a dimension, from which a search bounds their cosines.
// The method is that of RaBitQ (Gao and Long, 2024), with a fixed rotation.
//
// A model's vectors all point much the same way, so the bits are the signs of a unit vector's
// [residual]: what is left after taking away the centre, which is the group's mean. Then
//
//	query·vector = query·centre + centre·(vector-centre) + (query-centre)·(vector-centre)
//
// and in the last term the signs, times a scale, stand for vector-centre.
//
// It is stored as the centre, a float32 for each dimension, and then a row for each vector:
// the middle term and the scale as float32, and the signs as u64, with a bit set where negative.
type sketch struct {
	dims int
	data *io.SectionReader
}

const (
	factorsSize = 8

	// margin is how far a bound lies above its estimate, in scales times the length of the query's
	// residual. That is over two standard deviations of the estimate's error.
	margin = 1.8

	// tiny stands for a divisor of zero.
	tiny = 1e-20
)

func words(dims int) int { return (dims + 63) / 64 }

func (s sketch) rowSize() int         { return factorsSize + 8*words(s.dims) }
func (s sketch) offset(row int) int64 { return int64(4*s.dims) + int64(row)*int64(s.rowSize()) }

// encodeSketch returns the sketch of a group's rows.
func encodeSketch(dims int, rows []byte) []byte {
	n, centre := len(rows)/(normSize+dims), make([]float32, dims)
	for row := range slices.Chunk(rows, normSize+dims) {
		weight := inverseLength(int(le.Uint32(row))) / float32(n)
		for i, x := range row[normSize:] {
			centre[i] += weight * float32(int8(x))
		}
	}
	data, _ := binary.Append(make([]byte, 0, sketch{dims: dims}.offset(n)), le, centre) // it fails only for other types
	r := newResidual(dims)
	for row := range slices.Chunk(rows, normSize+dims) {
		r.set(row[normSize:], centre)
		data = le.AppendUint32(data, math.Float32bits(r.along))
		data = le.AppendUint32(data, math.Float32bits(r.squares/max(r.sizes, tiny)))
		for _, signs := range r.signs {
			data = le.AppendUint64(data, signs)
		}
	}
	return data
}

func inverseLength(norm int) float32 { return float32(1 / math.Sqrt(float64(max(1, norm)))) }

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// A residual is a unit vector less the centre, padded to whole words and rotated.
type residual struct {
	values         []float32
	signs          []uint64
	along          float32 // its product with the centre
	squares, sizes float32 // the sums of its values' squares, and of their absolute values
}

func newResidual(dims int) *residual {
	return &residual{values: make([]float32, 64*words(dims)), signs: make([]uint64, words(dims))}
}

func (r *residual) set(v Vector, centre []float32) {
	var along, squares, sizes float32
	weight, values := inverseLength(dot(v, v)), r.values
	for i, c := range centre {
		x := weight*float32(int8(v[i])) - c
		values[i], along = x/8, along+x*c // rotate makes it 8 times as long
	}
	clear(values[len(centre):])
	rotate(values)
	for word := range r.signs {
		var signs uint64
		for i, x := range (*[64]float32)(values[64*word:]) {
			signs, squares, sizes = signs|uint64(math.Float32bits(x)>>31)<<i, squares+x*x, sizes+abs(x)
		}
		r.signs[word] = signs
	}
	r.along, r.squares, r.sizes = along, squares, sizes
}

// rotate spreads each value over 64 dimensions by a Hadamard transform. Some models put most of a
// vector's length in a few dimensions, which a bit for each would not describe.
func rotate(values []float32) {
	for half := len(values) / 64; half < len(values); half *= 2 {
		for rest := values; len(rest) > 0; rest = rest[2*half:] {
			a, b := rest[:half], rest[half:][:half]
			for i := range a {
				a[i], b[i] = a[i]+b[i], a[i]-b[i]
			}
		}
	}
}

// A probe is a query's residual with each value as a step up, a step down, or nothing.
type probe struct {
	words []probeWord
	step  float32
	most  float32 // its product with its own signs, plus the margin
	start float32 // query·centre
}

type probeWord struct{ signs, steps uint64 }

// leastStep is the share of the mean square below which a value counts as nothing. It loses least of a normal distribution.
const leastStep = 0.375

func newProbe(query Vector, centre []float32) *probe {
	r := newResidual(len(query))
	r.set(query, centre)
	p := &probe{words: make([]probeWord, len(r.signs)), start: r.along}
	for _, c := range centre {
		p.start += c * c
	}
	var steps, product float32
	for i, x := range r.values {
		if word := &p.words[i/64]; x*x*float32(len(r.values)) > leastStep*r.squares {
			word.signs, word.steps = r.signs[i/64], word.steps|1<<(i%64)
			steps, product = steps+1, product+abs(x)
		}
	}
	p.step = r.squares / max(product, tiny)
	p.most = p.step*steps + margin*float32(math.Sqrt(float64(r.squares)))
	return p
}

// appendBounds appends, for each row, the level that the cosine of its vector and the query seldom exceeds.
func (p *probe) appendBounds(levels []level, rows []byte) []level {
	for len(rows) > 0 {
		along, scale := math.Float32frombits(le.Uint32(rows)), math.Float32frombits(le.Uint32(rows[4:]))
		rows = rows[factorsSize:]
		against := 0
		for i, word := range p.words {
			against += bits.OnesCount64((le.Uint64(rows[8*i:8*i+8:8*i+8]) ^ word.signs) & word.steps)
		}
		rows = rows[8*len(p.words):]
		levels = append(levels, levelOf(float64(p.start+along+scale*(p.most-p.step*float32(2*against)))))
	}
	return levels
}

// bounds returns the level of the bound of each row in a range.
func (s sketch) bounds(query Vector, start, end int) ([]level, error) {
	centre := make([]float32, s.dims)
	if err := binary.Read(io.NewSectionReader(s.data, 0, s.offset(0)), le, centre); err != nil {
		return nil, err
	}
	p, levels := newProbe(query, centre), make([]level, 0, end-start)
	err := readRows(s.data, s.offset(start), s.rowSize(), end-start, func(rows []byte) { levels = p.appendBounds(levels, rows) })
	return levels, err
}
