package text

import (
	"strings"
	"unicode"
)

// Visible removes the characters that hide text from a person or steer a terminal. Lines end in a line feed.
func Visible(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n', r == '\t':
			return r
		case r == '\r':
			return '\n'
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r), r == '\ufeff', r == '\u200b', r >= 0xe0000 && r <= 0xe007f:
			return -1
		}
		return r
	}, strings.ReplaceAll(s, "\r\n", "\n"))
}

// Fence returns s as a Markdown code block that nothing in it can close.
func Fence(language, s string) string {
	s = Visible(s)
	fence := "```"
	for strings.Contains(s, fence) {
		fence += fence[:len(fence)/2]
	}
	return fence + language + "\n" + strings.TrimSuffix(s, "\n") + "\n" + fence + "\n"
}
