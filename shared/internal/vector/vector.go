// Package vector keeps embeddings small and compares them.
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

// Cosine returns the similarity of two vectors, from -1 to 1. It is 0 if either
// is zero or their lengths differ.
func Cosine(a, b Vector) float64 {
	if len(a) != len(b) {
		return 0
	}
	var ab, aa, bb int
	for i := range a {
		x, y := int(int8(a[i])), int(int8(b[i]))
		ab, aa, bb = ab+x*y, aa+x*x, bb+y*y
	}
	if ab == 0 {
		return 0
	}
	return float64(ab) / math.Sqrt(float64(aa)*float64(bb))
}
