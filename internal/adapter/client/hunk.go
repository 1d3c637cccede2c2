package client

import (
	"strings"
	"unicode"
)

// maxComparisons bounds the search for one file's hunks, which a file of
// repeated lines makes quadratic.
const maxComparisons = 20_000_000

// applyHunks places each hunk after the one before it, as the clients do.
func applyHunks(before string, hunks []hunk) (string, Certainty) {
	s := seeker{budget: maxComparisons, certainty: Exact}
	if before != "" {
		s.lines = strings.Split(strings.TrimSuffix(before, "\n"), "\n")
	}
	var out, appended []string
	copied, from := 0, 0
	for _, h := range hunks {
		if anchor := strings.TrimSpace(h.anchor); anchor != "" {
			at := s.find([]string{h.anchor}, from, false)
			if at < 0 {
				s.certainty = Likely // one client refuses the patch, another ignores the anchor
			}
			from = max(from, at+1)
		}
		if len(h.old) == 0 {
			if h.changes {
				s.certainty = Likely // one client appends, another inserts at the anchor
				appended = h.render(appended, nil)
			}
			continue
		}
		at, n := s.place(h, from)
		if at < 0 {
			return before, Unknown
		}
		out = h.render(append(out, s.lines[copied:at]...), s.lines[at:at+n])
		copied, from = at+n, at+n
	}
	out = append(append(out, s.lines[copied:]...), appended...)
	if len(out) == 0 {
		return "", s.certainty
	}
	return strings.Join(out, "\n") + "\n", s.certainty
}

// render appends the hunk's lines to out, given the lines of the file that it matched.
func (h hunk) render(out, matched []string) []string {
	for _, line := range h.lines {
		switch {
		case line.kept < 0:
			out = append(out, line.added)
		case line.kept < len(matched):
			out = append(out, matched[line.kept])
		}
	}
	return out
}

type seeker struct {
	lines     []string
	budget    int
	certainty Certainty
}

// place finds a hunk's old lines. A last empty one may be only the end of the line before it.
func (s *seeker) place(h hunk, from int) (at, n int) {
	n = len(h.old)
	if at = s.find(h.old, from, h.atEnd); at < 0 && h.old[n-1] == "" {
		n--
		at = s.find(h.old[:n], from, h.atEnd)
	}
	return at, n
}

// find gives the first match of want from the line from on, or -1. It ignores
// more with each pass: nothing, trailing space, indentation, typography.
func (s *seeker) find(want []string, from int, atEnd bool) int {
	last := len(s.lines) - len(want)
	for pass, fold := range []func(string) string{
		func(line string) string { return line },
		func(line string) string { return strings.TrimRightFunc(line, unicode.IsSpace) },
		strings.TrimSpace,
		func(line string) string { return strings.Map(plain, strings.TrimSpace(line)) },
	} {
		at := from
		if atEnd && last >= from && s.matches(want, last, fold) {
			at = last
		}
		for ; at <= last && s.budget > 0; at++ {
			if s.matches(want, at, fold) {
				if pass > 0 {
					s.certainty = Likely
				}
				return at
			}
		}
	}
	return -1
}

func (s *seeker) matches(want []string, at int, fold func(string) string) bool {
	for i, line := range want {
		s.budget -= 1 + (len(line)+len(s.lines[at+i]))/32
		if fold(s.lines[at+i]) != fold(line) {
			return false
		}
	}
	return true
}
