package search

import (
	"encoding/binary"
	"iter"
	"maps"
	"math"
	"slices"

	"golang.org/x/text/unicode/norm"
)

// Field is one part of a document. Each of its words counts Weight times; 0 means once.
type Field struct {
	Text   string
	Weight float64
}

// Bag is the terms and the concepts of a document with their weighted counts. It is its own stored form: an
// index is built several times faster from stored bags than from text. It shows the words of
// the text, so it needs the same protection.
type Bag []byte

const (
	// analysisVersion goes up whenever a change to the code would give a text other terms.
	analysisVersion = 3
	// A bag starts with a stamp of the analysis and the glossary that made it.
	stampSize = 4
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
		text := norm.NFKC.String(field.Text)
		a.scratch = a.terms(a.scratch[:0], text)
		for _, term := range a.scratch {
			counts[term] += weight
		}
		for _, r := range text {
			if isIdeograph(r) {
				counts[ideographTerm(r)] += weight
			}
		}
		for _, m := range mentions(text) {
			for _, s := range m.senses {
				counts[s.concept.term] += weight
			}
		}
	}
	bag := binary.LittleEndian.AppendUint32(nil, stamp())
	for _, term := range slices.Sorted(maps.Keys(counts)) {
		bag = append(append(bag, byte(len(term))), term...)
		bag = binary.AppendUvarint(bag, uint64(math.Ceil(counts[term]/countUnit)))
	}
	return bag
}

// Current reports whether a stored bag was made the way that queries are now analysed.
// If not, analyse its text again.
func (b Bag) Current() bool {
	return len(b) >= stampSize && binary.LittleEndian.Uint32(b) == stamp()
}

func stamp() uint32 { return glossaryChecksum() + analysisVersion }

// all yields each term with its count in units, and stops where a bag is damaged.
func (b Bag) all() iter.Seq2[[]byte, uint64] {
	return func(yield func([]byte, uint64) bool) {
		for rest := b[min(stampSize, len(b)):]; len(rest) > 0; {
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
