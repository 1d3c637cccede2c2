package search

import (
	"embed"
	"hash/crc32"
	"io/fs"
	"strings"
	"sync"
)

// Each line of a glossary file is one concept: the names that it goes by, and after a bar the
// cues that only suggest it. Phrases are in lower case and in their base form, and the most
// telling come first.
//
//go:embed glossary/*.txt
var glossaryFiles embed.FS

// conceptMark and a concept's first name make its term. No word starts with it.
const conceptMark = '='

// glossary is a trie of phrases, one unit a step. Node 0 is the root.
type glossary struct {
	next   map[step]int
	senses [][]sense // by node: what the phrase that ends there stands for
}

// concept is one line of the glossary.
type concept struct {
	names, cues string // phrases, separated by commas
	term        string // what a text has that mentions it
}

// sense is a concept that a phrase names, or else suggests.
type sense struct {
	concept *concept
	named   bool
}

func isConcept(term []byte) bool {
	return len(term) > 0 && term[0] == conceptMark
}

type step struct {
	from int
	unit string
}

var glossaryText = sync.OnceValue(func() string {
	var all strings.Builder
	paths, _ := fs.Glob(glossaryFiles, "glossary/*.txt") // the pattern is constant
	for _, path := range paths {
		data, _ := glossaryFiles.ReadFile(path) // an embedded file is always there
		all.Write(data)
	}
	return all.String()
})

var glossaryChecksum = sync.OnceValue(func() uint32 {
	return crc32.ChecksumIEEE([]byte(glossaryText()))
})

var loadGlossary = sync.OnceValue(func() *glossary {
	const nodes = 12_000 // about as many as there will be
	g := &glossary{next: make(map[step]int, nodes), senses: make([][]sense, 1, nodes)}
	for line := range strings.Lines(glossaryText()) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		names, cues, _ := strings.Cut(line, " | ")
		first, _, _ := strings.Cut(names, ",")
		c := &concept{names, cues, string(conceptMark) + first}
		g.add(names, sense{c, true})
		g.add(cues, sense{c, false})
	}
	return g
})

func (g *glossary) add(phrases string, s sense) {
	var units []string
	for phrase := range strings.SplitSeq(phrases, ",") {
		node := 0
		units = appendUnits(units[:0], phrase)
		for _, unit := range units {
			child, ok := g.next[step{node, unit}]
			if !ok {
				child = len(g.senses)
				g.senses = append(g.senses, nil)
				g.next[step{node, unit}] = child
			}
			node = child
		}
		if node != 0 {
			g.senses[node] = append(g.senses[node], s)
		}
	}
}
