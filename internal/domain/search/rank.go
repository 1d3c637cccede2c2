package search

import (
	"cmp"
	"math"
	"slices"

	"abumi/internal/base/vector"
)

// Query says what to look for.
type Query[K comparable] struct {
	Text   string
	Vector vector.Vector // the meaning of Text; nil ranks by words alone
	Filter func(K) bool  // which documents may be returned; nil allows all
	Limit  int           // the most hits to return; 0 returns all
}

// Hit is a document that has something to do with a query.
type Hit[K comparable] struct {
	Key K
	// Score runs from 0 to 1 and means the same for every query, so it can be compared with
	// Relevant, summed, or multiplied by a prior. Equal documents have equal scores.
	Score float64
	// Words is BM25, scaled so that holding each term of the query once gives about 1.
	Words float64
	// Meaning is the cosine of the two vectors, or 0 if one is missing.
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
	var hits []Hit[K]
	for slot, words := range slices.Backward(x.wordScores(Analyze(Field{Text: q.Text}))) {
		e := &x.entries[slot]
		meaning := q.Vector.Cosine(e.vector)
		evidence := words + max(0, meaning-0.2)
		if evidence > 0 && (q.Filter == nil || q.Filter(e.key)) {
			hits = append(hits, Hit[K]{Key: e.key, Score: 1 - math.Exp(-evidence), Words: words, Meaning: meaning})
		}
	}
	return best(hits, q.Limit)
}

// Similar returns up to limit documents that say much the same as doc, closest first. Score is
// the likeness from 0 to 1. Likeness is no proof of sameness: a statement and its negation
// are very alike. A nil filter allows all.
func (x *Index[K]) Similar(doc Document, limit int, filter func(K) bool) []Hit[K] {
	if x.Len() == 0 {
		return nil
	}
	var hits []Hit[K]
	for slot, words := range slices.Backward(x.wordScores(doc.Words)) {
		e := &x.entries[slot]
		meaning := doc.Vector.Cosine(e.vector)
		if score := min(1, max(words, meaning)); score >= 0.6 && (filter == nil || filter(e.key)) {
			hits = append(hits, Hit[K]{Key: e.key, Score: score, Words: words, Meaning: meaning})
		}
	}
	return best(hits, limit)
}

func best[K comparable](hits []Hit[K], limit int) []Hit[K] {
	slices.SortStableFunc(hits, func(a, b Hit[K]) int { return cmp.Compare(b.Score, a.Score) })
	if limit > 0 && len(hits) > limit {
		hits = hits[:limit]
	}
	return hits
}
