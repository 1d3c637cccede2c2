package text

import (
	"fmt"
	"slices"
	"strings"
)

// Page builds Markdown in which no text can break out of its line. The zero value is empty.
type Page struct{ b strings.Builder }

// Title adds a top heading.
func (p *Page) Title(title string) { p.block("# " + Line(title) + "\n") }

// Paragraph adds a line of prose.
func (p *Page) Paragraph(s string) { p.block(Line(s) + "\n") }

// List adds the items that are not empty under a heading, or under none if that
// is "". With no items it adds nothing.
func (p *Page) List(heading string, items []string, further ...string) {
	var list strings.Builder
	for _, item := range slices.Concat(items, further) {
		if item != "" {
			list.WriteString("- " + Line(item) + "\n")
		}
	}
	switch {
	case list.Len() == 0:
	case heading == "":
		p.block(list.String())
	default:
		p.block("## " + Line(heading) + "\n" + list.String())
	}
}

// Append adds Markdown that was built elsewhere.
func (p *Page) Append(markdown string) {
	if markdown != "" {
		p.block(markdown)
	}
}

func (p *Page) block(s string) {
	if p.b.Len() > 0 {
		p.b.WriteByte('\n')
	}
	p.b.WriteString(s)
}

// String returns the Markdown.
func (p *Page) String() string { return p.b.String() }

// Strings returns each item in its own words.
func Strings[T fmt.Stringer](items []T) []string {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = item.String()
	}
	return lines
}

// Few keeps the first n lines, and adds one that counts the rest by their noun.
func Few(lines []string, n int, noun string) []string {
	if len(lines) <= n {
		return lines
	}
	return append(lines[:n:n], "and "+Count(len(lines)-n, "more "+noun))
}

// Some lists the first n items and counts the rest.
func Some(items []string, n int) string {
	if len(items) > n {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:n], ", "), len(items)-n)
	}
	return strings.Join(items, ", ")
}
