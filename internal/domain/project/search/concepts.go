package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// mention is a phrase of the glossary at units[start:end] of a text.
type mention struct {
	start, end int
	senses     []sense
}

// mentions returns the phrases of the glossary in a normalised text, overlapping ones included,
// in the order of their starts.
func mentions(text string) []mention {
	units := appendUnits(nil, text)
	g := loadGlossary()
	var found []mention
	for start := range units {
		found = g.walk(found, units, 0, start, start)
	}
	edges := make([]uint8, len(units)+1)
	for _, m := range found {
		edges[m.start] |= opens
		edges[m.end] |= closes
	}
	return slices.DeleteFunc(found, func(m mention) bool { return insideLoanword(units, edges, m) })
}

// What mentions do at a place between two units.
const (
	opens = 1 << iota
	closes
)

// walk appends every phrase that goes on from node with units[at].
func (g *glossary) walk(found []mention, units []string, node, start, at int) []mention {
	if at == len(units) {
		return found
	}
	var buffer [4]string
	for _, form := range appendBaseForms(buffer[:0], units[at]) {
		if child, ok := g.next[step{node, form}]; ok {
			if senses := g.senses[child]; senses != nil {
				found = append(found, mention{start, at + 1, senses})
			}
			found = g.walk(found, units, child, start, at+1)
		}
	}
	return found
}

// insideLoanword reports whether a short mention is only a piece of a longer katakana word,
// as ログ (log) is of ログイン (login). Next to another mention it is part of a compound.
func insideLoanword(units []string, edges []uint8, m mention) bool {
	joined := func(at int) bool {
		return at > 0 && at < len(units) && isKatakana(units[at-1]) && isKatakana(units[at])
	}
	return m.end-m.start <= 3 &&
		(joined(m.start) && edges[m.start]&closes == 0 ||
			joined(m.end) && units[m.end] != "ー" && edges[m.end]&opens == 0)
}

func isKatakana(unit string) bool {
	r, _ := utf8.DecodeRuneInString(unit)
	return r == 'ー' || unicode.Is(unicode.Katakana, r)
}

// appendUnits appends the lower-case words of text, and each character of a script without spaces.
func appendUnits(units []string, text string) []string {
	for run, script := range runs(text) {
		if script == unspaced {
			units = slices.AppendSeq(units, strings.SplitSeq(run, ""))
			continue
		}
		for word := range identifierWords(run) {
			units = append(units, strings.ToLower(word))
		}
	}
	return units
}

// appendBaseForms appends a word and what it may be an inflection of. A stemmer would go too
// far here: it takes "container" to "contain" and "production" to "product".
func appendBaseForms(forms []string, word string) []string {
	forms = append(forms, word)
	if len(word) < 4 {
		return forms
	}
	if base, ok := cutAnySuffix(word, "ies", "ied"); ok {
		return append(forms, base+"y", word[:len(word)-1])
	}
	if base, ok := cutAnySuffix(word, "ing", "ed"); ok && len(base) > 2 {
		if base[len(base)-1] == base[len(base)-2] {
			return append(forms, base, base[:len(base)-1])
		}
		return append(forms, base, base+"e")
	}
	if base, ok := strings.CutSuffix(word, "s"); ok {
		forms = append(forms, base)
		if _, ok := cutAnySuffix(base, "se", "xe", "che", "she"); ok {
			forms = append(forms, base[:len(base)-1])
		}
	}
	return forms
}

func cutAnySuffix(word string, suffixes ...string) (string, bool) {
	for _, suffix := range suffixes {
		if base, ok := strings.CutSuffix(word, suffix); ok {
			return base, true
		}
	}
	return word, false
}
