package client

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"abumi/internal/base/text"
)

// Certainty says how far a predicted content can be relied on.
type Certainty int

// The certainties, from least to most. Below Exact, check the file afterwards.
const (
	Unknown Certainty = iota // the edit does not fit: the client will refuse it, or guess
	Likely                   // it fits loosely, and clients differ in how they apply it then
	Exact                    // up to the encoding, the line ends and a notebook's layout
)

// Write is what a tool does to one file.
type Write struct {
	Path   string // the file that is written or deleted
	From   string // for a move: the file that the content comes from, and that goes
	Delete bool

	change func(before []byte) (string, Certainty)
}

// After predicts the content from the content before, which is that of From
// for a move, and empty for a new file. When it is [Unknown], it is before.
func (w Write) After(before []byte) ([]byte, Certainty) {
	if w.Delete {
		return nil, Exact
	}
	after, certainty := w.change(before)
	if certainty == Unknown {
		return before, Unknown
	}
	return []byte(after), certainty
}

// In gives w with its relative paths taken from dir.
func (w Write) In(dir string) Write {
	w.Path = Absolute(dir, w.Path)
	if w.From != "" {
		w.From = Absolute(dir, w.From)
	}
	if w.From == w.Path {
		w.From = ""
	}
	return w
}

// Transform is a write whose outcome change works out from the text before.
func Transform(path string, change func(before string) (string, Certainty)) Write {
	return Write{Path: path, change: onText(change)}
}

func onText(change func(string) (string, Certainty)) func([]byte) (string, Certainty) {
	return func(before []byte) (string, Certainty) { return change(string(text.View(before))) }
}

// Put is the write of a whole file.
func Put(path, content string) Write {
	return Write{Path: path, change: func([]byte) (string, Certainty) { return content, Exact }}
}

// Remove is the deletion of a file.
func Remove(path string) Write { return Write{Path: path, Delete: true} }

// Opaque is a write whose outcome the payload does not tell.
func Opaque(path string) Write {
	return Transform(path, func(string) (string, Certainty) { return "", Unknown })
}

// Replacement puts New in the one place of Old, or with All in every place.
// An empty Old fills an empty file.
type Replacement struct {
	Old, New string
	All      bool
}

// Edit is a series of replacements, each on the result of the one before.
func Edit(path string, replacements ...Replacement) Write {
	return Transform(path, onLF(func(content string) (string, Certainty) {
		certainty := Exact
		for _, r := range replacements {
			var c Certainty
			content, c = r.apply(content)
			certainty = min(certainty, c)
		}
		return content, certainty
	}))
}

// onLF runs a change on content with LF line ends, which is how models quote
// it, and gives CRLF back to a file that mostly had that.
func onLF(change func(string) (string, Certainty)) func(string) (string, Certainty) {
	return func(before string) (string, Certainty) {
		after, certainty := change(lf(before))
		if 2*strings.Count(before, "\r\n") > strings.Count(before, "\n") {
			after = strings.ReplaceAll(after, "\n", "\r\n")
		}
		return after, certainty
	}
}

func lf(s string) string { return strings.ReplaceAll(s, "\r\n", "\n") }

// maxGrowth bounds what one replacement may add to a file.
const maxGrowth = 64 << 20

func (r Replacement) apply(content string) (string, Certainty) {
	old, replacement := lf(r.Old), lf(r.New)
	if old == "" {
		if strings.TrimSpace(content) != "" {
			return content, Unknown
		}
		return replacement, Exact
	}
	switch n := strings.Count(content, old); {
	case n == 0:
		return replaceLoosely(content, old, replacement)
	case n == 1 || r.All && len(replacement) <= maxGrowth/n:
		return strings.ReplaceAll(content, old, replacement), Exact
	default:
		return content, Unknown
	}
}

// replaceLoosely replaces the one place that differs from old in white space
// and typographic punctuation alone.
func replaceLoosely(content, old, replacement string) (string, Certainty) {
	squeezed, sought := squeeze(content), squeeze(old)
	if sought == "" || strings.Count(squeezed, sought) != 1 {
		return content, Unknown
	}
	ahead, _, _ := strings.Cut(squeezed, sought)
	first := utf8.RuneCountInString(ahead)
	last := first + utf8.RuneCountInString(sought) - 1
	start := visibleRune(content, first)
	end := visibleRune(content, last)
	_, size := utf8.DecodeRuneInString(content[end:])
	// The file's own white space around the place stands for that around old.
	lead := old[:len(old)-len(strings.TrimLeftFunc(old, unicode.IsSpace))]
	trail := old[len(strings.TrimRightFunc(old, unicode.IsSpace)):]
	replacement = strings.TrimSuffix(strings.TrimPrefix(replacement, lead), trail)
	return content[:start] + replacement + content[end+size:], Likely
}

// visibleRune gives the offset of the nth rune of s that is not white space.
func visibleRune(s string, n int) int {
	for i, r := range s {
		if unicode.IsSpace(r) {
			continue
		}
		if n == 0 {
			return i
		}
		n--
	}
	return len(s)
}

func squeeze(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return -1
		}
		return plain(r)
	}, s)
}

// plain gives the ASCII character that a model types for a typographic one.
func plain(r rune) rune {
	switch {
	case r < utf8.RuneSelf:
		return r
	case '‐' <= r && r <= '―' || r == '−':
		return '-'
	case '‘' <= r && r <= '‛':
		return '\''
	case '“' <= r && r <= '‟':
		return '"'
	case unicode.IsSpace(r):
		return ' '
	}
	return r
}
