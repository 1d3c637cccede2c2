// Package vector holds the meaning of a text as a compact direction, and compares two of them.
package vector

import (
	"encoding/binary"
	"math"
)

// Vector is a unit vector at one byte a dimension, after a float32 scale. It is its own
// stored form: keep the bytes, and convert them back with Vector(b). Nil means none.
type Vector []byte

const scaleSize = 4

// New returns the direction of values, or nil if they have none.
func New(values []float32) Vector {
	var largest float64
	for _, x := range values {
		largest = max(largest, math.Abs(float64(x)))
	}
	if !(largest > 0) || math.IsInf(largest, 0) {
		return nil
	}
	v := make(Vector, scaleSize+len(values))
	var squares float64
	for i, x := range values {
		step := math.Round(float64(x) / largest * math.MaxInt8)
		v[scaleSize+i] = byte(int8(step))
		squares += step * step
	}
	binary.LittleEndian.PutUint32(v, math.Float32bits(float32(1/math.Sqrt(squares))))
	return v
}

// Comparable reports whether both vectors exist and have the same dimensions.
func (v Vector) Comparable(w Vector) bool {
	return len(v) > scaleSize && len(v) == len(w)
}

// Cosine is 1 for the same direction and 0 for unrelated ones, or ones that are not comparable.
func (v Vector) Cosine(w Vector) float64 {
	if !v.Comparable(w) {
		return 0
	}
	return min(1, float64(dot(v[scaleSize:], w[scaleSize:]))*v.scale()*w.scale())
}

// Values returns the components of the unit vector.
func (v Vector) Values() []float32 {
	if len(v) <= scaleSize {
		return nil
	}
	values, scale := make([]float32, len(v)-scaleSize), float32(v.scale())
	for i, x := range v[scaleSize:] {
		values[i] = float32(int8(x)) * scale
	}
	return values
}

func (v Vector) scale() float64 {
	return float64(math.Float32frombits(binary.LittleEndian.Uint32(v)))
}

// dotPortable is the dot product of signed bytes.
func dotPortable(a, b []byte) int32 {
	var sum int32
	b = b[:len(a)]
	for i, x := range a {
		sum += int32(int8(x)) * int32(int8(b[i]))
	}
	return sum
}
