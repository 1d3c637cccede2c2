package oracle

import (
	"strings"
	"testing"
)

func TestDifferencesAreCountedAndPrintedBothWays(t *testing.T) {
	ours := edgeSet{{"a", "b"}: true, {"a", "c"}: true}
	theirs := edgeSet{{"a", "b"}: true, {"a", "d"}: true, {"b", "d"}: true, {"c", "d"}: true}
	c := comparison{corpus: "shop", tool: "peer", ours: len(ours), theirs: len(theirs), missing: theirs.without(ours), extra: ours.without(theirs)}
	var out strings.Builder
	report(&out, []comparison{c}, 1)
	for _, want := range []string{"| shop | peer | 4 | 2 | 25.00% | 50.00% |", "only peer (3):\n- a -> d\n\n", "only abumi (1):\n- a -> c\n"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in:\n%s", want, &out)
		}
	}
	if c.shortfall(oracle{recall: 0.25, precision: 0.5}) != nil || c.shortfall(oracle{recall: 0.3}) == nil || c.shortfall(oracle{precision: 0.6}) == nil {
		t.Error("a threshold is not held")
	}
}
