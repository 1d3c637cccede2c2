// Package search ranks documents against a query by their words and their meaning together.
// It is the one ranker behind recall and context, and it knows nothing of what it ranks.
package search

import (
	"encoding/binary"
	"iter"

	"abumi/internal/base/vector"
)

// Document is what an index knows of one thing. Without a vector it is ranked by its words.
type Document struct {
	Words  Bag
	Vector vector.Vector
}

// Index holds documents in memory under keys of the caller's choice. The zero value is empty
// and ready. Any number of goroutines may search it while none changes it.
type Index[K comparable] struct {
	slots    map[K]int
	entries  []entry[K] // by slot, in the order added; removed ones stay until compact
	postings map[string]*postings
	length   float64 // of all live documents
}

type entry[K comparable] struct {
	key    K
	vector vector.Vector
	length float32
	live   bool
}

// Len returns the number of documents.
func (x *Index[K]) Len() int { return len(x.slots) }

// Put adds a document, in place of any that has the key. The index keeps the vector's bytes.
func (x *Index[K]) Put(key K, doc Document) {
	if x.slots == nil {
		x.slots, x.postings = map[K]int{}, map[string]*postings{}
	}
	x.Remove(key)
	slot, length := len(x.entries), float32(0)
	for term, count := range doc.Words.all() {
		list := x.postings[string(term)]
		if list == nil {
			list = new(postings)
			x.postings[string(term)] = list
		}
		list.add(slot, count)
		if !isConcept(term) {
			length += float32(count) * countUnit
		}
	}
	x.slots[key] = slot
	x.entries = append(x.entries, entry[K]{key: key, vector: doc.Vector, length: length, live: true})
	x.length += float64(length)
}

// SetVector gives the document with this key, if there is one, its vector.
func (x *Index[K]) SetVector(key K, v vector.Vector) {
	if slot, ok := x.slots[key]; ok {
		x.entries[slot].vector = v
	}
}

// Remove takes out the document with this key, if there is one.
func (x *Index[K]) Remove(key K) {
	slot, ok := x.slots[key]
	if !ok {
		return
	}
	x.length -= float64(x.entries[slot].length)
	x.entries[slot] = entry[K]{}
	delete(x.slots, key)
	if len(x.entries) > 2*len(x.slots) {
		x.compact()
	}
}

// compact frees the slots of removed documents. It runs when they are the majority, which
// keeps the cost of a removal constant on average.
func (x *Index[K]) compact() {
	moved := make([]int, len(x.entries))
	kept := make([]entry[K], 0, len(x.slots))
	for slot, e := range x.entries {
		if e.live {
			moved[slot], x.slots[e.key] = len(kept), len(kept)
			kept = append(kept, e)
		}
	}
	for term, old := range x.postings {
		var list postings
		for slot, count := range old.all() {
			if x.entries[slot].live {
				list.add(moved[slot], count)
			}
		}
		if *old = list; list.data == nil {
			delete(x.postings, term)
		}
	}
	x.entries = kept
}

// postings lists the documents that hold a term: for each, the distance from the slot before
// and the count, as varints.
type postings struct {
	data []byte
	last int
}

func (p *postings) add(slot int, count uint64) {
	p.data = binary.AppendUvarint(binary.AppendUvarint(p.data, uint64(slot-p.last)), count)
	p.last = slot
}

func (p *postings) all() iter.Seq2[int, uint64] {
	return func(yield func(int, uint64) bool) {
		for slot, rest := 0, p.data; len(rest) > 0; {
			distance, n := binary.Uvarint(rest)
			count, m := binary.Uvarint(rest[n:])
			slot, rest = slot+int(distance), rest[n+m:]
			if !yield(slot, count) {
				return
			}
		}
	}
}
