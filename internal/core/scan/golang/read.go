package golang

import (
	"bytes"
	"strconv"
	"strings"

	"abumi/internal/core/scan"
)

// read passes over what it does not expect, so that a missing package clause, an
// unclosed group or a merge conflict hides no import. As a rule it stops at the first
// other declaration, past which Go allows no import.
func read(_ string, src []byte) scan.Facts {
	var facts scan.Facts
	l, lines := lexer{src: src}, scan.NewLines(src)
	importing, grouped, misplaced := false, false, -1
	for l.next(); l.kind != end; l.next() {
		switch {
		case l.kind == quoted && importing && src[l.start] != '\'':
			line, column := lines.At(l.start)
			facts.Imports = append(facts.Imports, scan.Import{Spec: unquote(l.text()), Line: line, Column: column, Kind: scan.Static})
			importing = grouped
		case l.is("import"):
			ahead := l.peek()
			importing, grouped = true, ahead.is("(")
		case l.is(")"):
			importing = false
		case l.is("package") && facts.Package == "":
			if ahead := l.peek(); ahead.kind == word && !ahead.is("import") {
				facts.Package = string(ahead.text())
			}
		case (l.is("func") || l.is("type") || l.is("var") || l.is("const")) && l.startsStatement():
			// An edit may have put an import further down, to be moved up later.
			if importing = false; misplaced < l.start {
				if misplaced = importLine(src, l.end); misplaced < 0 {
					return facts
				}
			}
		}
	}
	return facts
}

// importLine returns the offset of the first line past i that starts with "import", or -1.
func importLine(src []byte, i int) int {
	for {
		n := bytes.Index(src[i:], []byte("mport ")) // a rarer first letter makes a faster search
		if n < 0 {
			return -1
		}
		if i += n + 1; bytes.HasSuffix(src[:i], []byte("\nim")) {
			return i
		}
	}
}

func (l *lexer) peek() lexer {
	ahead := *l
	ahead.next()
	return ahead
}

// startsStatement tells a keyword from the same word in a stray line, such as a branch's name in a conflict marker.
func (l *lexer) startsStatement() bool {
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
