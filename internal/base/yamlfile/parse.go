package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"abumi/internal/base/diag"
	"abumi/internal/base/text"
)

// MaxSize is the most bytes that one file may have.
const MaxSize = 16 << 20

// TooLarge is the mistake of a file that has more.
func TooLarge(file string) diag.Mistake {
	return diag.Mistake{Place: diag.Place{File: file}, Message: fmt.Sprintf("the file is larger than %d MB", MaxSize>>20), Fix: "split it into several"}
}

// Crowded reports whether a text may hold over a million values. The parser takes a hundred times the room of a short one.
func Crowded(data []byte) bool {
	marks := 0
	for _, mark := range [...]string{",", "[", "{", ":", "- ", "-\n", "-\r", "-\t", "?"} {
		marks += bytes.Count(data, []byte(mark))
	}
	return marks > 1_000_000
}

// Parse returns the top node of a file's one document. It returns nil for a
// file that is empty, or that is not YAML, which it adds to mistakes.
func Parse(file string, data []byte, mistakes *diag.List) *yaml.Node {
	if len(data) > MaxSize {
		*mistakes = append(*mistakes, TooLarge(file))
		return nil
	}
	data = text.Decode(data)
	if Crowded(data) {
		mistakes.Add(diag.Place{File: file}, "the file has more than a million values", "split it into several")
		return nil
	}
	if !legible(file, data, mistakes) {
		return nil
	}
	var top *yaml.Node
	for documents := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var doc yaml.Node
		switch err := documents.Decode(&doc); {
		case errors.Is(err, io.EOF):
			return top
		case err != nil:
			*mistakes = append(*mistakes, syntaxMistake(file, data, err))
			return nil
		case isNull(doc.Content[0]):
		case top != nil:
			mistakes.Add(diag.Place{File: file, Line: doc.Line}, "a second document starts here",
				"remove the --- line, and make anything above the first key a # comment")
			return nil
		default:
			top = doc.Content[0]
		}
	}
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Tag == "!!null" }

// legible names the faults for which the parser's own message would mislead.
func legible(file string, data []byte, mistakes *diag.List) bool {
	at := diag.Place{File: file}
	for line := range bytes.Lines(data) {
		at.Line++
		switch {
		case bytes.HasPrefix(line, []byte("<<<<<<< ")):
			*mistakes = append(*mistakes, diag.Conflict(at))
			return false
		case bytes.HasPrefix(line, []byte("```")):
			mistakes.Add(at, "this is a Markdown fence, not YAML", "remove the lines of backquotes")
			return false
		case oddSpace(line):
			mistakes.Add(at, "a no-break or full-width space stands in the indent or after the key", "type plain spaces there")
			return false
		case !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0:
			mistakes.Add(at, "the file is not UTF-8", "save it as UTF-8")
			return false
		}
	}
	return true
}

// oddSpace reports whether a space that YAML takes for a letter starts the line or follows a key of one word.
func oddSpace(line []byte) bool {
	line = bytes.TrimLeft(line, " ")
	afterKey, isKey := bytes.CutPrefix(bytes.TrimLeft(line, "abcdefghijklmnopqrstuvwxyz0123456789_-"), []byte(":"))
	if isKey {
		line = afterKey
	}
	first, _ := utf8.DecodeRune(line)
	// Japanese prose in a block of text may start with a full-width space, but then has no key after it.
	return (first == '\u00a0' || first == '\u3000') && (isKey || bytes.ContainsRune(line, ':'))
}

func syntaxMistake(file string, data []byte, err error) diag.Mistake {
	m := diag.Mistake{Place: diag.Place{File: file, Line: 1}}
	cause := strings.TrimPrefix(err.Error(), "yaml: ")
	if _, scanErr := fmt.Sscanf(cause, "line %d:", &m.Line); scanErr == nil {
		_, cause, _ = strings.Cut(cause, ": ")
	}
	m.Message = "not valid YAML: " + cause
	indentedWithTab := bytes.Contains(data, []byte("\n\t")) || bytes.Contains(data, []byte("\n  \t"))
	switch {
	case strings.Contains(cause, "tab") || strings.Contains(cause, "cannot start any token") && indentedWithTab:
		m.Fix = "indent with spaces, not tabs"
	case strings.Contains(cause, "cannot start any token"), strings.Contains(cause, "alphabetic or numeric"), strings.Contains(cause, "anchor"):
		m.Fix = `put a value that starts with @, *, % or a backquote in quotes: "@team", "**/*.go"`
	case strings.Contains(cause, "mapping values are not allowed"):
		m.Fix = `put text that holds ": " in quotes, check the indentation, and start a title or remark above with #`
	default:
		m.Fix = "check the indentation, quotes and brackets on this line and those around it"
	}
	return m
}
