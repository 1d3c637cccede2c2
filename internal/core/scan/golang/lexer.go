package golang

import (
	"bytes"

	"abumi/internal/core/scan"
)

type tokenKind uint8

const (
	end tokenKind = iota
	word
	quoted // a string or a rune
	comment
	mark // any other single byte
)

// lexer splits Go into just the tokens that imports and outlines need. It never
// fails: a string that is not closed ends with its line.
type lexer struct {
	src        []byte
	kind       tokenKind
	start, end int
}

func (l *lexer) text() []byte { return l.src[l.start:l.end] }

func (l *lexer) is(s string) bool { return string(l.text()) == s }

// next moves to the next token that is not a comment.
func (l *lexer) next() {
	for l.step(); l.kind == comment; {
		l.step()
	}
}

func (l *lexer) step() {
	src, i := l.src, l.end
	for i < len(src) && src[i] <= ' ' {
		i++
	}
	l.start = i
	switch rest := src[i:]; {
	case len(rest) == 0:
		l.kind, l.end = end, i
	case scan.IsWordByte(rest[0]):
		l.kind, l.end = word, scan.WordEnd(src, i)
	case rest[0] == '"' || rest[0] == '\'':
		l.kind, l.end = quoted, i+quotedLen(rest)
	case rest[0] == '`':
		l.kind, l.end = quoted, scan.Past(src, i+1, "`")
	case bytes.HasPrefix(rest, []byte("//")):
		l.kind, l.end = comment, scan.LineEnd(src, i)
	case bytes.HasPrefix(rest, []byte("/*")):
		l.kind, l.end = comment, scan.Past(src, i+2, "*/")
	default:
		l.kind, l.end = mark, i+1
	}
}

func quotedLen(s []byte) int {
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case s[0]:
			return i + 1
		case '\n':
			return i
		case '\\':
			i++
		}
	}
	return len(s)
}
