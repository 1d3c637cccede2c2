package scan_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"abumi/internal/core/scan"
)

func TestLinesInAnyOrder(t *testing.T) {
	const src = "ab\n\ncde\r\nf\n"
	lines, r := scan.NewLines([]byte(src)), rand.New(rand.NewPCG(1, 2))
	for range 500 {
		offset := r.IntN(len(src) + 1)
		before := strings.Split(src[:offset], "\n")
		if line, column := lines.At(offset); line != len(before) || column != len(before[len(before)-1])+1 {
			t.Fatalf("offset %d is at %d:%d", offset, line, column)
		}
	}
}
