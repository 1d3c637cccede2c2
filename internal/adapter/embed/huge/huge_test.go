package huge_test

import (
	"slices"
	"testing"

	"abumi/internal/adapter/embed/huge"
)

func TestASliceIsZeroAndWritableToItsEnd(t *testing.T) {
	for _, n := range []int{1, 1<<19 - 1, 1 << 19, 1<<20 + 3} {
		s := huge.Slice[int32](n)
		if len(s) != n || slices.Min(s) != 0 || slices.Max(s) != 0 {
			t.Fatalf("a slice of %d has %d values, or some that are not zero", n, len(s))
		}
		s[n-1] = 1
	}
}
