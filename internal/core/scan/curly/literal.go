package curly

import (
	"strings"
	"unicode/utf8"

	"abumi/internal/core/scan"
)

// literal describes how one string is delimited.
type literal struct {
	quotes    int  // how many close it
	hashes    int  // how many follow them, in Rust
	dollars   int  // how many dollars (Kotlin) or braces (C#) open a hole; 0 if it has none
	escapes   bool // a backslash takes the next byte
	doubled   bool // two quotes stand for one
	multiline bool
}

// prefixed reads what starts with a quote, or with a mark whose meaning depends on the dialect.
func (l *lexer) prefixed() {
	i := l.pos
	switch c := l.src[i]; {
	case c == '\'':
		l.character(i, i)
	case c == '"', c == '$' && (l.dialect == Kotlin || l.dialect == CSharp):
		l.quoted()
	case c == '$' && l.dialect == Java:
		l.word()
	case c == '@' && l.dialect == CSharp && scan.IsWordByte(l.at(i+1)):
		l.name(i+1, l.wordEnd(i+1))
	case c == '@' && l.dialect == CSharp:
		l.quoted()
	case c == '`' && l.dialect == Kotlin:
		l.backticked()
	case c == '#' && l.dialect == CSharp, i == 0 && strings.HasPrefix(l.src, "#!/"):
		l.pos = l.lineEnd(i) // a directive, whose text follows no rule
	default:
		l.mark()
	}
}

func (l *lexer) backticked() {
	start := l.pos + 1
	if n := strings.IndexAny(l.src[start:], "`\t\r\n"); n >= 0 && l.src[start+n] == '`' {
		l.name(start, start+n)
		l.pos++
		return
	}
	l.mark()
}

// character reads a character literal, or else a lifetime or a stray quote.
func (l *lexer) character(start, quote int) {
	const longest = len(`\u{10_FFFF}'`)
	i := quote + 1
	_, size := utf8.DecodeRuneInString(l.src[i:])
	if l.at(i) == '\\' {
		rest := l.src[min(i+2, len(l.src)):min(i+longest, len(l.src))]
		size = 2 + max(strings.IndexByte(rest, '\''), 0)
	}
	switch {
	case l.at(i+size) == '\'':
		l.emit(String, start, i+size+1)
	case l.dialect == Rust:
		l.emit(Number, start, l.wordEnd(i))
	default:
		l.emit('\'', start, i)
	}
}

// rustPrefixed reads b'x', c"x", r#"x"#, r#name and their kin, if word starts one.
func (l *lexer) rustPrefixed(word string) bool {
	start, i := l.pos, l.pos+len(word)
	switch word {
	case "b", "c":
		if l.at(i) == '\'' {
			l.character(start, i)
		} else if l.at(i) == '"' {
			l.text(start, i+1, literal{quotes: 1, escapes: true, multiline: true})
		}
	case "r", "br", "cr":
		if hashes := l.run(i, '#'); l.at(i+hashes) == '"' {
			l.text(start, i+hashes+1, literal{quotes: 1, hashes: hashes, multiline: true})
		} else if hashes == 1 && word == "r" {
			l.name(i+1, l.wordEnd(i+1))
		}
	}
	return l.pos > start
}

// quoted reads a string with its prefix of dollars and at signs.
func (l *lexer) quoted() {
	start := l.pos
	i := len(l.src) - len(strings.TrimLeft(l.src[start:], "$@"))
	if l.at(i) != '"' {
		l.emit(Kind(l.src[start]), start, i)
		return
	}
	lit := literal{quotes: 1, dollars: strings.Count(l.src[start:i], "$")}
	switch quotes := l.run(i, '"'); {
	case lit.dollars < i-start:
		lit.doubled, lit.multiline = true, true
	case quotes >= 3 && l.dialect == CSharp:
		lit.quotes, lit.multiline = quotes, true
	case quotes >= 3 && l.dialect != Rust:
		lit.quotes, lit.multiline, lit.escapes = 3, true, l.dialect == Java
	default:
		lit.escapes, lit.multiline = true, l.dialect == Rust
	}
	if l.dialect == Kotlin {
		lit.dollars = max(lit.dollars, 1)
	}
	if l.holes >= MaxDepth {
		lit.dollars = 0
	}
	l.text(start, i+lit.quotes, lit)
}

// text reads a string's content from offset i. One that must fit a line ends with it, closed or not.
func (l *lexer) text(start, i int, lit literal) {
	for i < len(l.src) {
		switch c := l.src[i]; {
		case c == '\\' && lit.escapes:
			i += 2
		case (c == '\n' || c == '\r') && !lit.multiline:
			l.piece(start, i)
			return
		case c == '"':
			var closed bool
			if i, closed = l.closing(i, lit); closed {
				l.piece(start, i)
				return
			}
		case lit.dollars > 0 && (c == '$' && l.dialect == Kotlin || c == '{' && l.dialect == CSharp):
			start, i = l.hole(start, i, lit)
		default:
			i++
		}
	}
	l.piece(start, len(l.src))
}

func (l *lexer) piece(start, end int) {
	if l.pos = end; end > start {
		l.emit(String, start, end)
	}
}

// closing steps over the quotes at offset i, and says whether they end the string.
func (l *lexer) closing(i int, lit literal) (next int, closed bool) {
	switch {
	case lit.doubled && l.at(i+1) == '"':
		return i + 2, false
	case lit.quotes == 1:
		hashes := min(l.run(i+1, '#'), lit.hashes)
		return i + 1 + hashes, hashes == lit.hashes
	}
	quotes := l.run(i, '"')
	return i + quotes, quotes >= lit.quotes
}

// hole reads the code of a template, if some opens at offset i.
// It returns where the next piece of text starts, and where reading goes on.
func (l *lexer) hole(start, i int, lit literal) (piece, next int) {
	marks := l.run(i, l.src[i])
	i += marks
	switch {
	case marks < lit.dollars, l.dialect == CSharp && lit.quotes == 1 && marks%2 == 0:
		return start, i
	case l.dialect == CSharp:
		l.piece(start, i)
	case l.at(i) == '{':
		l.piece(start, i+1)
	case scan.IsWordByte(l.at(i)):
		l.piece(start, i)
		l.word()
		return l.pos, l.pos
	default:
		return start, i
	}
	l.holes++
	l.code()
	l.holes--
	return l.pos, l.pos
}
