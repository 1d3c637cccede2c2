package python

import (
	"bytes"

	"abumi/internal/core/scan"
)

type tokenKind uint8

const (
	end     tokenKind = iota
	newline           // one that no backslash joins to the next line
	word
	quoted // a string, with its prefix
	comment
	mark // any other single byte
)

// lexer splits Python into just the tokens that imports and outlines need. It never fails.
type lexer struct {
	src        []byte
	kind       tokenKind
	start, end int
}

func (l *lexer) text() []byte { return l.src[l.start:l.end] }

func (l *lexer) is(s string) bool { return string(l.text()) == s }

// accept moves past the token if it is s.
func (l *lexer) accept(s string) bool {
	ok := l.is(s)
	if ok {
		l.next()
	}
	return ok
}

// next moves to the next token that is not a comment.
func (l *lexer) next() {
	if l.step(); l.kind == comment {
		l.step()
	}
}

// skipNewlines is for within brackets, where a line's end means nothing.
func (l *lexer) skipNewlines() {
	for l.kind == newline {
		l.next()
	}
}

func (l *lexer) step() {
	src := l.src
	i := skipBlanks(src, l.end)
	l.start = i
	switch {
	case i == len(src):
		l.kind, l.end = end, i
	case isBreak(src[i]):
		l.kind, l.end = newline, i+1
	case src[i] == '#':
		l.kind, l.end = comment, lineEnd(src, i)
	case isQuote(src[i]):
		l.kind, l.end = quoted, stringEnd(src, i, 0)
	case scan.IsWordByte(src[i]):
		l.kind, l.end = word, scan.WordEnd(src, i)
		if l.end < len(src) && isQuote(src[l.end]) && len(prefixAt(src, l.end)) > 0 {
			l.kind, l.end = quoted, stringEnd(src, l.end, 0)
		}
	default:
		l.kind, l.end = mark, i+1
	}
}

// skipTo moves to limit without making tokens, or to the end of a string or comment that covers it.
func (l *lexer) skipTo(limit int) {
	src, i := l.src, l.end
	for i < limit {
		switch c := src[i]; {
		case c-'"' > '\''-'"': // nearly every byte
			i++
		case c == '#':
			i = lineEnd(src, i)
		case isQuote(c):
			i = stringEnd(src, i, 0)
		default:
			i++
		}
	}
	l.end = i
}

func isQuote(c byte) bool { return c == '"' || c == '\'' }

func isBreak(c byte) bool { return c == '\n' || c == '\r' }

func skipBlanks(src []byte, i int) int {
	for i < len(src) {
		switch c := src[i]; {
		case c == ' ' || c == '\t' || c == '\f':
			i++
		case c == '\\' && i+1 < len(src) && isBreak(src[i+1]):
			i = escapeEnd(src, i)
		default:
			return i
		}
	}
	return i
}

// escapeEnd returns the offset past the backslash at i and the character that it escapes.
func escapeEnd(src []byte, i int) int {
	if bytes.HasPrefix(src[i+1:], []byte("\r\n")) {
		return i + 3
	}
	return min(i+2, len(src))
}

func lineEnd(src []byte, i int) int {
	for i < len(src) && !isBreak(src[i]) {
		i++
	}
	return i
}
