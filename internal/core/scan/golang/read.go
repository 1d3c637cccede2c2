package golang

import (
	"bytes"
	"strconv"
	"strings"

	"abumi/internal/core/scan"
)

// read stops at the first declaration that is not an import, past which Go allows
// none. Up to there it passes over what it does not expect, so that a missing
// package clause, an unclosed group or a merge conflict hides no import.
func read(_ string, src []byte) scan.Facts {
	var facts scan.Facts
	l, lines := lexer{src: src}, scan.NewLines(src)
	importing := false
	for l.next(); l.kind != end; l.next() {
		switch {
		case l.kind == quoted && importing:
			line, column := lines.At(l.start)
			facts.Imports = append(facts.Imports, scan.Import{Spec: unquote(l.text()), Line: line, Column: column, Kind: scan.Static})
		case l.is("import"):
			importing = true
		case l.is("package"):
			if ahead := l.peek(); ahead.kind == word && !ahead.is("import") {
				facts.Package = string(ahead.text())
			}
		case l.is("func") || l.is("type") || l.is("var") || l.is("const"):
			if l.startsLineOrStatement() {
				return facts
			}
		}
	}
	return facts
}

func (l *lexer) peek() lexer {
	ahead := *l
	ahead.next()
	return ahead
}

// startsLineOrStatement tells a keyword from the same word in a stray line, such as a branch's name in a conflict marker.
func (l *lexer) startsLineOrStatement() bool {
	before := bytes.TrimRight(l.src[:l.start], " \t")
	return len(before) == 0 || bytes.HasSuffix(before, []byte("*/")) || strings.IndexByte("\n\r;", before[len(before)-1]) >= 0
}

// unquote gives what there is of a path, even if its literal is not closed.
func unquote(literal []byte) string {
	written := string(literal)
	if s, err := strconv.Unquote(written); err == nil {
		return s
	}
	return strings.Trim(written, "\"'`\r ")
}
