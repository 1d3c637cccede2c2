package memory

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// Two statements are one only if they differ in nothing but typography. No measure
// of likeness is trusted here: "8 KB" and "16 KB", or "is" and "is not", are very alike.

// wording returns the words of a statement without the differences of typography: spacing,
// character width, curly quotes, "the", contracted negations and the last full stop.
func wording(s string) []string {
	var words []string
	for word := range strings.FieldsSeq(spaced(strings.Map(plainMark, norm.NFC.String(width.Fold.String(s))))) {
		words = append(words, uncontracted(word)...)
	}
	if n := len(words); n > 0 && !strings.HasSuffix(words[n-1], "..") {
		if last := strings.TrimRight(words[n-1], ".。!"); last != "" {
			words[n-1] = last
		} else if words[n-1] == "。" {
			words = words[:n-1]
		}
	}
	return slices.DeleteFunc(words, func(w string) bool { return strings.EqualFold(w, "the") })
}

// spaced puts a space wherever writers differ on one: around each character of Japanese, and
// between a number that starts a word and its unit.
func spaced(s string) string {
	var b strings.Builder
	previous, number := ' ', false
	for _, r := range s {
		if isJapanese(r) || isJapanese(previous) || number && unicode.IsLetter(r) {
			b.WriteByte(' ')
		}
		starts := unicode.IsSpace(previous) || isJapanese(previous)
		number = unicode.IsDigit(r) && (number || starts) || number && r == '.'
		b.WriteRune(r)
		previous = r
	}
	return b.String()
}

func isJapanese(r rune) bool {
	return r == '。' || r == '、' || r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

func uncontracted(word string) []string {
	switch lower := strings.ToLower(word); {
	case lower == "can't" || lower == "cannot":
		return []string{"can", "not"}
	case lower == "won't":
		return []string{"will", "not"}
	case strings.HasSuffix(lower, "n't"):
		return []string{word[:len(word)-len("n't")], "not"}
	}
	return []string{word}
}

func plainMark(r rune) rune {
	switch r {
	case '‘', '’':
		return '\''
	case '“', '”':
		return '"'
	case '–', '—':
		return '-'
	}
	return r
}

// sameWording reports whether two statements are one. Letter case counts only where it makes a
// name or a unit, and not at all if one of them is in a single case throughout.
func sameWording(a, b string) bool {
	careful := mixesCase(a) && mixesCase(b)
	return slices.EqualFunc(wording(a), wording(b), func(x, y string) bool {
		return x == y || strings.EqualFold(x, y) && !caseMatters(x) && !caseMatters(y) && (!careful || sameButForInitial(x, y))
	})
}

func mixesCase(s string) bool { return s != strings.ToLower(s) && s != strings.ToUpper(s) }

// sameButForInitial tells Close and close from Mb and MB, or DEBUG and debug.
func sameButForInitial(x, y string) bool {
	_, i := utf8.DecodeRuneInString(x)
	_, j := utf8.DecodeRuneInString(y)
	return x[i:] == y[j:]
}

// caseMatters tells a name such as userID, 8Mb, -R, /Users or `Close` from a word of prose.
func caseMatters(word string) bool {
	word = strings.Trim(word, `"'(),.:;`)
	if strings.ContainsAny(word, "`/\\_.=$%") || strings.HasPrefix(word, "-") {
		return true
	}
	innerCapital := false
	for i, r := range word {
		innerCapital = innerCapital || i > 0 && unicode.IsUpper(r) && word[i-1] != '-'
	}
	return innerCapital && strings.ContainsFunc(word, unicode.IsLower)
}

// foldTitle gives all the ways of typing a title one form.
func foldTitle(title string) string {
	return strings.ToLower(strings.Join(strings.Fields(strings.Map(plainMark, norm.NFC.String(width.Fold.String(title)))), " "))
}

// restates reports whether r, which has the same statement key, says what old says.
// A kind or a title that was left out agrees with any.
func (r *row) restates(old *row, anyKind bool) bool {
	switch {
	case r.Kind == Outcome || old.Kind == Outcome: // two sessions may do the same work twice
		if r.Kind != old.Kind || r.Session != old.Session {
			return false
		}
	case r.Kind != old.Kind && !anyKind:
		return false
	}
	if r.Title != "" && old.Title != "" && !sameWording(r.Title, old.Title) {
		return false
	}
	if len(r.Files) > 0 && len(old.Files) > 0 && !slices.ContainsFunc(r.Files, func(f string) bool { return slices.Contains(old.Files, f) }) {
		return false
	}
	return sameWording(r.Content, old.Content)
}
