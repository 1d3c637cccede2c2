package oracle

import (
	"fmt"
	"io"
	"slices"
)

// edge joins two files, or two packages, by whatever names an oracle and abumi can share.
type edge struct{ from, to string }

type edgeSet map[edge]bool

func (s edgeSet) add(from, to string) { s[edge{from, to}] = true }

// without lists the edges of s that other lacks, in order.
func (s edgeSet) without(other edgeSet) []string {
	var rest []string
	for e := range s {
		if !other[e] {
			rest = append(rest, e.from+" -> "+e.to)
		}
	}
	slices.Sort(rest)
	return rest
}

type comparison struct {
	corpus, tool   string
	ours, theirs   int
	missing, extra []string
}

func (c comparison) recall() float64 { return 1 - float64(len(c.missing))/float64(c.theirs) }

func (c comparison) precision() float64 { return 1 - float64(len(c.extra))/float64(max(c.ours, 1)) }

func (c comparison) shortfall(o oracle) error {
	if c.recall() >= o.recall && c.precision() >= o.precision {
		return nil
	}
	return fmt.Errorf("found %.2f%% and confirmed %.2f%%, where %.1f%% and %.1f%% are required", 100*c.recall(), 100*c.precision(), 100*o.recall, 100*o.precision)
}

func report(out io.Writer, comparisons []comparison, show int) {
	fmt.Fprint(out, "| Corpus | Oracle | Its edges | abumi's | Found by abumi | Confirmed by the oracle |\n|---|---|--:|--:|--:|--:|\n")
	for _, c := range comparisons {
		fmt.Fprintf(out, "| %s | %s | %d | %d | %.2f%% | %.2f%% |\n", c.corpus, c.tool, c.theirs, c.ours, 100*c.recall(), 100*c.precision())
	}
	for _, c := range comparisons {
		list(out, c.corpus+", only "+c.tool, c.missing, show)
		list(out, c.corpus+", only abumi", c.extra, show)
	}
}

func list(out io.Writer, title string, edges []string, show int) {
	if len(edges) == 0 {
		return
	}
	fmt.Fprintf(out, "\n%s (%d):\n", title, len(edges))
	for _, e := range edges[:max(0, min(show, len(edges)))] {
		fmt.Fprintln(out, "-", e)
	}
}
