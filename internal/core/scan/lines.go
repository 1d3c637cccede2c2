package scan

import (
	"bytes"

	"abumi/internal/base/text"
)

// Text returns a file's bytes as languages take them: UTF-8 without a byte order mark,
// with a line feed for each carriage return that ends a line alone. The result may be data itself.
func Text(data []byte) []byte {
	src, copied := text.View(data), false
	for i := 0; ; {
		n := bytes.IndexByte(src[i:], '\r')
		if n < 0 {
			return src
		}
		if i += n + 1; i < len(src) && src[i] == '\n' {
			continue
		}
		if !copied {
			src, copied = bytes.Clone(src), true
		}
		src[i-1] = '\n'
	}
}

// Lines turns byte offsets into lines and columns, so that a lexer need not count
// as it goes. It moves from the last offset asked for: ask in rising order, and
// all answers together cost one pass up to the last.
type Lines struct {
	src    []byte
	offset int
	breaks int // before offset
	start  int // of the line that holds offset
}

// NewLines starts at the top of src.
func NewLines(src []byte) Lines { return Lines{src: src} }

// At returns the line and the byte column of offset, both from 1.
func (l *Lines) At(offset int) (line, column int) {
	offset = min(offset, len(l.src))
	from, to := min(l.offset, offset), max(l.offset, offset)
	if n := bytes.Count(l.src[from:to], []byte{'\n'}); n > 0 {
		if offset < l.offset {
			n = -n
		}
		l.breaks += n
		l.start = bytes.LastIndexByte(l.src[:offset], '\n') + 1
	}
	l.offset = offset
	return l.breaks + 1, offset - l.start + 1
}

// LineEnd returns the offset of the first line feed at or after i, or len(src).
func LineEnd(src []byte, i int) int {
	if n := bytes.IndexByte(src[i:], '\n'); n >= 0 {
		return i + n
	}
	return len(src)
}

// Index returns where s next starts from i on, or len(src).
func Index(src []byte, i int, s string) int {
	if i < len(src) {
		if n := bytes.Index(src[i:], []byte(s)); n >= 0 {
			return i + n
		}
	}
	return len(src)
}

// Past returns where s next ends from i on, or len(src).
func Past(src []byte, i int, s string) int { return min(Index(src, i, s)+len(s), len(src)) }

// IsWordByte reports whether c can be part of a name: a letter, a digit, "_", or anything outside ASCII.
func IsWordByte(c byte) bool {
	return (c|0x20)-'a' < 26 || c-'0' < 10 || c == '_' || c >= 0x80
}

// WordEnd returns the offset just past the name that starts at i; i itself if none does.
func WordEnd(src []byte, i int) int {
	for i < len(src) && IsWordByte(src[i]) {
		i++
	}
	return i
}
