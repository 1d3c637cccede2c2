package search

import "math"

// The usual constants of BM25.
const (
	saturation   = 1.2  // k1: how soon repeating a term stops helping
	lengthWeight = 0.75 // b: how much a long document is discounted
)

// match is a live document that holds a term.
type match struct {
	slot  int
	count float64
}

// matches appends the live documents that hold term to list.
func (x *Index[K]) matches(list []match, term string) []match {
	if p := x.postings[term]; p != nil {
		for slot, count := range p.all() {
			if x.entries[slot].live {
				list = append(list, match{slot, float64(count) * countUnit})
			}
		}
	}
	return list
}

// rarity is the inverse document frequency of a term that n documents hold. A term that none
// holds counts as the rarest that one does, so that it does not drown the rest in a small index.
func (x *Index[K]) rarity(n int) float64 {
	n = max(n, 1)
	return math.Log(1 + (float64(x.Len()-n)+0.5)/(float64(n)+0.5))
}

// wordScores returns BM25 by slot, scaled so that a document of average length that holds
// every term of the query once scores 1.
func (x *Index[K]) wordScores(query Bag) []float64 {
	scores := make([]float64, len(x.entries))
	average := x.length / float64(x.Len())
	var total float64
	var found []match
	for term := range query.all() {
		if isConcept(term) {
			continue
		}
		found = x.matches(found[:0], string(term))
		weight := x.rarity(len(found))
		total += weight
		for _, m := range found {
			discount := 1 - lengthWeight + lengthWeight*float64(x.entries[m.slot].length)/average
			scores[m.slot] += weight * m.count * (saturation + 1) / (m.count + saturation*discount)
		}
	}
	if total > 0 {
		for slot := range scores {
			scores[slot] /= total
		}
	}
	return scores
}
