// Package text turns files into text, and keeps text from outside in its place when it is shown.
package text

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns a file's content as UTF-8 without its byte order mark.
func Decode(data []byte) []byte {
	// Neither decoder fails: both put U+FFFD in place of what they cannot read.
	out, _, _ := transform.Bytes(xunicode.BOMOverride(transform.Nop), data)
	return out
}

// Line folds s into one line without control characters, so that it cannot
// start a heading, a list item or a terminal escape of its own.
func Line(s string) string {
	if isPlainLine(s) {
		return s
	}
	return strings.Join(strings.FieldsFunc(s, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	}), " ")
}

// isPlainLine reports whether s is words of printable ASCII with one space between.
func isPlainLine(s string) bool {
	last := byte(' ')
	for _, c := range []byte(s) {
		if c < ' ' || c > '~' || c == ' ' && last == ' ' {
			return false
		}
		last = c
	}
	return last != ' '
}

// Clip shortens s to at most n characters, the last an ellipsis if it was cut.
func Clip(s string, n int) string {
	if utf8.RuneCountInString(s) <= n {
		return s
	}
	return strings.TrimRight(string([]rune(s)[:max(n-1, 0)]), " ") + "…"
}

var quoteEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// Quote shows what an agent or a person wrote as data: on one line, in quotes that it cannot close.
func Quote(s string) string {
	return `"` + quoteEscaper.Replace(Line(s)) + `"`
}

// Count gives "1 file" or "3 files". It is for nouns whose plural ends in s, or in ies for y.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	if stem, ok := strings.CutSuffix(noun, "y"); ok && !strings.HasSuffix(stem, "a") && !strings.HasSuffix(stem, "e") {
		noun = stem + "ie"
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Date gives the day of t in UTC, as briefings and lists show it.
func Date(t time.Time) string { return t.UTC().Format(time.DateOnly) }

// Squash leaves only letters and digits, in lower case, so that "Mobile App", mobile-app and MobileApp are one.
func Squash(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// Among reports whether a word is one of some words that stand apart by white space.
func Among(word, words string) bool {
	for w := range strings.FieldsSeq(words) {
		if w == word {
			return true
		}
	}
	return false
}

// View is [Decode] without the copy, for those who read many files: the result may be data itself.
func View(data []byte) []byte {
	if len(data) > 0 && data[0] < utf8.RuneSelf {
		return data // no byte order mark starts so, and Decode changes nothing else
	}
	return Decode(data)
}
