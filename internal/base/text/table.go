package text

import (
	"strings"

	"golang.org/x/text/width"
)

// Table adds rows of equal length under a heading, the first as the head. Its columns line up in a terminal too.
func (p *Page) Table(heading string, rows [][]string) {
	cell := func(s string) string { return strings.ReplaceAll(Line(s), "|", `\|`) }
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, s := range row {
			widths[i] = max(widths[i], Width(cell(s)))
		}
	}
	var table strings.Builder
	for n, row := range rows {
		for i, s := range row {
			table.WriteString("| " + cell(s) + strings.Repeat(" ", widths[i]-Width(cell(s))+1))
		}
		if table.WriteString("|\n"); n == 0 {
			for _, w := range widths {
				table.WriteString("|" + strings.Repeat("-", w+2))
			}
			table.WriteString("|\n")
		}
	}
	p.block("## " + Line(heading) + "\n" + table.String())
}

// Width returns the columns that s takes in a terminal, where a character such as 鐙 takes two.
func Width(s string) int {
	columns := 0
	for _, r := range s {
		columns++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			columns++
		}
	}
	return columns
}
