// Package screen keeps the words of some texts out of others.
//
// It knows a text by its runs of a few words, and by its single words that look like
// names or codes. So it finds a quotation however it is wrapped, and not a paraphrase.
package screen

import (
	"hash/maphash"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Mark stands where words were taken out.
const Mark = "[WITHHELD]"

const (
	runLength    = 4 // words
	shortestLine = 8 // letters, for a line of fewer words than a run
)

// Screen is a set of phrases. A nil one holds none. Reading it is safe for concurrent use.
type Screen struct {
	seed    maphash.Seed
	phrases map[uint64]struct{}
}

// New returns an empty screen.
func New() *Screen { return &Screen{seed: maphash.MakeSeed(), phrases: map[uint64]struct{}{}} }

// Empty reports whether it lets everything through.
func (s *Screen) Empty() bool { return s == nil || len(s.phrases) == 0 }

// Forbid adds the phrases of a text.
func (s *Screen) Forbid(text string) {
	for p := range s.phrasesOf(text) {
		if p.words == runLength || distinctive(text, p) {
			s.phrases[p.hash] = struct{}{}
		}
	}
	for line := range strings.Lines(text) {
		var longest phrase
		for p := range s.phrasesOf(line) {
			if p.words > longest.words {
				longest = p
			}
		}
		whole := longest.words > 0 && strings.TrimSpace(line) == strings.TrimSpace(text)
		if longest.words < runLength && (whole || longest.end-longest.start >= shortestLine) {
			s.phrases[longest.hash] = struct{}{}
		}
	}
}

// Allow takes out the phrases of a text that the reader may see anyway.
func (s *Screen) Allow(text string) {
	if s.Empty() {
		return
	}
	for p := range s.phrasesOf(text) {
		delete(s.phrases, p.hash)
	}
}

// Mask puts a [Mark] in place of each stretch of forbidden phrases. Lines keep their numbers.
func (s *Screen) Mask(text string) string {
	if s.Empty() {
		return text
	}
	var stretches [][2]int
	for p := range s.phrasesOf(text) {
		if _, forbidden := s.phrases[p.hash]; !forbidden {
			continue
		}
		for len(stretches) > 0 && stretches[len(stretches)-1][1] >= p.start {
			p.start, stretches = min(p.start, stretches[len(stretches)-1][0]), stretches[:len(stretches)-1]
		}
		stretches = append(stretches, [2]int{p.start, p.end})
	}
	var b strings.Builder
	done := 0
	for _, at := range stretches {
		b.WriteString(text[done:at[0]] + Mark + strings.Repeat("\n", strings.Count(text[at[0]:at[1]], "\n")))
		done = at[1]
	}
	return b.String() + text[done:]
}

// phrase is a run of words, which has one hash in any letter case and with anything between the words.
type phrase struct {
	start, end, words int
	hash              uint64
}

// phrasesOf yields every run of up to runLength words, in the order of their ends.
func (s *Screen) phrasesOf(text string) iter.Seq[phrase] {
	return func(yield func(phrase) bool) {
		var open [runLength]phrase // those that end at the latest word, shortest first
		for start, end := range words(text) {
			word := maphash.String(s.seed, strings.ToLower(text[start:end]))
			copy(open[1:], open[:])
			open[0] = phrase{start: start}
			for i := range open {
				if p := &open[i]; p.words == i {
					p.end, p.words, p.hash = end, i+1, p.hash*0x100000001b3+word
					if !yield(*p) {
						return
					}
				}
			}
		}
	}
}

// words yields the bounds of each word. Chinese and Japanese have no spaces, so there a word is one character or a run of kana.
func words(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		start, within := 0, none
		for i, r := range text {
			class := classOf(r)
			if i > 0 && text[i-1] == '\\' && (r == 'n' || r == 't' || r == 'r') { // an escape, in JSON or a quotation
				class = none
			}
			if class == within && class != ideograph {
				continue
			}
			if within != none && !yield(start, i) {
				return
			}
			start, within = i, class
		}
		if within != none {
			yield(start, len(text))
		}
	}
}

type class int

const (
	none class = iota
	letter
	kana
	ideograph
)

func classOf(r rune) class {
	switch {
	case !unicode.IsLetter(r) && !unicode.IsNumber(r) && (r < utf8.RuneSelf || !unicode.IsMark(r)):
		return none
	case r < utf8.RuneSelf:
		return letter
	case unicode.Is(unicode.Han, r):
		return ideograph
	case unicode.In(r, unicode.Hiragana, unicode.Katakana) || r == 'ー':
		return kana
	default:
		return letter
	}
}

// distinctive reports whether a short phrase says something by itself, as a name or a code does.
func distinctive(text string, p phrase) bool {
	const shortest, long = 5, 14
	words := text[p.start:p.end]
	if len(words) < shortest {
		return false
	}
	if p.words > 1 { // they must be one compound
		return strings.Count(words, "-")+strings.Count(words, "_") >= p.words-1 &&
			!strings.ContainsFunc(words, func(r rune) bool { return classOf(r) == none && r != '-' && r != '_' })
	}
	_, first := utf8.DecodeRuneInString(words)
	return utf8.RuneCountInString(words) >= long || strings.ContainsFunc(words[first:], func(r rune) bool { return unicode.IsUpper(r) || unicode.IsNumber(r) })
}
