package checkpoint

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/subtle"
	"encoding/binary"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"abumi/internal/base/secret"
)

// A fingerprint is a keyed hash of a run of letters and digits that starts or ends with a word.
// So it outlasts a change of case, spacing, punctuation or line breaks. These are the runs' lengths.
const (
	figuresRun = 10 // in data, where it holds leastDigits
	proseRun   = 24
	codeRun    = 48 // files of one project have much code in common

	leastDigits = 4
	printSize   = 8
)

// prints tells whether a text quotes a confidential file.
type prints struct {
	key    cipher.Block
	sorted []byte // of printSize bytes each
}

// letters is a text without all that is no letter or digit, folded to one byte a letter.
type letters struct {
	folded []byte
	words  []word
}

// word has its place among the letters, and in the text.
type word struct{ from, to, start, end int }

func lettersOf(s string) letters {
	l := letters{folded: make([]byte, 0, len(s))}
	inWord := false
	for i := 0; i < len(s); {
		c, size := utf8.DecodeRuneInString(s[i:])
		if skip := escape(s[i:]); skip > 0 {
			c, size = ' ', skip
		}
		if i += size; !unicode.IsLetter(c) && !unicode.IsDigit(c) {
			inWord = false
			continue
		}
		wide := c >= 0x2E80 // such scripts have no spaces, and say more in a letter
		if !inWord || wide {
			l.words = append(l.words, word{from: len(l.folded), start: i - size})
		}
		if c = unicode.ToLower(c); wide {
			l.folded = append(l.folded, byte(c>>7)|0x80)
		}
		if c >= utf8.RuneSelf {
			c |= 0x80
		}
		l.folded, inWord = append(l.folded, byte(c)), !wide
		last := &l.words[len(l.words)-1]
		last.to, last.end = len(l.folded), i
	}
	return l
}

// escape returns the length of what JSON writes for a line break or a sign, if s starts with that.
func escape(s string) int {
	switch {
	case len(s) < 2 || s[0] != '\\':
		return 0
	case s[1] == 'n' || s[1] == 'r' || s[1] == 't':
		return 2
	case len(s) >= 6 && strings.HasPrefix(s, `\u00`):
		return 6
	default:
		return 0
	}
}

// runs calls visit with the start of each run of a length.
func (l letters) runs(length int, visit func(from int)) {
	for _, w := range l.words {
		for _, from := range [2]int{w.from, w.to - length} {
			if from >= 0 && from+length <= len(l.folded) && (length != figuresRun || digits(l.folded[from:from+length]) >= leastDigits) {
				visit(from)
			}
		}
	}
}

func digits(run []byte) (n int) {
	for _, c := range run {
		if '0' <= c && c <= '9' {
			n++
		}
	}
	return n
}

// hash is CBC-MAC with the length in the first block. It works in scratch, to allocate nothing.
func hash(key cipher.Block, scratch *[aes.BlockSize]byte, run []byte) uint64 {
	*scratch = [aes.BlockSize]byte{byte(len(run))}
	run = run[copy(scratch[1:], run):]
	for key.Encrypt(scratch[:], scratch[:]); len(run) > 0; key.Encrypt(scratch[:], scratch[:]) {
		run = run[subtle.XORBytes(scratch[:], scratch[:], run):]
	}
	return binary.BigEndian.Uint64(scratch[:])
}

func (p *prints) has(h uint64) bool {
	at := func(i int) uint64 { return binary.BigEndian.Uint64(p.sorted[i*printSize:]) }
	n := len(p.sorted) / printSize
	i := sort.Search(n, func(i int) bool { return at(i) >= h })
	return i < n && at(i) == h
}

// find returns the parts of s that a confidential file holds, in whole words.
func (p *prints) find(s string) (found []secret.Match) {
	if len(p.sorted) == 0 || len(s) < figuresRun {
		return nil
	}
	l := lettersOf(s)
	wordAt := func(letter int) word {
		return l.words[sort.Search(len(l.words), func(i int) bool { return l.words[i].to > letter })]
	}
	var scratch [aes.BlockSize]byte
	for _, length := range []int{figuresRun, proseRun, codeRun} {
		l.runs(length, func(from int) {
			if p.has(hash(p.key, &scratch, l.folded[from:from+length])) {
				found = append(found, secret.Match{Kind: "confidential", Start: wordAt(from).start, End: wordAt(from + length - 1).end})
			}
		})
	}
	return found
}
