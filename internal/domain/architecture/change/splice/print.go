package splice

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// printer turns values into text. What it returns starts in mid-line, and its further lines are indented in full.
type printer struct{ step int }

func (v *Value) changed() bool {
	w := v.was
	if w == nil || v.Text != w.text || !slices.Equal(v.Entries, w.entries) {
		return true
	}
	if w.target != nil {
		return w.target.changed() || v.Meaning() != w.target.Meaning()
	}
	return slices.ContainsFunc(v.Entries, (*Entry).changed)
}

func (e *Entry) changed() bool {
	return e.was == nil || e.Key != e.was.key || e.Value != e.was.value || e.Value.changed()
}

// holdsBlock reports whether an entry that was written as a block has been moved in. Brackets would lose its comments.
func (v *Value) holdsBlock() bool {
	return slices.ContainsFunc(v.Entries, func(e *Entry) bool { return e.was != nil && e.was.in.block || e.Value.holdsBlock() })
}

// isBlock reports whether the value is printed on lines of its own.
func (v *Value) isBlock(inFlow bool) bool {
	switch {
	case inFlow || len(v.Entries) == 0:
		return false
	case !v.changed():
		return v.was.block
	}
	wasEmpty := v.Kind == yaml.MappingNode && v.was != nil && len(v.was.entries) == 0
	return !v.Flow || wasEmpty || v.holdsBlock()
}

// value prints v. indent is the column of a block's entries.
func (p printer) value(v *Value, indent int, inFlow bool) string {
	switch {
	case !v.changed():
		return v.was.source[v.was.start:v.was.end]
	case v.Kind == yaml.ScalarNode:
		return scalar(v, inFlow)
	case len(v.Entries) == 0:
		return v.brackets()
	case v.isBlock(inFlow):
		return p.block(v, indent)
	default:
		return p.flow(v)
	}
}

func scalar(v *Value, inFlow bool) string {
	if v.IsNull() {
		return "null"
	}
	if strings.ContainsFunc(v.Text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return strconv.Quote(v.Text) // YAML knows each of Go's escapes
	}
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: v.tag, Value: v.Text, Style: v.style & (yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle)}
	if inFlow {
		n = &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle, Content: []*yaml.Node{n}}
	}
	out, err := yaml.Marshal(n)
	s := strings.TrimSuffix(string(out), "\n")
	switch {
	case err != nil || strings.Contains(s, "\n"):
		return strconv.Quote(v.Text)
	case inFlow:
		return s[1 : len(s)-1]
	}
	return s
}

func newline(indent int) string { return "\n" + strings.Repeat(" ", indent) }

func (p printer) block(v *Value, indent int) string {
	usual := newline(indent)
	var old []*Entry
	if v.was != nil && v.was.block {
		old = v.was.entries
		if last := old[len(old)-1]; last.Value.Kind == yaml.MappingNode && strings.Count(last.was.before, "\n") > 1 {
			usual = "\n" + usual
		}
	}
	var out strings.Builder
	// part writes what stood between two entries. A comment that stands apart outlives the entry below it.
	part := func(s string) {
		if out.Len() == 0 {
			s = strings.TrimLeft(s, " \t\r\n")
		}
		out.WriteString(s)
	}
	skipTo := func(n int) {
		for _, gone := range old[:n] {
			part(strings.TrimRight(gone.was.before, " \t\r\n"))
		}
	}
	for _, e := range v.Entries {
		before := usual
		if i := slices.Index(old, e); i >= 0 {
			skipTo(i)
			if old = old[i+1:]; e.was.before != "" {
				before = e.was.before
			}
		}
		part(before)
		out.WriteString(p.entry(e, v, indent, false))
	}
	skipTo(len(old))
	return out.String()
}

func (p printer) flow(v *Value) string {
	w := v.was
	if w == nil || w.opaque || len(w.entries) == 0 {
		w = &written{open: v.brackets()[:1]}
	}
	first, usual := "", " "
	if n := len(w.entries); n > 0 {
		first = w.entries[0].was.before
		if last := w.entries[n-1].was.before; strings.Contains(last, "\n") {
			usual = newline(w.indent)
		}
	}
	var out strings.Builder
	out.WriteString(w.open)
	afterComment := strings.Contains(w.open, "#")
	part := func(s string) {
		if afterComment && !strings.HasPrefix(strings.TrimLeft(s, " \t\r"), "\n") {
			s = newline(w.indent)
		}
		out.WriteString(s)
	}
	for i, e := range v.Entries {
		before, remark := usual, ""
		own := e.was != nil && e.was.in == w
		switch {
		case own && (strings.Contains(e.was.before, "#") || (i == 0) == (e == w.entries[0])):
			before = e.was.before
		case i == 0 && !strings.Contains(first, "#"):
			before = first
		}
		if own {
			remark = e.was.remark
		}
		part(before)
		out.WriteString(p.entry(e, v, w.indent, true))
		if i < len(v.Entries)-1 || w.lastComma {
			out.WriteByte(',')
		}
		out.WriteString(remark)
		afterComment = remark != ""
	}
	part(w.tail)
	return out.String() + v.brackets()[1:]
}

// entry prints an entry of parent in the column indent.
func (p printer) entry(e *Entry, parent *Value, indent int, inFlow bool) string {
	s := e.was
	switch {
	case s == nil:
		return label(e, parent, inFlow) + p.after(e.Value, parent, "", indent, inFlow)
	case inFlow:
		return p.edited(e, parent, indent, inFlow)
	case !s.in.block: // it has left its brackets
		return label(e, parent, inFlow) + p.after(e.Value, parent, s.remark, indent, inFlow)
	}
	return reindent(p.edited(e, parent, s.in.indent, inFlow), indent-s.in.indent)
}

func label(e *Entry, parent *Value, inFlow bool) string {
	switch {
	case parent.Kind == yaml.MappingNode && e.Key == mergeKey:
		return mergeKey
	case parent.Kind == yaml.MappingNode:
		return scalar(String(e.Key), inFlow)
	case inFlow:
		return ""
	}
	return "-"
}

// after prints what follows a key or a dash, with a comment for the end of that line.
func (p printer) after(v, parent *Value, remark string, indent int, inFlow bool) string {
	colon := ""
	if parent.Kind == yaml.MappingNode {
		colon = ":"
	}
	switch {
	case colon == "" && inFlow:
		return p.value(v, indent, inFlow)
	case !v.isBlock(inFlow):
		return colon + " " + p.value(v, indent, inFlow) + remark
	case colon == "" && remark == "":
		return " " + p.value(v, indent+len("- "), inFlow)
	}
	return colon + remark + newline(indent+p.step) + p.value(v, indent+p.step, inFlow)
}

// edited prints an entry where it was written.
func (p printer) edited(e *Entry, parent *Value, indent int, inFlow bool) string {
	s, old := e.was, e.was.valueWas
	source := old.source
	start := source[s.start:s.keyEnd]
	if e.Key != s.key {
		start = source[s.start:s.keyStart] + label(e, parent, inFlow)
	}
	between, rest := source[s.keyEnd:old.start], source[old.end:s.end]
	same := e.Value == s.value && e.Value.was == old
	switch block := e.Value.isBlock(inFlow); {
	case same && !e.Value.changed(), same && block && old.block, !block && !old.block && old.start < old.end:
		return start + between + p.value(e.Value, old.indent, inFlow) + rest
	}
	if i := strings.IndexByte(between, '#'); i >= 0 {
		rest = " " + strings.TrimRight(between[i:], " \t\r\n") + rest
	}
	return start + p.after(e.Value, parent, rest, indent, inFlow)
}

// reindent moves all lines but the first to the right, or to the left.
func reindent(s string, by int) string {
	if by == 0 {
		return s
	}
	lines := strings.Split(s, "\n")
	for i := 1; i < len(lines); i++ {
		if content := strings.TrimLeft(lines[i], " "); strings.TrimSpace(content) != "" {
			lines[i] = strings.Repeat(" ", max(len(lines[i])-len(content)+by, 0)) + content
		}
	}
	return strings.Join(lines, "\n")
}
