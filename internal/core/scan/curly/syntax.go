package curly

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Capital reports whether name starts with a capital letter.
func Capital(name string) bool {
	r, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(r)
}

// Chain returns the token after the names from i on that sep joins, as in a.b.C.
func (f *File) Chain(i int, sep Kind) int {
	if f.Kind(i) != Ident {
		return i
	}
	for n := 1; n < MaxDepth && f.Kind(i+1) == sep && f.Kind(i+2) == Ident; n++ {
		i += 2
	}
	return i + 1
}

// Join returns the text of the tokens from i up to end, without spaces and comments.
func (f *File) Join(i, end int) string {
	touching := i + 1
	for touching < end && f.Touches(touching) {
		touching++
	}
	if touching == end && end <= len(f.tokens) {
		return f.src[f.tokens[i].start:f.tokens[end-1].end]
	}
	var b strings.Builder
	for ; i < end; i++ {
		b.WriteString(f.Text(i))
	}
	return b.String()
}

// Angles returns the token after the type arguments or parameters that open at i, and
// their number. If there are none, as in a comparison, it returns i and 0.
func (f *File) Angles(i int) (end, count int) {
	if f.Kind(i) != '<' {
		return i, 0
	}
	depth, count := 0, 1
	for j, steps := i, 0; steps < lookahead; j, steps = f.Next(j), steps+1 {
		switch f.Kind(j) {
		case '<':
			depth++
		case '>':
			if depth--; depth == 0 {
				return j + 1, count
			}
		case ',':
			if depth == 1 {
				count++
			}
		case Ident, Keyword, Colons, '.', '?', '[', '(', '&', '@', '*':
		case ':', Arrow:
			if f.dialect != Kotlin {
				return i, 0
			}
		default:
			return i, 0
		}
	}
	return i, 0
}

// Stop returns the token that ends the heading in which i stands: a '{', a ';' or a closing bracket.
func (f *File) Stop(i int) int {
	for range lookahead {
		switch f.Kind(i) {
		case '{', ';', '}', ')', ']', None:
			return i
		}
		i = f.Next(i)
	}
	return i
}

// End returns the last token of the declaration or statement in whose heading i stands.
func (f *File) End(i int) int { return f.Next(f.Stop(i)) - 1 }

// Modified reports whether word is among the modifiers and the type that lead up to token i.
func (f *File) Modified(i int, word string) bool {
	for range MaxDepth * 2 {
		if f.dialect == Kotlin && f.StartsLine(i) {
			return false // no semicolon parts this declaration from the one before
		}
		switch i--; f.Kind(i) {
		case Keyword, Ident:
			if f.Text(i) == word {
				return true
			}
		case ')', ']':
			i = f.Pair(i)
		case '{', '}', ';', '(', '[', None:
			return false
		}
	}
	return false
}

// StartsItem reports whether token i is the first in its brackets, or after a comma.
func (f *File) StartsItem(i int) bool { return f.Up(i) == i-1 || f.Kind(i-1) == ',' }
