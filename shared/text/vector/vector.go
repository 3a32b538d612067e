// Package vector keeps embeddings small, stores them and compares them.
//
// [Quantize] turns a model's output into a [Vector]. A [Writer] adds vectors to a blob, and a
// [Table] reads them in place: the log's tiers, the documents' segments and a model's notes all
// hold theirs in one. [Table.Scan] compares a query with every vector by the same embedder.
// [Table.Nearest] yields them the nearest first, and in a large table compares only the few that
// a first pass over one bit a dimension cannot rule out.
package vector

import "math"

// A Vector is an embedding scaled to fit a signed byte per dimension. Only its
// direction is kept.
type Vector []byte

// Quantize returns the vector that points the same way as v.
func Quantize(v []float32) Vector {
	var largest float64
	for _, x := range v {
		largest = max(largest, math.Abs(float64(x)))
	}
	q := make(Vector, len(v))
	if largest > 0 {
		for i, x := range v {
			q[i] = byte(int8(math.Round(127 * float64(x) / largest)))
		}
	}
	return q
}

// Between returns the vector that points halfway between two of one length.
func Between(a, b Vector) Vector {
	sum := make([]float32, len(a))
	for _, v := range []Vector{a, b} {
		length := float32(max(1, math.Sqrt(float64(dot(v, v)))))
		for i, x := range v {
			sum[i] += float32(int8(x)) / length
		}
	}
	return Quantize(sum)
}

// Cosine returns the similarity of two vectors, from -1 to 1. It is 0 if either
// is zero or their lengths differ.
func Cosine(a, b Vector) float64 { return cosine(a, b, dot(a, a), dot(b, b)) }

// cosine is [Cosine] for vectors whose squared norms are known.
func cosine(a, b Vector, aa, bb int) float64 {
	if len(a) != len(b) || aa == 0 || bb == 0 {
		return 0
	}
	return float64(dot(a, b)) / math.Sqrt(float64(aa)*float64(bb))
}
