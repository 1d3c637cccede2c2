package search

import (
	"math"
	"slices"
)

const (
	// convincing is the score of a hit that leaves no need for guesses.
	convincing = 0.25
	// guesses is the length up to which a list without such a hit is filled.
	guesses = 5
)

// Answer returns the hits to show to somebody who asked: those that are relevant, and if none of them
// convinces, the closest in meaning, marked Loose. A paraphrase that shares no word with the query
// seldom stands out far enough to be relevant, though it is mostly among the first few.
func (x *Index[K]) Answer(q Query[K]) []Hit[K] {
	hits := x.Search(q)
	weak := slices.IndexFunc(hits, func(h Hit[K]) bool { return h.Score < Relevant })
	if weak < 0 {
		return hits
	}
	shown := hits[:weak]
	if hits[0].Score >= convincing {
		return shown
	}
	for _, hit := range hits[weak:max(weak, min(len(hits), guesses))] {
		if hit.Loose = true; x.isClose(q.Meaning, hit) {
			shown = append(shown, hit)
		}
	}
	return shown
}

// isClose tells a paraphrase from the nearest of some unrelated documents. The cosine with the gist
// does that better than standing out does: something always stands out, but the cosine stays near 0.
func (x *Index[K]) isClose(m Meaning, hit Hit[K]) bool {
	const leastMeaning, leastCosine, luck = 0.5, 0.04, 0.02
	cosine := m.gist.Cosine(x.entries[x.slots[hit.Key]].vector)
	return hit.Meaning >= leastMeaning && cosine >= leastCosine+luck*math.Log(float64(x.Len()+1))
}
