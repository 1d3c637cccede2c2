package search

import (
	"cmp"
	"math"
	"slices"
)

// Query says what to look for.
type Query[K comparable] struct {
	Text    string
	Meaning Meaning      // of Text, from a Reader; without it, words and the glossary rank
	Filter  func(K) bool // which documents may be returned; nil allows all
	Limit   int          // the most hits to return; 0 returns all
}

// Hit is a document that has something to do with a query.
type Hit[K comparable] struct {
	Key K
	// Score runs from 0 to 1 and means the same for every query, so it can be compared with
	// Relevant, summed, or multiplied by a prior. Equal documents have equal scores.
	Score float64
	// Words is BM25, scaled so that holding each term of the query once gives about 1.
	Words float64
	// Meaning is how far the document's meaning stands out from the rest, in standard deviations.
	Meaning float64
}

// Relevant is the score from which a hit is worth showing. If the best is below it, nothing fits.
const Relevant = 0.15

// Search returns the documents that share a word or some meaning with the query, best first,
// and among equals the one put last.
func (x *Index[K]) Search(q Query[K]) []Hit[K] {
	if x.Len() == 0 {
		return nil
	}
	words, topics := x.wordScores(Analyze(Field{Text: q.Text})), x.topicScores(q.Text)
	literal, gist := x.standOut(q.Meaning.literal), x.standOut(q.Meaning.gist)
	top := shortlist[K]{limit: q.Limit, filter: q.Filter}
	for slot := range slices.Backward(x.entries) {
		meaning := max(gist[slot], literal[slot]-1)
		if evidence := 4*words[slot] + 2*topics[slot] + max(0, meaning-1); evidence > 0 {
			top.offer(Hit[K]{x.entries[slot].key, 1 - math.Exp(-evidence/6), words[slot], meaning})
		}
	}
	return top.sorted()
}

// Similar returns up to limit documents that say much the same as doc, closest first. Score is
// the likeness from 0 to 1. Likeness is no proof of sameness: a statement and its negation
// are very alike. A nil filter allows all.
func (x *Index[K]) Similar(doc Document, limit int, filter func(K) bool) []Hit[K] {
	if x.Len() == 0 {
		return nil
	}
	top := shortlist[K]{limit: limit, filter: filter}
	for slot, words := range slices.Backward(x.wordScores(doc.Words)) {
		e := &x.entries[slot]
		if cosine := doc.Vector.Cosine(e.vector); words >= 0.6 || cosine >= 0.85 {
			top.offer(Hit[K]{Key: e.key, Score: min(1, max(words, cosine)), Words: words})
		}
	}
	return top.sorted()
}

// shortlist keeps the best hits that pass a filter, without sorting all that it is offered.
type shortlist[K comparable] struct {
	limit  int
	filter func(K) bool
	hits   []Hit[K]
	cutoff float64
}

func (s *shortlist[K]) offer(hit Hit[K]) {
	if !(hit.Score > s.cutoff) || s.filter != nil && !s.filter(hit.Key) {
		return
	}
	if s.hits = append(s.hits, hit); s.limit > 0 && len(s.hits)/2 >= s.limit {
		s.cutoff = s.sorted()[s.limit-1].Score
	}
}

func (s *shortlist[K]) sorted() []Hit[K] {
	slices.SortStableFunc(s.hits, func(a, b Hit[K]) int { return cmp.Compare(b.Score, a.Score) })
	if s.limit > 0 {
		s.hits = s.hits[:min(s.limit, len(s.hits))]
	}
	return s.hits
}
