package search

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// topic is a concept that a query is about, and how surely.
type topic struct {
	concept *concept
	weight  float64
}

// topics returns the concepts of a query, each once.
func topics(query string) []topic {
	var list []topic
	found := mentions(norm.NFKC.String(query))
	for i, m := range found {
		for _, s := range m.senses {
			weight := 1.0
			if !s.named {
				weight = knob("qcue", 0.3)
			}
			if isPartOfAnother(found, i) {
				weight *= knob("part", 0.3)
			}
			if s.concept.cues == "" {
				weight *= knob("plain", 0.6)
			}
			if at := slices.IndexFunc(list, func(t topic) bool { return t.concept == s.concept }); at >= 0 {
				list[at].weight = max(list[at].weight, weight)
			} else {
				list = append(list, topic{s.concept, weight})
			}
		}
	}
	return list
}

// isPartOfAnother reports whether found[i] lies within a longer mention, as "memory" does in
// "memory leak". Phrases are short, so only near neighbours can hold it.
func isPartOfAnother(found []mention, i int) bool {
	const near = 8
	m := found[i]
	return slices.ContainsFunc(found[max(0, i-near):min(len(found), i+near)], func(o mention) bool {
		return o.start <= m.start && m.end <= o.end && o.end-o.start > m.end-m.start
	})
}

// explain returns the query followed by other words for what it names, which tell a small
// model what a term of the trade means.
func explain(query string) string {
	var words []string
	for _, t := range topics(query) {
		if t.weight < 1 {
			continue
		}
		for phrase := range strings.SplitSeq(t.concept.names+", "+t.concept.cues, ", ") {
			if utf8.RuneCountInString(phrase) == len(phrase) && !slices.Contains(words, phrase) {
				words = append(words, phrase)
			}
		}
	}
	if len(words) == 0 {
		return query
	}
	return query + ": " + strings.Join(words, ", ")
}

// topicScores returns by slot how much of the query's topics each document covers.
func (x *Index[K]) topicScores(query string) []float64 {
	scores := make([]float64, len(x.entries))
	counts := make([]float64, len(x.entries))
	average := x.length / float64(x.Len())
	var total float64
	var found []match
	var slots []int
	cue, b, k := knob("cue", 0.6), knob("b2", 0.75), knob("k2", 1.2)
	for _, t := range topics(query) {
		found = x.matches(found[:0], t.concept.named)
		named := len(found)
		found, slots = x.matches(found, t.concept.suggested), slots[:0]
		for i, m := range found {
			if counts[m.slot] == 0 {
				slots = append(slots, m.slot)
			}
			if i >= named {
				m.count *= cue
			}
			counts[m.slot] += m.count
		}
		weight := t.weight * x.rarity(len(slots))
		total += weight
		for _, slot := range slots {
			discount := 1 - b + b*float64(x.entries[slot].length)/average
			scores[slot] += weight * counts[slot] * (k + 1) / (counts[slot] + k*discount)
			counts[slot] = 0
		}
	}
	total += knob("pad", 0.2) * x.rarity(1) * float64(len(Terms(query)))
	if total > 0 {
		for slot := range scores {
			scores[slot] /= total
		}
	}
	return scores
}

func knob(_ string, value float64) float64 { return value }
