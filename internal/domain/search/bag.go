package search

import (
	"encoding/binary"
	"iter"
	"maps"
	"math"
	"slices"
)

// Field is one part of a document. Each of its words counts Weight times; 0 means once.
type Field struct {
	Text   string
	Weight float64
}

// Bag is the terms of a document with their weighted counts. It is its own stored form: an
// index is built several times faster from stored bags than from text. It shows the words of
// the text, so it needs the same protection.
type Bag []byte

const (
	// bagVersion is the first byte of a bag. It changes whenever a text would get other terms.
	bagVersion = 1
	// countUnit is the step in which weighted counts are kept.
	countUnit = 1.0 / 8
)

// Analyzer turns texts into bags, and remembers the stems that it has worked out, which makes
// a large batch much faster. The zero value is ready. It serves one goroutine.
type Analyzer struct {
	stems   map[string]string
	scratch []string
}

// Analyze returns the bag of a single document.
func Analyze(fields ...Field) Bag {
	var a Analyzer
	return a.Analyze(fields...)
}

// Analyze returns the bag of a document.
func (a *Analyzer) Analyze(fields ...Field) Bag {
	counts := map[string]float64{}
	for _, field := range fields {
		weight := field.Weight
		if weight <= 0 {
			weight = 1
		}
		a.scratch = a.terms(a.scratch[:0], field.Text)
		for _, term := range a.scratch {
			counts[term] += weight
		}
	}
	bag := Bag{bagVersion}
	for _, term := range slices.Sorted(maps.Keys(counts)) {
		bag = append(append(bag, byte(len(term))), term...)
		bag = binary.AppendUvarint(bag, uint64(math.Ceil(counts[term]/countUnit)))
	}
	return bag
}

// Current reports whether a stored bag was made the way that queries are now analysed.
// If not, analyse its text again.
func (b Bag) Current() bool { return len(b) > 0 && b[0] == bagVersion }

// all yields each term with its count in units, and stops where a bag is damaged.
func (b Bag) all() iter.Seq2[[]byte, uint64] {
	return func(yield func([]byte, uint64) bool) {
		for rest := b[min(1, len(b)):]; len(rest) > 0; {
			end := 1 + int(rest[0])
			if end > len(rest) {
				return
			}
			count, size := binary.Uvarint(rest[end:])
			if size <= 0 || !yield(rest[1:end], count) {
				return
			}
			rest = rest[end+size:]
		}
	}
}
