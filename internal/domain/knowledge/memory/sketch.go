package memory

import (
	"bytes"
	"hash/crc32"
	"slices"
)

// lineSet is the sorted hashes of a text's lines. It is blind to spacing, to the
// order of lines and to those that say little, so formatting does not change it.
type lineSet []uint32

func linesOf(content []byte) lineSet {
	const shortest = 4 // "}", "end" and the like are in every file
	var (
		set  lineSet
		bare []byte
	)
	for line := range bytes.Lines(content) {
		bare = bare[:0]
		for _, b := range line {
			if b > ' ' && b != '"' && b != '\'' && b != ';' && b != ',' {
				bare = append(bare, b)
			}
		}
		if len(bare) >= shortest {
			set = append(set, crc32.ChecksumIEEE(bare))
		}
	}
	return union(set)
}

func union(sets ...lineSet) lineSet {
	all := slices.Concat(sets...)
	slices.Sort(all)
	return slices.Compact(all)
}

func (s lineSet) has(line uint32) bool {
	_, found := slices.BinarySearch(s, line)
	return found
}

func (s lineSet) without(other lineSet) lineSet {
	return slices.DeleteFunc(slices.Clone(s), other.has)
}

// sample returns up to n of the lines. Being the least hashes, they are a fair pick.
func (s lineSet) sample(n int) lineSet { return slices.Clone(s[:min(len(s), n)]) }

// checksum is the same for the same lines, however they are spread over the sets.
func checksum(sets []lineSet) (sum uint32) {
	for _, set := range sets {
		for _, line := range set {
			sum += line
		}
	}
	return sum
}

// sketch is enough of a text to tell later how much of it is left.
type sketch struct {
	Lines  int     `json:"lines,omitempty"`
	Sample lineSet `json:"sample,omitempty"`
}

func sketchOf(sets ...lineSet) sketch {
	const size = 32
	var k sketch
	for _, s := range sets {
		k = sketch{k.Lines + len(s), union(k.Sample, s.sample(size)).sample(size)}
	}
	return k
}

// rewritten reports whether most of the text is gone from these sets, and more than a line or two.
func (k sketch) rewritten(now ...lineSet) bool {
	const fewestLost, mostLostShare = 3, 0.55
	lost := 0
	for _, line := range k.Sample {
		if !slices.ContainsFunc(now, func(s lineSet) bool { return s.has(line) }) {
			lost++
		}
	}
	return lost >= fewestLost && float64(lost) > mostLostShare*float64(len(k.Sample))
}

// outgrown reports whether the text has become a small part of what is there now.
func (k sketch) outgrown(now lineSet) bool {
	const factor, fewestAdded = 5, 50
	return len(now) >= factor*k.Lines && len(now)-k.Lines >= fewestAdded
}
