package lists

import (
	"slices"
	"testing"
)

func TestLists(t *testing.T) {
	items := []string{"b", "", "a", "b"}
	for name, c := range map[string]struct{ got, want []string }{
		"first":          {First(items, 1), []string{"b"}},
		"first of fewer": {First(items, 9), items},
		"set":            {Set(items), []string{"", "a", "b"}},
		"append new":     {AppendNew([]string{"a"}, items...), []string{"a", "b"}},
		"left as it was": {items, []string{"b", "", "a", "b"}},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("%s: got %q, want %q", name, c.got, c.want)
		}
	}
	if got := slices.SortedFunc(slices.Values([]bool{false, true, false}), TrueFirst); !slices.Equal(got, []bool{true, false, false}) {
		t.Errorf("sorted as %v", got)
	}
}
