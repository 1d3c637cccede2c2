package measure

import (
	"fmt"
	"strings"
	"time"
)

// Table lays results out in Markdown under a heading. The ratios are to the first
// result, so with abumi first a larger one is better for abumi.
func Table(title string, results []Result) string {
	var b strings.Builder
	fmt.Fprintf(&b, "### %s\n\n", title)
	b.WriteString("| | Wall ms | CPU ms | Peak MB | Wall ratio | CPU ratio | Memory ratio |\n|---|--:|--:|--:|--:|--:|--:|\n")
	for _, r := range results {
		base := results[0]
		fmt.Fprintf(&b, "| %s | %.1f | %.1f | %.0f | %s | %s | %s |\n", r.Name, millis(r.Wall), millis(r.CPU), float64(r.Memory)/1e6,
			ratio(r.Wall, base.Wall), ratio(r.CPU, base.CPU), ratio(r.Memory, base.Memory))
	}
	return b.String()
}

func millis(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func ratio[T ~int64](value, base T) string {
	if base == 0 {
		return "n/a"
	}
	return fmt.Sprintf("%.1fx", float64(value)/float64(base))
}
