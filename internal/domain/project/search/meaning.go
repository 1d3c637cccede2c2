package search

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"abumi/internal/base/vector"
)

// Meaning is what a query means, ready to be compared with the vectors of documents.
// The zero value is no meaning.
type Meaning struct {
	literal   vector.Vector   // the query as it was written: finds texts of its own shape
	gist      vector.Vector   // the query explained, less what all short queries share: finds notes about it
	unrelated []vector.Vector // of the sample notes
}

// Reader works out the meaning of queries with one embedding model. Models differ in how alike
// they find unrelated texts, so it first measures that on a few texts of its own. It is safe for
// concurrent use; keep it for as long as the model.
type Reader struct {
	// Samples embeds the reader's own texts, which are the same each time. It may be replaced before first use.
	Samples Embed
	embed   Embed

	mu      sync.Mutex
	typical []float32       // the mean of the sample queries
	notes   []vector.Vector // of the sample notes
}

// Embed gives a vector for each text.
type Embed func(context.Context, []string) ([]vector.Vector, error)

// NewReader returns a reader that uses embed, which must also have made the documents' vectors.
func NewReader(embed Embed) *Reader { return &Reader{Samples: embed, embed: embed} }

// Read returns the meaning of a query.
func (r *Reader) Read(ctx context.Context, query string) (Meaning, error) {
	if strings.TrimSpace(query) == "" {
		return Meaning{}, nil
	}
	if err := r.calibrate(ctx); err != nil {
		return Meaning{}, fmt.Errorf("embed the query: %w", err)
	}
	vectors, err := r.embed(ctx, slices.Compact([]string{query, explain(query)}))
	if err != nil {
		return Meaning{}, fmt.Errorf("embed the query: %w", err)
	}
	gist := vectors[len(vectors)-1].Values()
	for i := range min(len(gist), len(r.typical)) {
		gist[i] -= r.typical[i]
	}
	return Meaning{literal: vectors[0], gist: vector.New(gist), unrelated: r.notes}, nil
}

func (r *Reader) calibrate(ctx context.Context) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.notes != nil {
		return nil
	}
	queries := strings.Split(sampleQueries, "\n")
	vectors, err := r.Samples(ctx, slices.Concat(queries, strings.Split(sampleNotes, "\n")))
	if err != nil {
		return err
	}
	for _, v := range vectors[:len(queries)] {
		for i, x := range v.Values() {
			if i == len(r.typical) {
				r.typical = append(r.typical, 0)
			}
			r.typical[i] += x / float32(len(queries))
		}
	}
	r.notes = vectors[len(queries):]
	return nil
}

// sampleWeight is how many documents a sample note counts for. With less, the right answers of a
// small index would widen the spread so much that they could not stand out from it.
const sampleWeight = 8

// leastDeviation keeps the noise among cosines that are all alike from standing out.
const leastDeviation = 0.01

// spread gathers the mean and the deviation of some cosines.
type spread struct{ n, sum, squares float64 }

func (s *spread) add(x, times float64) {
	s.n, s.sum, s.squares = s.n+times, s.sum+times*x, s.squares+times*x*x
}

func (s spread) mean() float64 { return s.sum / s.n }

func (s spread) deviation() float64 {
	return math.Sqrt(max(0, s.squares/s.n-s.mean()*s.mean()))
}

// standOut returns by slot how many deviations a document's cosine lies above the usual one,
// and 0 for a document without a vector. The sample notes count as documents, so that the
// measure holds in an index of one.
func (x *Index[K]) standOut(v vector.Vector, unrelated []vector.Vector) []float64 {
	if v == nil {
		return nil
	}
	scores := make([]float64, len(x.entries))
	var all spread
	for _, note := range unrelated {
		all.add(v.Cosine(note), sampleWeight)
	}
	for slot := range x.entries {
		if w := x.entries[slot].vector; v.Comparable(w) {
			scores[slot] = v.Cosine(w)
			all.add(scores[slot], 1)
		}
	}
	mean, deviation := all.mean(), max(all.deviation(), leastDeviation)
	for slot := range x.entries {
		if v.Comparable(x.entries[slot].vector) {
			scores[slot] = (scores[slot] - mean) / deviation
		}
	}
	return scores
}

// offCentre turns a direction away from the middle of the documents. Those that lie there are a
// little like everything, and in a large index some would crowd out the answer to any short query.
func (x *Index[K]) offCentre(v vector.Vector) vector.Vector {
	const (
		strength = 0.4
		crowd    = 200 // documents at which half of the strength applies
		sample   = 256 // documents that are enough to find the middle
	)
	if v == nil {
		return nil
	}
	stride := max(1, x.Len()/sample)
	var picked []vector.Vector
	seen := 0
	for slot := range x.entries {
		if w := x.entries[slot].vector; v.Comparable(w) {
			if seen++; seen%stride == 0 {
				picked = append(picked, w)
			}
		}
	}
	values := v.Values()
	for _, w := range picked {
		weight := strength * float32(seen) / float32(seen+crowd) / float32(len(picked))
		for i, value := range w.Values() {
			values[i] -= weight * value
		}
	}
	return vector.New(values)
}
