package typescript

import "abumi/internal/core/scan"

// maxNesting bounds the templates and elements inside one another. Deeper ones read as plain text or code.
const maxNesting = 500

// lexer tells code from comments, strings, regular expressions and JSX text. It
// makes no tokens: it skips to the next byte that can open one of those, and
// looks back from there where the byte alone does not decide.
type lexer struct {
	src []byte // ends where the script does
	script
	search search
	found  []found
	few    [8]found // room for the first, which is all that most files have

	outlining bool // read to the end, and keep spans
	spans     []scan.Span

	nesting int
	spare   int // how many bytes may still be read again after a wrong guess at JSX

	comments   struct{ start, end int } // the last run of comments
	operandEnd int                      // the end of the last regular expression or element
	parens     [64]int                  // where the innermost open parentheses are, as a ring
	openParens uint
}

// found is an import at its offset in the file.
type found struct {
	spec   []byte // as it is written
	offset int
	kind   scan.Kind
	form   uint8
}

func lex(src []byte, s script, outlining bool) *lexer {
	src = src[:s.end]
	l := &lexer{src: src, script: s, search: newSearch(src), outlining: outlining, spare: 8*(s.end-s.start) + 4096}
	l.found = l.few[:0]
	if s.link != "" {
		l.found = append(l.found, found{spec: []byte(s.link), offset: s.tag, kind: scan.Static})
	}
	i := s.start
	if hasPrefixAt(src, i, "#!") {
		i = l.comment(i, lineEnd(src, i))
	}
	l.code(i)
	return l
}

// stops marks the bytes at which code has to look closer.
var stops = [256]bool{'/': true, '"': true, '\'': true, '`': true, '<': true, '(': true, ')': true, '{': true, '}': true}

func nextStop(src []byte, i int) int {
	for n, c := range src[i:] {
		if stops[c] {
			return i + n
		}
	}
	return len(src)
}

// code reads from i. Inside a template or an element it returns the offset past the brace that closes the expression.
func (l *lexer) code(i int) int {
	src, braces := l.src, 0
	for i < len(src) {
		word := l.search.from(i)
		if word == len(src) && l.nesting == 0 && !l.outlining {
			break
		}
		i = nextStop(src[:word], i)
		switch {
		case i == len(src):
		case i == word:
			i = l.keyword(i)
		case src[i] == '{':
			braces++
			i++
		case src[i] == '}':
			if i++; braces == 0 && l.nesting > 0 {
				return i
			}
			braces--
		default:
			i = l.punctuation(i)
		}
	}
	return len(src)
}

// punctuation reads whatever the byte at i opens, and returns its end.
func (l *lexer) punctuation(i int) int {
	switch l.src[i] {
	case '(':
		l.parens[l.openParens%uint(len(l.parens))] = i
		l.openParens++
	case ')':
		l.openParens--
	case '"', '\'':
		end, _ := stringEnd(l.src, i)
		return l.literal(i, end)
	case '`':
		return l.template(i)
	case '/':
		return l.slash(i)
	case '<':
		if l.jsx {
			return l.angle(i)
		}
	}
	return i + 1
}

func (l *lexer) slash(i int) int {
	if end := commentEnd(l.src, i); end > i {
		return l.comment(i, end)
	}
	// "</" is what is left of an element that is half written.
	if byteAt(l.src, i-1) == '<' || !l.expectsOperand(i) {
		return i + 1
	}
	end, closed := regexpEnd(l.src, i)
	if !closed && l.reread(end-i) {
		return i + 1
	}
	l.operandEnd = end
	return l.literal(i, end)
}

func (l *lexer) template(start int) int {
	src := l.src
	for i := start + 1; i < len(src); {
		switch c := src[i]; {
		case c == '`':
			return l.literal(start, i+1)
		case c == '\\':
			i += 2
		case c == '$' && byteAt(src, i+1) == '{' && l.nesting < maxNesting:
			i = l.expression(l.literal(start, i+2))
			if i == len(src) {
				return i
			}
			start = i - 1
		default:
			i++
		}
	}
	return l.literal(start, len(src))
}

// expression reads the code after an opening brace, and returns the offset past the closing one.
func (l *lexer) expression(i int) int {
	l.nesting++
	i = l.code(i)
	l.nesting--
	return i
}

// reread reports whether n bytes may be read once more. The allowance keeps the time linear.
func (l *lexer) reread(n int) bool {
	l.spare -= n
	return l.spare >= 0
}

func (l *lexer) literal(start, end int) int {
	if l.outlining && start < end {
		l.spans = append(l.spans, scan.Span{Start: start, End: end})
	}
	return end
}

func (l *lexer) comment(start, end int) int {
	l.comments.start, l.comments.end = l.before(start), end
	if l.outlining {
		l.spans = append(l.spans, scan.Span{Start: start, End: end, Comment: true})
	}
	return end
}

// commentEnd returns the end of the comment at i, or i if none starts there.
func commentEnd(src []byte, i int) int {
	switch {
	case hasPrefixAt(src, i, "//"):
		return lineEnd(src, i)
	case hasPrefixAt(src, i, "/*"):
		// Slashes are rarer than stars in a comment.
		for i = scan.Index(src, i+3, "/"); i < len(src); i = scan.Index(src, i+1, "/") {
			if src[i-1] == '*' {
				return i + 1
			}
		}
	}
	return i
}

func lineEnd(src []byte, i int) int {
	end := scan.LineEnd(src, i)
	if end > i && src[end-1] == '\r' {
		return end - 1
	}
	return end
}

// stringEnd returns the end of the string at i. One that is not closed ends with its line.
func stringEnd(src []byte, i int) (end int, closed bool) {
	quote := src[i]
	for i++; i < len(src); i++ {
		switch src[i] {
		case quote:
			return i + 1, true
		case '\n', '\r':
			return i, false
		case '\\':
			if i++; hasPrefixAt(src, i, "\r\n") {
				i++
			}
		}
	}
	return len(src), false
}

// regexpEnd returns the end of the regular expression at i, before its flags.
func regexpEnd(src []byte, i int) (end int, closed bool) {
	inClass := false
	for i++; i < len(src); i++ {
		switch src[i] {
		case '/':
			if !inClass {
				return i + 1, true
			}
		case '[':
			inClass = true
		case ']':
			inClass = false
		case '\\':
			i++
		case '\n', '\r':
			return i, false
		}
	}
	return len(src), false
}
