package search

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"abumi/internal/base/lists"
)

// What a mention in a query counts for, if it is not the name of a concept that has cues.
const (
	cueWeight      = 0.3 // it only suggests the concept
	everydayWeight = 0.3 // the concept is an everyday word with its translations
	partWeight     = 0.1 // it is part of a longer mention
)

// topic is a concept that a query is about, and how surely, up to 1.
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
				weight *= cueWeight
			}
			if s.concept.cues == "" {
				weight *= everydayWeight
			}
			if isPartOfAnother(found, i) {
				weight *= partWeight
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

// explain returns a short query followed by other words for what it names, which tell a small
// model what a term of the trade means.
func explain(query string) string {
	const mostPhrases, mostNames = 16, 3
	if brevity(query) == 0 {
		return query
	}
	named := slices.DeleteFunc(topics(query), func(t topic) bool { return t.weight < 1 })
	if len(named) == 0 {
		return query
	}
	var words []string
	for _, t := range named {
		names := englishPhrases(t.concept.names)
		phrases := slices.Concat(lists.First(names, mostNames), englishPhrases(t.concept.cues))
		words = append(words, phrases[:min(len(phrases), mostPhrases/len(named))]...)
	}
	return query + ": " + strings.Join(words, ", ")
}

func englishPhrases(phrases string) []string {
	return slices.DeleteFunc(strings.Split(phrases, ", "), func(p string) bool { return utf8.RuneCountInString(p) != len(p) })
}

// brevity is 1 for a query of up to three words, which names a subject, and falls to 0 at seven,
// which describe one well enough to need no help from the glossary.
func brevity(query string) float64 {
	const short, long = 3, 7
	return max(0, min(1, (long-wordCount(query))/(long-short)))
}

// wordCount is about the number of words in a query, stop words aside.
func wordCount(query string) float64 {
	const wordsInPair = 0.35
	var words float64
	for _, term := range Terms(query) {
		if first, _ := utf8.DecodeRuneInString(term); scriptOf(first) == unspaced {
			words += wordsInPair
		} else {
			words++
		}
	}
	return words
}
