package search

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"
)

// longestWord is the length in bytes past which a word is data, of which the start is enough.
const longestWord = 64

// Terms returns the terms of a text in order: lower-case English stems without stop words,
// identifiers split into their words, and pairs of characters for scripts without spaces.
func Terms(text string) []string {
	var a Analyzer
	return a.terms(nil, norm.NFKC.String(text))
}

// terms appends the terms of a normalised text to list.
func (a *Analyzer) terms(list []string, text string) []string {
	for run, script := range runs(text) {
		if script == unspaced {
			list = appendPairs(list, run)
			continue
		}
		for word := range identifierWords(run) {
			if term := a.stem(word); term != "" {
				list = append(list, term)
			}
		}
	}
	return list
}

// stem returns the term for a word, or "" for a stop word.
func (a *Analyzer) stem(word string) string {
	word = word[:min(len(word), longestWord)]
	if term, ok := a.stems[word]; ok {
		return term
	}
	if a.stems == nil {
		a.stems = map[string]string{}
	}
	word = strings.Clone(word) // so that the cache keeps no whole text alive
	term := strings.ToLower(word)
	if isStopWord(term) {
		term = ""
	} else if len(term) > 2 {
		env := snowballstem.NewEnv(term)
		english.Stem(env)
		term = env.Current()
	}
	a.stems[word] = term
	return term
}

type script int

const (
	separator script = iota
	spaced
	unspaced
)

func scriptOf(r rune) script {
	switch {
	case 'a' <= r && r <= 'z', 'A' <= r && r <= 'Z', '0' <= r && r <= '9':
		return spaced
	case r < utf8.RuneSelf:
		return separator
	case r == 'ー', unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai):
		return unspaced
	case unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark):
		return spaced
	}
	return separator
}

// runs yields each stretch of letters and digits of one script.
func runs(text string) iter.Seq2[string, script] {
	return func(yield func(string, script) bool) {
		start, current := 0, separator
		for i, r := range text {
			if s := scriptOf(r); s != current {
				if current != separator && !yield(text[start:i], current) {
					return
				}
				start, current = i, s
			}
		}
		if current != separator {
			yield(text[start:], current)
		}
	}
}

// identifierWords splits parseHTTPRequest into parse, HTTP and Request, and then yields the
// whole, so that "github" finds GitHub and a full name outranks its scattered parts.
func identifierWords(run string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start, previous := 0, ' '
		for i, r := range run {
			if i > 0 && unicode.IsUpper(r) && (!unicode.IsUpper(previous) || startsWord(run[i+utf8.RuneLen(r):])) {
				if !yield(run[start:i]) {
					return
				}
				start = i
			}
			previous = r
		}
		if yield(run[start:]) && start > 0 {
			yield(run)
		}
	}
}

// startsWord reports whether the capital before rest begins a word rather than ends an
// acronym. The plural in URLs and the version in IPv6 belong to the acronym.
func startsWord(rest string) bool {
	first, size := utf8.DecodeRuneInString(rest)
	second, _ := utf8.DecodeRuneInString(rest[size:])
	return unicode.IsLower(first) && (unicode.IsLower(second) || first != 's' && first != 'v')
}

// appendPairs appends each two neighbouring characters of run, and each ideograph that stands
// alone among kana, where it is a word or a stem.
func appendPairs(list []string, run string) []string {
	before, previous, start := ' ', ' ', 0
	for i, r := range run + " " {
		if i > 0 && isIdeograph(previous) && !isIdeograph(before) && !isIdeograph(r) {
			list = append(list, run[start:i])
		}
		if i > 0 && i < len(run) {
			if pair := run[start : i+utf8.RuneLen(r)]; !isStopWord(pair) {
				list = append(list, pair)
			}
		}
		before, previous, start = previous, r, i
	}
	return list
}

func isIdeograph(r rune) bool { return r >= utf8.RuneSelf && unicode.Is(unicode.Han, r) }

// ideographTerm is what a text has that holds the character anywhere, so that 鍵 (key) finds
// 秘密鍵 (private key). Like a concept it is no word of the text, and adds nothing to its length.
func ideographTerm(r rune) string { return string(conceptMark) + string(r) }
