package operations

import (
	"fmt"
	"io"
	"strings"
	"time"

	"abumi/bench/measure"
)

// The goals, for all that is interactive.
const (
	mostAtUsualSize = 100 * time.Millisecond
	mostGrowth      = 10 // for ten times the input
)

// row is one sample through one interface.
type row struct{ name, via, long string }

// cell is its times at one size.
type cell struct {
	measure.Result
	first time.Duration // of the first call, which may have had caches to fill
}

type table struct {
	sizes []string // described
	rows  []row
	cells map[row]map[string]cell // by size
}

func (t *table) describe(size, description string) {
	t.sizes = append(t.sizes, fmt.Sprintf("- **%s**, %s\n", size, description))
}

func (t *table) add(r row, size string, c cell) {
	if t.cells == nil {
		t.cells = map[row]map[string]cell{}
	}
	if t.cells[r] == nil {
		t.rows, t.cells[r] = append(t.rows, r), map[string]cell{}
	}
	t.cells[r][size] = c
}

func (t *table) write(out io.Writer) {
	fmt.Fprintf(out, "### Every operation\n\n%s\nTimes are medians in ms, of wall time and (in brackets) CPU.\n\n", strings.Join(t.sizes, ""))
	fmt.Fprintln(out, "| | By | Small | Usual | First at the usual size | Large | Growth | |\n|---|---|--:|--:|--:|--:|--:|---|")
	interactive, slow, steep := 0, 0, 0
	for _, r := range t.rows {
		at, growth, marks := t.cells[r], 0.0, []string{}
		if at[usual].Wall > 0 {
			growth = float64(at[large].Wall) / float64(at[usual].Wall)
		}
		if r.long != "" {
			marks = append(marks, "not interactive: "+r.long)
		} else {
			if interactive++; at[usual].Wall > mostAtUsualSize {
				slow, marks = slow+1, append(marks, "**slow**")
			}
			if growth > mostGrowth {
				steep, marks = steep+1, append(marks, "**steep**")
			}
		}
		fmt.Fprintf(out, "| %s | %s | %s | %s | %s | %s | %s | %s |\n", r.name, r.via, at[small], at[usual],
			figure("%.0f", at[usual].first.Seconds()*1000), at[large], figure("%.1fx", growth), strings.Join(marks, ", "))
	}
	fmt.Fprintf(out, "\nOf %d interactive rows, %d are slow (over %s at the usual size), and %d are steep (over %d times that on the large project).\n",
		interactive, slow, mostAtUsualSize, steep, mostGrowth)
}

func (c cell) String() string {
	return figure("%.0f", c.Wall.Seconds()*1000) + figure(" (%.0f)", c.CPU.Seconds()*1000)
}

// figure leaves out what was not measured.
func figure(format string, value float64) string {
	if value == 0 {
		return ""
	}
	return fmt.Sprintf(format, value)
}
