// Package unigram splits text into the pieces of a SentencePiece unigram model.
package unigram

import (
	"bytes"
	"hash/maphash"
	"math"
	"math/bits"
	"slices"
	"unicode/utf8"

	"abumi/internal/adapter/embed/huge"
)

// Unknown is the id of characters that no piece covers.
const Unknown = 0

// unknownPenalty is how much less likely than the rarest piece an unknown character is.
const unknownPenalty = 10

// Tokenizer is a vocabulary, used in place in the bytes of its file. It is safe for concurrent use.
type Tokenizer struct {
	file    []byte
	pieces  []piece // by id
	table   []int32 // ids by the hash of their text, with linear probing; Unknown is a gap
	seed    maphash.Seed
	longest int
	rarest  float32
	rules   rules
}

// piece locates a piece's text in the file. Markers such as <s> have none: no text can spell them.
type piece struct {
	start, end uint32
	score      float32
}

func (t *Tokenizer) text(id int32) []byte { return t.file[t.pieces[id].start:t.pieces[id].end] }

// index fills the table. A Go map of a quarter of a million strings would cost every process
// far more time and memory. No two pieces are alike, so each takes the first gap.
func (t *Tokenizer) index() {
	t.seed = maphash.MakeSeed()
	t.table = huge.Slice[int32](2 << bits.Len(uint(len(t.pieces))))
	mask := len(t.table) - 1
	for id := range int32(len(t.pieces)) {
		if text := t.text(id); len(text) > 0 {
			at := int(maphash.Bytes(t.seed, text)) & mask
			for t.table[at] != Unknown {
				at = (at + 1) & mask
			}
			t.table[at], t.longest = id, max(t.longest, len(text))
			if score := t.pieces[id].score; score < t.rarest {
				t.rarest = score
			}
		}
	}
}

// place returns where in the table the piece with this text is, or else a gap.
func (t *Tokenizer) place(text []byte) int {
	mask := len(t.table) - 1
	at := int(maphash.Bytes(t.seed, text)) & mask
	for t.table[at] != Unknown && string(t.text(t.table[at])) != string(text) {
		at = (at + 1) & mask
	}
	return at
}

// Encode returns the ids of the likeliest way to spell the start of text, at most limit of them.
func (t *Tokenizer) Encode(text string, limit int) []int {
	normal := t.rules.apply(text, (limit+1)*t.longest)
	type path struct {
		score     float64
		start, id int
	}
	best := make([]path, len(normal)+1) // the best way to reach each offset, by its last piece
	for i := range best[1:] {
		best[i+1].score = math.Inf(-1)
	}
	offer := func(start, end int, id int32, score float32) {
		if total := best[start].score + float64(score); total > best[end].score {
			best[end] = path{total, start, int(id)}
		}
	}
	for start := 0; start < len(normal); {
		_, size := utf8.DecodeRune(normal[start:])
		for end := start + size; end <= min(len(normal), start+t.longest); end++ {
			if end < len(normal) && !utf8.RuneStart(normal[end]) {
				continue
			}
			if id := t.table[t.place(normal[start:end])]; id != Unknown {
				offer(start, end, id, t.pieces[id].score)
			}
			if bytes.HasPrefix(normal[end:], []byte(wordStart)) {
				break // no piece spans two words
			}
		}
		offer(start, start+size, Unknown, t.rarest-unknownPenalty)
		start += size
	}
	var ids []int
	for end := len(normal); end > 0; end = best[end].start {
		if id := best[end].id; id != Unknown || len(ids) == 0 || ids[len(ids)-1] != Unknown {
			ids = append(ids, id)
		}
	}
	slices.Reverse(ids)
	return ids[:min(len(ids), limit)]
}
