package vector

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestCosineStaysCloseToTheExactOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{7, 32, 100, 384} {
		a, b := make([]float32, n), make([]float32, n)
		var ab, aa, bb float64
		for i := range a {
			x := random.NormFloat64()
			y := x + random.NormFloat64()
			a[i], b[i] = float32(x), float32(y)
			ab, aa, bb = ab+x*y, aa+x*x, bb+y*y
		}
		v, w := New(a), New(b)
		if got, want := v.Cosine(w), ab/math.Sqrt(aa*bb); math.Abs(got-want) > 0.005 {
			t.Errorf("%d dimensions: cosine %v, want %v", n, got, want)
		}
		if got, want := dot(v[scaleSize:], w[scaleSize:]), dotPortable(v[scaleSize:], w[scaleSize:]); got != want {
			t.Errorf("%d dimensions: dot %d, portable %d", n, got, want)
		}
		if got := New(v.Values()).Cosine(v); got < 0.9999 {
			t.Errorf("%d dimensions: cosine with its own values is %v", n, got)
		}
	}
}

func TestValuesWithoutDirectionMakeNoVector(t *testing.T) {
	for _, values := range [][]float32{nil, {0, 0}, {1, float32(math.NaN())}, {1, float32(math.Inf(1))}} {
		if v := New(values); v != nil {
			t.Errorf("New(%v) = %v, want nil", values, v)
		}
	}
}

func TestIncomparableVectorsAreUnrelated(t *testing.T) {
	v := New([]float32{1, 2})
	for _, w := range []Vector{nil, {1}, New([]float32{1, 2, 3})} {
		if got := v.Cosine(w); got != 0 {
			t.Errorf("cosine with %v = %v, want 0", w, got)
		}
	}
}
