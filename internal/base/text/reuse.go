package text

import (
	"slices"

	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// DecodeInto is [Decode] for those who read many files: it writes over buf, which it grows as needed.
func DecodeInto(buf, data []byte) []byte {
	out, _, _ := transform.Append(xunicode.BOMOverride(transform.Nop), slices.Grow(buf[:0], len(data)), data)
	return out
}
