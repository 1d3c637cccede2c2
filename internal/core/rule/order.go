package rule

import "slices"

// GravestFirst returns a copy of the set in order of severity, and within that as written.
func (s Set) GravestFirst() Set {
	return slices.SortedStableFunc(slices.Values(s), func(a, b *Rule) int { return b.Severity.Rank() - a.Severity.Rank() })
}
