package curly

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"abumi/internal/core/scan"
)

type lexer struct {
	*File
	pos   int
	holes int // how many template holes are open
}

func (l *lexer) emit(kind Kind, start, end int) {
	l.tokens = append(l.tokens, token{kind: kind, start: int32(start), end: int32(end)})
	l.pos = end
}

func (l *lexer) at(i int) byte {
	if i < len(l.src) {
		return l.src[i]
	}
	return 0
}

// run counts the bytes c from offset i on.
func (l *lexer) run(i int, c byte) int {
	n := 0
	for l.at(i+n) == c {
		n++
	}
	return n
}

func (l *lexer) lineEnd(i int) int {
	if n := strings.IndexByte(l.src[i:], '\n'); n >= 0 {
		return i + len(strings.TrimSuffix(l.src[i:i+n], "\r"))
	}
	return len(l.src)
}

// code reads tokens to the end of the file, or of the hole that it was called for.
func (l *lexer) code() {
	depth := 0
	for {
		src, i := l.src, l.pos
		for i < len(src) && src[i] <= ' ' {
			i++
		}
		if l.pos = i; i == len(src) {
			return
		}
		switch c := src[i]; c {
		case '(', '[', '{':
			depth++
			l.emit(Kind(c), i, i+1)
		case ')', ']', '}':
			if c == '}' && depth == 0 && l.holes > 0 {
				return
			}
			depth = max(depth-1, 0)
			l.emit(Kind(c), i, i+1)
		case ';', ',':
			l.emit(Kind(c), i, i+1)
		case ':':
			if l.dialect == CSharp && l.holes > 0 && depth == 0 && l.at(i+1) != ':' {
				return // the hole's format, which is text
			}
			l.mark()
		case '/':
			l.slash()
		case '"', '\'', '$', '@', '`', '#':
			l.prefixed()
		default:
			if scan.IsWordByte(c) {
				l.word()
			} else {
				l.mark()
			}
		}
	}
}

// wordEnd returns the end of the name or number at offset i.
func (l *lexer) wordEnd(i int) int {
	for src := l.src; i < len(src); {
		switch c := src[i]; {
		case c|0x20-'a' < 26, c-'0' < 10, c == '_', c == '$' && l.dialect == Java:
			i++
		case c < utf8.RuneSelf:
			return i
		default:
			r, size := utf8.DecodeRuneInString(src[i:])
			if unicode.IsSpace(r) || r == '\ufeff' {
				return i
			}
			i += size
		}
	}
	return i
}

func (l *lexer) word() {
	start, end := l.pos, l.wordEnd(l.pos)
	switch word := l.src[start:end]; {
	case word == "": // a space outside ASCII
		_, size := utf8.DecodeRuneInString(l.src[start:])
		l.pos += size
	case word[0]-'0' < 10:
		l.emit(Number, start, end)
	case l.dialect == Rust && len(word) <= 2 && l.rustPrefixed(word):
	case word[0]-'a' < 26 && l.dialect.reserves(word):
		l.emit(Keyword, start, end)
	default:
		l.name(start, end)
	}
}

func (l *lexer) name(start, end int) {
	if end == start || end-start > maxName {
		l.emit(Number, start, end)
	} else {
		l.emit(Ident, start, end)
	}
}

// mark reads punctuation. A '>' always stands alone, since it may close type arguments.
func (l *lexer) mark() {
	i := l.pos
	switch l.src[i:min(i+2, len(l.src))] {
	case "::":
		l.emit(Colons, i, i+2)
	case "->":
		l.emit(Arrow, i, i+2)
	case "=>":
		l.emit(FatArrow, i, i+2)
	case "..":
		l.emit(Dots, i, i+l.run(i, '.'))
	case "==", "!=", "<=", "&&", "||", "??":
		l.emit(Operator, i, i+2)
	default:
		l.emit(Kind(l.src[i]), i, i+1)
	}
}

func (l *lexer) slash() {
	start := l.pos
	switch l.at(start + 1) {
	case '/':
		l.pos = l.lineEnd(start)
	case '*':
		l.pos = l.commentEnd(start + 2)
	default:
		l.mark()
		return
	}
	l.comments = append(l.comments, scan.Span{Start: start, End: l.pos, Comment: true})
}

// commentEnd looks for slashes, which are much rarer in comments than stars.
func (l *lexer) commentEnd(i int) int {
	nests := l.dialect == Kotlin || l.dialect == Rust
	for depth := 1; depth > 0; {
		n := strings.IndexByte(l.src[i:], '/')
		if n < 0 {
			return len(l.src)
		}
		i += n + 1
		switch {
		case n > 0 && l.src[i-2] == '*':
			depth--
		case nests && l.at(i) == '*':
			depth++
			i++
		}
	}
	return i
}
