package search

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
)

// stored is the words of an index as they are encoded. Its lists are packed, since a short process
// cannot afford an allocation for every term.
type stored[K comparable] struct {
	Keys     []K
	Lengths  []float32
	Terms    string
	Postings []byte
	Sizes    []byte // for each term, as varints: its length, that of its postings, and their last slot
	Count    int
}

// GobEncode stores the documents' words, without their vectors. It counts as a change to the index.
func (x *Index[K]) GobEncode() ([]byte, error) {
	if len(x.entries) > len(x.slots) {
		x.compact()
	}
	s := stored[K]{Count: len(x.postings)}
	for _, e := range x.entries {
		s.Keys, s.Lengths = append(s.Keys, e.key), append(s.Lengths, e.length)
	}
	var terms []byte
	for term, list := range x.postings {
		terms, s.Postings = append(terms, term...), append(s.Postings, list.data...)
		for _, n := range [...]int{len(term), len(list.data), list.last} {
			s.Sizes = binary.AppendUvarint(s.Sizes, uint64(n))
		}
	}
	s.Terms = string(terms)
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(s)
	return data.Bytes(), err
}

// GobDecode undoes [Index.GobEncode]. The caller vouches for the bytes, as with a checksum.
func (x *Index[K]) GobDecode(data []byte) error {
	var s stored[K]
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&s); err != nil {
		return err
	}
	*x = Index[K]{slots: make(map[K]int, len(s.Keys)), entries: make([]entry[K], len(s.Keys)), postings: make(map[string]*postings, s.Count)}
	for slot, key := range s.Keys {
		x.slots[key], x.entries[slot] = slot, entry[K]{key: key, length: s.Lengths[slot], live: true}
		x.length += float64(s.Lengths[slot])
	}
	next := func() int {
		n, size := binary.Uvarint(s.Sizes)
		s.Sizes = s.Sizes[max(size, 0):]
		return int(n)
	}
	lists := make([]postings, s.Count)
	for i := range lists {
		term, size, last := next(), next(), next()
		if term > len(s.Terms) || size > len(s.Postings) {
			return errors.New("the stored index is cut short")
		}
		lists[i] = postings{data: s.Postings[:size:size], last: last}
		x.postings[s.Terms[:term]] = &lists[i]
		s.Terms, s.Postings = s.Terms[term:], s.Postings[size:]
	}
	return nil
}
