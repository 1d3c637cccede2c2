package typescript

import (
	"encoding/binary"
	"math/bits"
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
	if s.port < i {
		s.port = nextPort(s.src, i)
	}
	if s.require < i {
		s.require = nextRequire(s.src, i)
	}
	return min(s.port, s.require)
}

func nextPort(src []byte, i int) int {
	for i = indexPort(src, i+2); i < len(src); i = indexPort(src, i+len("port")) {
		start, end := i-2, i+len("port")
		if !startsWord(src, start) || !endsWord(src, end) {
			continue
		}
		if hasPrefixAt(src, start, "im") && mayImport(src, start, end) || hasPrefixAt(src, start, "ex") && mayExportFrom(src, end) {
			return start
		}
	}
	return len(src)
}

// mayImport rules out import.meta, and a statement that follows a star on its
// line: no program has one, while the examples in doc comments are full of them.
func mayImport(src []byte, start, end int) bool {
	switch next := skipSpace(src, end); byteAt(src, next) {
	case '(', '/':
		return true
	case '.':
		return !hasPrefixAt(src, next, ".meta")
	}
	for start > 0 && (src[start-1] == ' ' || src[start-1] == '\t') {
		start--
	}
	return byteAt(src, start-1) != '*'
}

// mayExportFrom rules out the exports of declarations.
func mayExportFrom(src []byte, end int) bool {
	next := skipSpace(src, end)
	if hasPrefixAt(src, next, "type") {
		next = skipSpace(src, next+len("type"))
	}
	switch byteAt(src, next) {
	case '*', '/':
		return true
	case '{':
		return mayListFrom(src, next+1)
	}
	return false
}

// mayListFrom rules out a plain list of names that no "from" follows, such as ends most bundles.
func mayListFrom(src []byte, i int) bool {
	for i < len(src) && (isWord(src[i]) || isSpace(src[i]) || src[i] == ',') {
		i++
	}
	if byteAt(src, i) != '}' {
		return true
	}
	i = skipSpace(src, i+1)
	return byteAt(src, i) == '/' || hasPrefixAt(src, i, "from")
}

func nextRequire(src []byte, i int) int {
	// The search is for "quire", since it skips to each occurrence of the first byte.
	for i = indexFrom(src, i+2, "quire"); i < len(src); i = indexFrom(src, i+len("quire"), "quire") {
		next := byteAt(src, skipSpace(src, i+len("quire")))
		if (next == '(' || next == '/') && hasPrefixAt(src, i-2, "re") && startsWord(src, i-2) {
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
	return indexFrom(src, i, "port")
}

// portsIn returns a word whose lowest set bit marks the first of b's first eight bytes to start "po?t".
func portsIn(b []byte) uint64 {
	const ones = 0x0101010101010101
	x := (binary.LittleEndian.Uint64(b) ^ 'p'*ones) |
		(binary.LittleEndian.Uint64(b[1:]) ^ 'o'*ones) |
		(binary.LittleEndian.Uint64(b[3:]) ^ 't'*ones)
	return (x - ones) &^ x & (0x80 * ones)
}
