package typescript

import (
	"unicode"
	"unicode/utf8"

	"abumi/internal/core/scan"
)

func isSpace(c byte) bool { return c == ' ' || c-'\t' <= '\r'-'\t' }

// isWord reports whether c can be in an identifier or a number. Outside ASCII it errs towards yes.
func isWord(c byte) bool {
	return scan.IsWordByte(c) || c == '$'
}

// isWideSpace reports whether r is white space outside ASCII, as text pasted from a page brings.
func isWideSpace(r rune) bool { return r >= utf8.RuneSelf && (unicode.IsSpace(r) || r == '\uFEFF') }

// spaceAt returns the length of the white space character at i, or 0.
func spaceAt(src []byte, i int) int {
	if isSpace(src[i]) {
		return 1
	}
	if src[i] >= utf8.RuneSelf {
		if r, n := utf8.DecodeRune(src[i:]); isWideSpace(r) {
			return n
		}
	}
	return 0
}

// spaceBefore returns the length of the white space character that ends at i, or 0.
func spaceBefore(src []byte, i int) int {
	if isSpace(src[i-1]) {
		return 1
	}
	if src[i-1] >= utf8.RuneSelf {
		if r, n := utf8.DecodeLastRune(src[:i]); isWideSpace(r) {
			return n
		}
	}
	return 0
}

func skipSpace(src []byte, i int) int {
	for i < len(src) {
		switch c := src[i]; {
		case isSpace(c):
			i++
		case c >= utf8.RuneSelf && spaceAt(src, i) > 0:
			i += spaceAt(src, i)
		default:
			return i
		}
	}
	return i
}

// startsWord reports whether no word continues from before i.
func startsWord(src []byte, i int) bool {
	return i == 0 || !isWord(src[i-1]) || spaceBefore(src, i) > 0
}

// endsWord reports whether no word continues at i.
func endsWord(src []byte, i int) bool {
	return i == len(src) || !isWord(src[i]) || spaceAt(src, i) > 0
}

func wordStart(src []byte, i int) int {
	for !startsWord(src, i) {
		i--
	}
	return i
}

func wordEnd(src []byte, i int) int {
	for i < len(src) && isWord(src[i]) && (src[i] < utf8.RuneSelf || spaceAt(src, i) == 0) {
		i++
	}
	return i
}

// nameEnd returns the end of the name of a tag or an attribute.
func nameEnd(src []byte, i int) int {
	for i < len(src) && (isWord(src[i]) || src[i] == '-' || src[i] == '.' || src[i] == ':') {
		i++
	}
	return i
}

// byteAt returns src[i], or 0 outside src.
func byteAt(src []byte, i int) byte {
	if uint(i) < uint(len(src)) {
		return src[i]
	}
	return 0
}

func hasPrefixAt(src []byte, i int, prefix string) bool {
	return i >= 0 && i+len(prefix) <= len(src) && string(src[i:i+len(prefix)]) == prefix
}
