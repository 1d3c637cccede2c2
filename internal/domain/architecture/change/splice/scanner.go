package splice

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// scanner moves through text that is known to be valid YAML. Offsets are in bytes.
type scanner struct {
	source string
	lines  []int // where each line starts, as the parser counts them

	line, char, last int // the place last asked for, from which one further along the line is found
}

func newScanner(source string) scanner {
	lines := []int{0}
	for i, r := range source {
		if r == '\n' || r == '\u0085' || r == '\u2028' || r == '\u2029' || r == '\r' && !strings.HasPrefix(source[i:], "\r\n") {
			lines = append(lines, i+utf8.RuneLen(r))
		}
	}
	return scanner{source: source, lines: lines}
}

func (s *scanner) offset(n *yaml.Node) int {
	if n.Line != s.line || n.Column < s.char {
		s.line, s.char, s.last = n.Line, 1, s.lines[min(n.Line, len(s.lines))-1]
	}
	for ; s.char < n.Column; s.char++ {
		_, size := utf8.DecodeRuneInString(s.source[s.last:])
		s.last += size
	}
	return s.last
}

// at returns the byte at i, or 0 past the end.
func (s *scanner) at(i int) byte {
	if i < len(s.source) {
		return s.source[i]
	}
	return 0
}

func (s *scanner) column(i int) int { return i - strings.LastIndexByte(s.source[:i], '\n') - 1 }

func (s *scanner) lineEnd(i int) int {
	if n := strings.IndexByte(s.source[i:], '\n'); n >= 0 {
		return i + n
	}
	return len(s.source)
}

// skip passes over space and comments.
func (s *scanner) skip(i int) int {
	for {
		switch s.at(i) {
		case ' ', '\t', '\r', '\n':
			i++
		case '#':
			i = s.lineEnd(i)
		default:
			return i
		}
	}
}

// remarkEnd passes over a comment that is all that is left of the line.
func (s *scanner) remarkEnd(i int) int {
	if strings.HasPrefix(strings.TrimLeft(s.source[i:], " \t"), "#") {
		return s.lineEnd(i)
	}
	return i
}

// skipProperties passes over an anchor and a tag.
func (s *scanner) skipProperties(i int) int {
	for s.at(i) == '&' || s.at(i) == '!' {
		for !strings.ContainsRune(" \t\r\n\x00", rune(s.at(i))) {
			i++
		}
		i = s.skip(i)
	}
	return i
}

// commentsAbove returns the start of the comments that stand right above i and in its column, after floor.
func (s *scanner) commentsAbove(i, floor int) int {
	indent := s.source[i-s.column(i) : i]
	for strings.TrimLeft(indent, " ") == "" && i-len(indent) > floor {
		above := strings.LastIndexByte(s.source[:i-len(indent)-1], '\n') + 1
		if above <= floor || !strings.HasPrefix(s.source[above:], indent+"#") {
			break
		}
		i = above + len(indent)
	}
	return i
}

// scalarEnd returns where a scalar ends whose first character is at i.
func (s *scanner) scalarEnd(n *yaml.Node, i int) int {
	switch {
	case n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		return s.quotedEnd(i)
	case n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		i = s.lineEnd(i)
	}
	// Folding changes only the space, so all else of the value is there in order.
	for _, r := range n.Value {
		if !unicode.IsSpace(r) {
			i += max(strings.IndexRune(s.source[i:], r), 0)
			i = min(i+utf8.RuneLen(r), len(s.source))
		}
	}
	return i
}

func (s *scanner) quotedEnd(i int) int {
	quote := s.at(i)
	for i++; i < len(s.source); i++ {
		switch c := s.source[i]; {
		case quote == '"' && c == '\\', quote == '\'' && c == quote && s.at(i+1) == quote:
			i++
		case c == quote:
			return i + 1
		}
	}
	return len(s.source)
}
