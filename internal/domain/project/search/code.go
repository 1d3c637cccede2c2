package search

import (
	"encoding/binary"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"abumi/internal/base/lists"
)

// AnalyzeCode returns the bag of source code, names or paths. It leaves out the glossary, takes
// each distinct identifier apart only once, and keeps rate_limit whole as it does rateLimit.
func (a *Analyzer) AnalyzeCode(text string) Bag {
	identifiers := map[string]uint64{}
	for identifier := range strings.FieldsFuncSeq(norm.NFKC.String(text), func(r rune) bool { return r != '_' && scriptOf(r) == separator }) {
		identifiers[identifier]++
	}
	counts := make(map[string]uint64, len(identifiers))
	for identifier, n := range identifiers {
		a.scratch = a.terms(a.scratch[:0], identifier)
		if strings.Contains(strings.Trim(identifier, "_"), "_") {
			a.scratch = append(a.scratch, a.stem(strings.ReplaceAll(identifier, "_", "")))
		}
		for _, r := range identifier {
			if isIdeograph(r) {
				a.scratch = append(a.scratch, ideographTerm(r))
			}
		}
		for _, term := range a.scratch {
			if term != "" {
				counts[term] += n
			}
		}
	}
	bag := binary.LittleEndian.AppendUint32(nil, stamp())
	for _, term := range slices.Sorted(maps.Keys(counts)) {
		bag = binary.AppendUvarint(append(append(bag, byte(len(term))), term...), counts[term]*uint64(1/countUnit))
	}
	return bag
}

// Match is how a document answers the words of a query.
type Match struct {
	Words float64 // as in [Hit]
	Held  float64 // the share of the query's terms, weighed by rarity, that it holds at all
}

// spareSums holds the working space of [Index.Matches], which a single task calls a dozen times.
var spareSums sync.Pool

// Matches yields every document that has a word of the query, in no order, for callers that sum over them.
func (x *Index[K]) Matches(query Bag) iter.Seq2[K, Match] {
	return func(yield func(K, Match) bool) {
		n := len(x.entries)
		if x.Len() == 0 {
			return
		}
		sums, _ := spareSums.Get().(*[]float64)
		if sums == nil || len(*sums) < 2*n {
			sums = new(make([]float64, 2*n))
		}
		defer spareSums.Put(sums)
		clear((*sums)[:2*n])
		words, held := coverage{scores: (*sums)[:n]}, (*sums)[n:2*n]
		x.coverWords(&words, query)
		x.sumHeld(held, query)
		for slot := range x.entries {
			if share := words.share(slot); share > 0 && !yield(x.entries[slot].key, Match{share, held[slot] / words.full}) {
				return
			}
		}
	}
}

// sumHeld adds, by slot, the rarity of the query's terms that the document holds.
func (x *Index[K]) sumHeld(sums []float64, query Bag) {
	for term := range query.all() {
		list := x.postings[string(term)]
		if list == nil || isConcept(term) {
			continue
		}
		rarity := x.rarity(x.holders(*list))
		for slot := range list.all() {
			sums[slot] += rarity
		}
	}
}

// English returns a text with what the glossary knows of its Japanese put into English, and the
// rest of that left out, for searching code that is written in English. For English it returns "".
func English(text string) string {
	const mostNames = 2
	text = norm.NFKC.String(text)
	if !strings.ContainsFunc(text, func(r rune) bool { return scriptOf(r) == unspaced }) {
		return ""
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf || unicode.IsSpace(r) })
	for _, t := range topics(strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf {
			return ' '
		}
		return r
	}, text)) {
		if t.weight == 1 || t.weight == everydayWeight && t.concept.cues == "" {
			names := englishPhrases(t.concept.names)
			words = append(words, lists.First(names, mostNames)...)
		}
	}
	return strings.Join(words, " ")
}
