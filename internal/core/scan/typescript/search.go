package typescript

import (
	"encoding/binary"
	"math/bits"

	"abumi/internal/core/scan"
)

// search finds the words that may start an import, without knowing code from
// comments and strings. It misses none that does, and is several times as fast
// as the lexer. Each offset is len(src) once there is no more.
type search struct {
	src           []byte
	port, require int // the next import or export, and the next require
}

func newSearch(src []byte) search { return search{src: src, port: -1, require: -1} }

// from returns the first such word at or after i. Calls come with rising i.
func (s *search) from(i int) int {
	if s.port < i || s.require < i {
		s.advance(i)
	}
	return min(s.port, s.require)
}

func (s *search) advance(i int) {
	if s.port < i {
		s.port = s.next(i, indexImportOrExport)
	}
	if s.require < i {
		s.require = s.next(i, indexRequire)
	}
}

func (s *search) next(i int, index func([]byte, int) int) int {
	// What is near costs the lexer less to reach than it costs to try.
	const near = 64
	at := index(s.src, i)
	for at < len(s.src) && at-i > near && !mayStartImport(s.src, at) {
		at = index(s.src, at+1)
	}
	return at
}

// mayStartImport tries the word at i as if it were code. What a short stretch does not decide may be an import.
func mayStartImport(src []byte, i int) bool {
	const stretch = 256
	t := tokensAt(src[:min(i+stretch, len(src))], wordEnd(src, i))
	return parseImport(&t, src[i], new(found)) || t.end == len(t.src)
}

func indexImportOrExport(src []byte, i int) int {
	for i = indexPort(src, i+2); i < len(src); i = indexPort(src, i+len("port")) {
		start, end := i-2, i+len("port")
		if (hasPrefixAt(src, start, "im") && !isExample(src, start, end) || hasPrefixAt(src, start, "ex")) &&
			startsWord(src, start) && endsWord(src, end) {
			return start
		}
	}
	return len(src)
}

// isExample reports whether an import statement follows a star on its line. No
// program has that, while the examples in doc comments are full of it.
func isExample(src []byte, start, end int) bool {
	for byteAt(src, start-1) == ' ' {
		start--
	}
	if byteAt(src, start-1) != '*' {
		return false
	}
	next := byteAt(src, skipSpace(src, end))
	return next != '(' && next != '.' && next != '/'
}

func indexRequire(src []byte, i int) int {
	// The search skips to each occurrence of its first byte, so that should be a rare one.
	const tail = "quire"
	for i = scan.Index(src, i+2, tail); i < len(src); i = scan.Index(src, i+len(tail), tail) {
		if hasPrefixAt(src, i-2, "re") && startsWord(src, i-2) && endsWord(src, i+len(tail)) {
			return i - 2
		}
	}
	return len(src)
}

// indexPort is indexFrom for "port", whose letters are all too common for
// [bytes.Index] to skip far. It tests sixteen places at a time for "p", "o" and "t".
func indexPort(src []byte, i int) int {
	for ; i+20 <= len(src); i += 16 {
		chunk := (*[20]byte)(src[i:])
		low, high := portsIn(chunk[:11]), portsIn(chunk[8:19])
		if low|high == 0 {
			continue
		}
		first := bits.TrailingZeros64(low) / 8
		if low == 0 {
			first += bits.TrailingZeros64(high) / 8
		}
		if hasPrefixAt(src, i+first, "port") {
			return i + first
		}
		i += first + 1 - 16
	}
	return scan.Index(src, i, "port")
}

// portsIn returns a word whose lowest set bit marks the first of b's first eight bytes to start "po?t".
func portsIn(b []byte) uint64 {
	const ones = 0x0101010101010101
	x := (binary.LittleEndian.Uint64(b) ^ 'p'*ones) |
		(binary.LittleEndian.Uint64(b[1:]) ^ 'o'*ones) |
		(binary.LittleEndian.Uint64(b[3:]) ^ 't'*ones)
	return (x - ones) &^ x & (0x80 * ones)
}
