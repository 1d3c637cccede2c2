package typescript

import (
	"bytes"

	"abumi/internal/core/scan"
)

// angle reads the element that the "<" at i opens, if it does. Type parameters
// start as elements do, so the lexer tries, and goes back if no whole element follows.
func (l *lexer) angle(i int) int {
	if l.spare < 0 || byteAt(l.src, i-1) == '<' || !l.expectsOperand(i) {
		return i + 1
	}
	search, comments, openParens, found, spans := l.search, l.comments, l.openParens, len(l.found), len(l.spans)
	end, ok := l.element(i)
	if ok {
		l.operandEnd = end
		return end
	}
	// The search goes back too. It is some sixteen times as fast as the lexer.
	l.reread(end - i + (l.search.port-search.port+l.search.require-search.require)/16)
	l.search, l.comments, l.openParens, l.found, l.spans = search, comments, openParens, l.found[:found], l.spans[:spans]
	return i + 1
}

// element reads the element at i. It returns its end, or how far it got.
func (l *lexer) element(i int) (end int, ok bool) {
	if l.nesting >= maxNesting {
		return i, false
	}
	l.nesting++
	defer func() { l.nesting-- }()

	start := l.trivia(i + 1)
	i = nameEnd(l.src, start)
	name := l.src[start:i]
	if len(name) == 0 && byteAt(l.src, i) != '>' {
		return i, false
	}
	if i, ok = l.attributes(l.typeArguments(i)); !ok {
		return i, false
	}
	if l.src[i] == '/' {
		i = skipSpace(l.src, i+1)
		return min(i+1, len(l.src)), byteAt(l.src, i) == '>'
	}
	return l.children(i+1, name)
}

// typeArguments skips the "<Row>" of "<Table<Row> />".
func (l *lexer) typeArguments(i int) int {
	if byteAt(l.src, i) != '<' {
		return i
	}
	for depth := 0; i < len(l.src); {
		switch c := l.src[i]; {
		case c == '<':
			depth++
		case c == '>' && l.src[i-1] != '=':
			if depth--; depth == 0 {
				return i + 1
			}
		case i == l.search.from(i):
			i = l.keyword(i)
			continue
		case stops[c]:
			i = l.punctuation(i)
			continue
		}
		i++
	}
	return i
}

// attributes reads up to the "/" or ">" that ends an opening tag.
func (l *lexer) attributes(i int) (end int, ok bool) {
	for {
		i = l.trivia(i)
		switch c := byteAt(l.src, i); {
		case c == '>', c == '/':
			return i, true
		case c == '{':
			i = l.expression(i + 1)
		case isWord(c):
			if i = l.trivia(nameEnd(l.src, i)); byteAt(l.src, i) != '=' {
				continue
			}
			if i, ok = l.attributeValue(l.trivia(i + 1)); !ok {
				return i, false
			}
		default:
			return i, false
		}
	}
}

func (l *lexer) attributeValue(i int) (end int, ok bool) {
	switch c := byteAt(l.src, i); c {
	case '"', '\'':
		// Such a string has no escapes, and may span lines.
		return l.literal(i, scan.Past(l.src, i+1, string(c))), true
	case '{':
		return l.expression(i + 1), true
	case '<':
		return l.element(i)
	}
	return i, false
}

// children reads what is inside an element, and its closing tag.
func (l *lexer) children(i int, name []byte) (end int, ok bool) {
	src := l.src
	// "<T>(a: T) => T" is a signature. Elsewhere ">" is let pass, as Babel does.
	signature := byteAt(src, skipSpace(src, i)) == '('
	for text := i; i < len(src); {
		switch src[i] {
		case '{':
			i = l.expression(l.literal(text, i) + 1)
			text = i
		case '<':
			l.literal(text, i)
			if next := skipSpace(src, i+1); byteAt(src, next) == '/' && commentEnd(src, next) == next {
				return l.closingTag(next+1, name)
			}
			if i, ok = l.element(i); !ok {
				return i, false
			}
			text = i
		case '}':
			return i, false
		case '>':
			if signature {
				return i, false
			}
			i++
		default:
			i++
		}
	}
	return len(src), false
}

func (l *lexer) closingTag(i int, name []byte) (end int, ok bool) {
	start := l.trivia(i)
	i = nameEnd(l.src, start)
	ok = bytes.Equal(l.src[start:i], name)
	i = l.trivia(i)
	return min(i+1, len(l.src)), ok && byteAt(l.src, i) == '>'
}

// trivia reads white space and comments.
func (l *lexer) trivia(i int) int {
	for {
		i = skipSpace(l.src, i)
		end := commentEnd(l.src, i)
		if end == i {
			return i
		}
		i = l.comment(i, end)
	}
}
