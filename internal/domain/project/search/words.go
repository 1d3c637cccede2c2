package search

import (
	"math"
	"unicode/utf8"
)

// The usual constants of BM25.
const (
	saturation   = 1.2  // k1: how soon repeating a term stops helping
	lengthWeight = 0.75 // b: how much a long document is discounted
)

// coverage is BM25 by slot, with the score of a document of average length that holds each term
// of the query once.
type coverage struct {
	scores []float64
	full   float64
}

// share is about 1 for a document that covers the query, whatever the query and the index.
func (c coverage) share(slot int) float64 {
	if c.full == 0 {
		return 0
	}
	return c.scores[slot] / c.full
}

// wordCoverage scores the documents by the words of a bag.
func (x *Index[K]) wordCoverage(query Bag) coverage {
	c := coverage{scores: make([]float64, len(x.entries))}
	x.coverWords(&c, query)
	return c
}

func (x *Index[K]) coverWords(c *coverage, query Bag) {
	for term := range query.all() {
		if r, size := utf8.DecodeRune(term); size == len(term) && isIdeograph(r) {
			x.cover(c, ideographTerm(r), 1)
		} else if !isConcept(term) {
			x.cover(c, string(term), 1)
		}
	}
}

// topicCoverage scores the documents by the concepts of a query. Each of the query's words adds
// a little to what there is to cover, so that one known word does not speak for a whole sentence.
func (x *Index[K]) topicCoverage(query string) coverage {
	const wordWeight = 0.2
	c := coverage{make([]float64, len(x.entries)), wordWeight * wordCount(query) * x.rarity(1)}
	for _, t := range topics(query) {
		x.cover(&c, t.concept.term, t.weight)
	}
	return c
}

// cover adds one term of a query.
func (x *Index[K]) cover(c *coverage, term string, weight float64) {
	var list postings
	if p := x.postings[term]; p != nil {
		list = *p
	}
	weight *= x.rarity(x.holders(list))
	c.full += weight
	average := max(x.length/float64(x.Len()), countUnit)
	for slot, units := range list.all() {
		if e := &x.entries[slot]; e.live {
			count := float64(units) * countUnit
			discount := 1 - lengthWeight + lengthWeight*float64(e.length)/average
			c.scores[slot] += weight * count * (saturation + 1) / (count + saturation*discount)
		}
	}
}

// holders counts the documents of a list that have not been removed.
func (x *Index[K]) holders(list postings) (n int) {
	for slot := range list.all() {
		if x.entries[slot].live {
			n++
		}
	}
	return n
}

// rarity is the inverse document frequency of a term that n documents hold. A term that none
// holds counts as the rarest that one does, so that it does not drown the rest in a small index.
func (x *Index[K]) rarity(n int) float64 {
	n = max(n, 1)
	return math.Log(1 + (float64(x.Len()-n)+0.5)/(float64(n)+0.5))
}
