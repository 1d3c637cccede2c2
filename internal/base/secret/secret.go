// Package secret is the one detector of credentials in text: keys, tokens,
// private keys and passwords in URLs.
package secret

import (
	"cmp"
	"slices"
	"strings"
)

// Match is one secret, by byte offset.
type Match struct {
	Kind       string
	Start, End int
}

// Find returns the secrets in s in order, none overlapping.
func Find(s string) []Match {
	var all []Match
	for i, windows := range windowsOf(s) {
		for _, w := range windows {
			all = append(all, formats()[i].find(s, w)...)
		}
	}
	return joined(all)
}

func (f format) find(s string, w window) (found []Match) {
	for _, at := range f.pattern().FindAllStringSubmatchIndex(s[w.start:w.end], -1) {
		m := Match{Kind: f.kind, Start: w.start + at[2], End: w.start + at[3]}
		if (f.plausible == nil || f.plausible(s[m.Start:m.End])) && (f.excused == nil || !f.excused(s, m)) {
			found = append(found, m)
		}
	}
	return found
}

// joined sorts matches, and makes one of those that overlap.
func joined(all []Match) []Match {
	slices.SortStableFunc(all, func(a, b Match) int { return cmp.Compare(a.Start, b.Start) })
	var apart []Match
	for _, m := range all {
		if last := len(apart) - 1; last >= 0 && m.Start < apart[last].End {
			apart[last].End = max(apart[last].End, m.End)
			continue
		}
		apart = append(apart, m)
	}
	return apart
}

// Placeholder starts the text that stands where a secret was.
const Placeholder = "[REDACTED:"

// Redact returns s with each secret replaced by a placeholder that names its kind.
func Redact(s string) string { return Cover(s, Find(s)) }

// Uncovered returns a text that has been cleaned since it was checked, without
// any secret that colour codes or invisible characters had hidden from the check.
func Uncovered(checked, cleaned string) string {
	if cleaned == checked {
		return cleaned
	}
	return Redact(cleaned)
}

// Cover returns s with a placeholder for each of the matches, which may overlap. It reorders them.
func Cover(s string, matches []Match) string {
	if len(matches) == 0 || s == "" {
		return s
	}
	var out strings.Builder
	done := 0
	for _, m := range joined(matches) {
		out.WriteString(s[done:m.Start] + Placeholder + m.Kind + "]")
		done = m.End
	}
	return out.String() + s[done:]
}
