package search

import (
	"cmp"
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
	// Loose is set by [Index.Answer] on a hit whose Score is below Relevant.
	Loose bool
}

// Relevant is the score from which a hit is worth showing. If the best is below it, nothing fits.
const Relevant = 0.05

// Search returns the documents that share a word, a concept or some meaning with the query,
// best first, and among equals the one put last.
func (x *Index[K]) Search(q Query[K]) []Hit[K] {
	if x.Len() == 0 {
		return nil
	}
	e := x.gather(q.Text, q.Meaning)
	top := shortlist[K]{limit: q.Limit, filter: q.Filter}
	for slot := range slices.Backward(x.entries) {
		doc := &x.entries[slot]
		var total, meaning float64
		if !q.Meaning.literal.Comparable(doc.vector) {
			total = e.fromWords(slot) + e.fromTopics(slot)
		} else if meaning = e.meaning(slot); meaning > 0 || e.words.share(slot) > 0 || e.topics.share(slot) > 0 {
			total = e.total(slot)
		}
		if total > 0 {
			top.offer(Hit[K]{Key: doc.key, Score: score(total), Words: e.words.share(slot), Meaning: meaning})
		}
	}
	return top.sorted()
}

// From either of these, two documents are similar.
const (
	similarWords  = 0.6
	similarCosine = 0.82
)

// Similar returns up to limit documents that say much the same as doc, closest first. Score is
// the likeness from 0 to 1. Likeness is no proof of sameness: a statement and its negation
// are very alike. A nil filter allows all.
func (x *Index[K]) Similar(doc Document, limit int, filter func(K) bool) []Hit[K] {
	if x.Len() == 0 {
		return nil
	}
	top := shortlist[K]{limit: limit, filter: filter}
	words := x.wordCoverage(doc.Words)
	for slot := range slices.Backward(x.entries) {
		other := &x.entries[slot]
		share, cosine := words.share(slot), doc.Vector.Cosine(other.vector)
		if share >= similarWords || cosine >= similarCosine {
			top.offer(Hit[K]{Key: other.key, Score: max(min(1, share), cosine), Words: share})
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
