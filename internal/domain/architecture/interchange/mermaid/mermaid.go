// Package mermaid draws a model as a Mermaid flowchart.
package mermaid

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"abumi/internal/base/text"
	"abumi/internal/core/model"
)

// Mermaid refuses a larger chart, and a chart cannot raise these limits itself.
const (
	maxEdges = 500
	maxText  = 50000
)

// Write draws the model, or with a focus that element and what it is related to. Where
// Mermaid would refuse so much, the deepest levels are folded, and the note says so.
func Write(m *model.Model, focus *model.Element) (chart []byte, note string) {
	depth := 0
	for _, e := range m.Elements() {
		depth = max(depth, level(e))
	}
	c := draw(m, focus, depth)
	for !c.fits() && c.depth > 1 {
		folded := draw(m, focus, c.depth-1)
		if folded.edges == 0 && c.edges > 0 {
			break // nothing would be left to see
		}
		c = folded
	}
	switch {
	case !c.fits():
		note = fmt.Sprintf("The chart is over Mermaid's default limits (%d edges, %d characters): raise maxEdges and maxTextSize, or draw a part with --element.", maxEdges, maxText)
	case c.depth < depth:
		note = fmt.Sprintf("Elements below level %d are folded to fit Mermaid's limits: draw a part in full with --element.", c.depth)
	}
	return []byte(c.String()), note
}

type chart struct {
	strings.Builder
	focus *model.Element
	depth int
	edges int
	shown map[*model.Element]bool
	ids   map[*model.Element]string
	taken map[string]int
}

func level(e *model.Element) int { return strings.Count(e.ID, ".") + 1 }

func (c *chart) fits() bool { return c.edges < maxEdges && c.Len() <= maxText }

func (c *chart) inFocus(e *model.Element) bool {
	return c.focus == nil || model.Within(e.ID, c.focus.ID)
}

// box returns the element that stands for e: outside the focus, the outermost that does not hold it.
func (c *chart) box(e *model.Element) *model.Element {
	for e.Parent != nil && (level(e) > c.depth || !c.inFocus(e) && !model.Overlap(e.Parent.ID, c.focus.ID)) {
		e = e.Parent
	}
	return e
}

type edge struct {
	from, to *model.Element
	label    string
}

func draw(m *model.Model, focus *model.Element, depth int) *chart {
	c := &chart{focus: focus, depth: depth, shown: map[*model.Element]bool{}, ids: map[*model.Element]string{}, taken: map[string]int{}}
	var edges []edge
	seen := map[edge]bool{}
	for _, e := range m.Elements() {
		if c.inFocus(e) {
			c.show(c.box(e))
		}
		for _, use := range e.Uses {
			target := m.ByID(use.To)
			next := edge{from: c.box(e), to: c.box(target)}
			if next.from == e && next.to == target {
				next.label = label(use.Description, use.Technology)
			}
			if !seen[next] && (c.inFocus(e) || c.inFocus(target)) && (next.from != next.to || next.from == e && e == target) {
				seen[next], edges = true, append(edges, next)
				c.show(next.from)
				c.show(next.to)
			}
		}
	}
	c.WriteString("flowchart TB\n")
	c.boxes(m.Roots())
	for _, e := range edges {
		if e.label != "" {
			e.label = `|"` + e.label + `"|`
		}
		fmt.Fprintf(c, "  %s -->%s %s\n", c.ids[e.from], e.label, c.ids[e.to])
	}
	c.edges = len(edges)
	return c
}

func (c *chart) show(e *model.Element) {
	for ; e != nil; e = e.Parent {
		c.shown[e] = true
	}
}

func (c *chart) boxes(elements []*model.Element) {
	for _, e := range elements {
		if !c.shown[e] {
			continue
		}
		indent, id, title := strings.Repeat("  ", level(e)), c.identify(e), label(e.Title(), e.Technology)
		if title == "" {
			title = escape(e.Key)
		}
		switch {
		case slices.ContainsFunc(e.Children, func(child *model.Element) bool { return c.shown[child] }):
			fmt.Fprintf(c, "%ssubgraph %s[\"%s\"]\n", indent, id, title)
			c.boxes(e.Children)
			c.WriteString(indent + "end\n")
		case e.Kind == model.Person:
			fmt.Fprintf(c, "%s%s([\"%s\"])\n", indent, id, title)
		default:
			fmt.Fprintf(c, "%s%s[\"%s\"]\n", indent, id, title)
		}
	}
}

// identify names a node after its element. The prefix keeps it clear of keywords such as "end".
func (c *chart) identify(e *model.Element) string {
	id := "e_" + strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return r
		}
		return '_'
	}, e.ID)
	if c.taken[id]++; c.taken[id] > 1 {
		id = fmt.Sprint("e", c.taken[id], id[1:])
	}
	c.ids[e] = id
	return id
}

func label(title, technology string) string {
	title, technology = escape(title), escape(technology)
	if technology == "" {
		return title
	}
	return strings.TrimPrefix(title+"<br/>["+technology+"]", "<br/>")
}

// escape writes as an entity whatever Mermaid could take for markup, a directive or the end of a label.
func escape(s string) string {
	var b strings.Builder
	s = text.Clip(text.Line(s), 120)
	for i, r := range s {
		// Its lexer finds "direction TB" even inside quotes.
		if strings.ContainsRune("\"#%&<>`$\\|:;*_~[]{}", r) || r == ' ' && strings.HasSuffix(s[:i], "direction") {
			fmt.Fprintf(&b, "#%d;", r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
