// Package lists adds to package slices what abumi does with lists in many places.
package lists

import (
	"cmp"
	"slices"
)

// First returns the first n items, or all if there are fewer. It does not copy them.
func First[S ~[]E, E any](items S, n int) S { return items[:min(len(items), n)] }

// Set returns a copy of the items in order, each once.
func Set[E cmp.Ordered](items []E) []E { return slices.Compact(slices.Sorted(slices.Values(items))) }

// AppendNew appends the items that are neither zero nor in the list yet. It is for short lists.
func AppendNew[E comparable](list []E, items ...E) []E {
	var zero E
	for _, item := range items {
		if item != zero && !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// TrueFirst compares for a sort that puts true before false.
func TrueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
