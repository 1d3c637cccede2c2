package typescript

import (
	"bytes"
	"strconv"
	"strings"
)

// tokens reads one statement token by token: words, strings and single bytes of punctuation.
type tokens struct {
	src        []byte
	start, end int  // of the current token; both len(src) at the end
	quoted     bool // the token is a whole string, or a template without expressions
}

// tokensAt returns a reader whose current token is the first at or after i.
func tokensAt(src []byte, i int) tokens {
	t := tokens{src: src, end: i}
	t.next()
	return t
}

func (t *tokens) next() {
	i := skipSpace(t.src, t.end)
	for byteAt(t.src, i) == '/' {
		end := commentEnd(t.src, i)
		if end == i {
			break
		}
		i = skipSpace(t.src, end)
	}
	t.start, t.quoted = i, false
	switch c := byteAt(t.src, i); {
	case isWord(c):
		t.end = wordEnd(t.src, i)
	case c == '"', c == '\'', c == '`':
		t.end, t.quoted = stringEnd(t.src, i)
		if c == '`' && bytes.Contains(t.text(), []byte("${")) {
			t.quoted = false
		}
	default:
		t.end = min(i+1, len(t.src))
	}
}

// peek returns a reader at the token after the current one.
func (t *tokens) peek() *tokens {
	ahead := *t
	ahead.next()
	return &ahead
}

func (t *tokens) text() []byte     { return t.src[t.start:t.end] }
func (t *tokens) is(s string) bool { return string(t.text()) == s }
func (t *tokens) isWord() bool     { return isWord(byteAt(t.src, t.start)) }
func (t *tokens) done() bool       { return t.start == len(t.src) }

// take moves past the current token if it is s.
func (t *tokens) take(s string) bool {
	if !t.is(s) {
		return false
	}
	t.next()
	return true
}

// content returns the current token, a string, without its quotes.
func (t *tokens) content() []byte { return t.src[t.start+1 : t.end-1] }

// unescape returns what the content of a string stands for.
func unescape(content []byte) string {
	s := string(content)
	if !strings.Contains(s, `\`) {
		return s
	}
	var b strings.Builder
	for s != "" {
		r, _, rest, err := strconv.UnquoteChar(s, 0)
		if err != nil { // an escape that Go lacks, such as \/, is the character itself
			s = s[1:]
			continue
		}
		b.WriteRune(r)
		s = rest
	}
	return b.String()
}
