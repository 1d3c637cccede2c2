package python

import (
	"bytes"

	"abumi/internal/core/scan"
)

// maxNesting is how deep strings may lie in each other's replacement fields. CPython stops at 150.
const maxNesting = 200

// prefixAt returns the prefix, such as rb or f, of the string whose quote is at i.
func prefixAt(src []byte, i int) []byte {
	start := i
	for start > 0 && i-start < 2 && bytes.IndexByte([]byte("bfrtu"), src[start-1]|0x20) >= 0 {
		start--
	}
	if start > 0 && scan.IsWordByte(src[start-1]) {
		return nil
	}
	return src[start:i]
}

func hasFields(prefix []byte) bool { return len(prefix) > 0 && bytes.ContainsAny(prefix, "fFtT") }

// closerAt returns the one or three quotes at i.
func closerAt(src []byte, i int) []byte {
	if i+2 < len(src) && src[i+1] == src[i] && src[i+2] == src[i] {
		return src[i : i+3]
	}
	return src[i : i+1]
}

// stringEnd returns the offset past the string whose first quote is at i.
// One in single quotes that is not closed ends with its line.
func stringEnd(src []byte, i, depth int) int {
	closer := closerAt(src, i)
	fields := depth < maxNesting && hasFields(prefixAt(src, i))
	if len(closer) == 3 && !fields {
		return longStringEnd(src, i+3, closer)
	}
	for i += len(closer); i < len(src); {
		switch c := src[i]; {
		case c == closer[0] && bytes.HasPrefix(src[i:], closer):
			return i + len(closer)
		case isBreak(c) && len(closer) == 1:
			return i
		case c == '\\' && (!fields || !bytes.HasPrefix(src[i+1:], []byte("{"))):
			i = escapeEnd(src, i)
		case c != '{' || !fields:
			i++
		case bytes.HasPrefix(src[i+1:], []byte("{")):
			i += 2
		default:
			i = fieldEnd(src, i+1, closer, depth+1)
		}
	}
	return len(src)
}

// longStringEnd searches for the closer, which is much faster than a walk through a docstring.
func longStringEnd(src []byte, i int, closer []byte) int {
	for {
		n := bytes.Index(src[i:], closer)
		if n < 0 {
			return len(src)
		}
		body := src[i : i+n]
		if backslashes := len(body) - len(bytes.TrimRight(body, `\`)); backslashes%2 == 0 {
			return i + n + len(closer)
		}
		i += n + 1
	}
}

// fieldEnd returns the offset past the replacement field whose expression starts at i.
// Since Python 3.12 that may hold any quote, a comment or a line break.
func fieldEnd(src []byte, i int, closer []byte, depth int) int {
	for brackets := 0; i < len(src); {
		switch c := src[i]; {
		case isQuote(c):
			i = stringEnd(src, i, depth)
			continue
		case c == '#':
			i = lineEnd(src, i)
			continue
		case isBreak(c) && startsImport(src[i+1:]):
			return i // no expression goes on so: the field was never closed
		case c == '}' && brackets <= 0:
			return i + 1
		case c == ':' && brackets <= 0:
			return formatEnd(src, i+1, closer, depth)
		case c == '(' || c == '[' || c == '{':
			brackets++
		case c == ')' || c == ']' || c == '}':
			brackets--
		}
		i++
	}
	return i
}

// formatEnd returns the offset past a field whose format starts at i. That is text, in which # and the other quote mean nothing.
func formatEnd(src []byte, i int, closer []byte, depth int) int {
	for i < len(src) {
		switch c := src[i]; {
		case c == '}':
			return i + 1
		case bytes.HasPrefix(src[i:], closer), isBreak(c) && len(closer) == 1:
			return i
		case c == '{' && depth < maxNesting:
			i = fieldEnd(src, i+1, closer, depth+1)
		case c == '\\' && i+1 < len(src) && src[i+1] != '{' && src[i+1] != '}':
			i = escapeEnd(src, i)
		default:
			i++
		}
	}
	return i
}

func startsImport(line []byte) bool {
	line = bytes.TrimLeft(line, " \t")
	return bytes.HasPrefix(line, []byte("import ")) || bytes.HasPrefix(line, []byte("from "))
}

// content returns the text between the quotes of the present token, escapes and all.
// It fails for anything but a closed string whose value is fixed.
func (l *lexer) content() ([]byte, bool) {
	if l.kind != quoted {
		return nil, false
	}
	literal := l.text()
	quote := bytes.IndexAny(literal, `"'`)
	closer := closerAt(literal, quote)
	body, closed := bytes.CutSuffix(literal[quote+len(closer):], closer)
	return body, closed && (!hasFields(literal[:quote]) || bytes.IndexByte(body, '{') < 0)
}
