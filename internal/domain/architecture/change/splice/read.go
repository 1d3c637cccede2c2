package splice

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// written is a value as it was read.
type written struct {
	source     string
	start, end int // a block runs from the comments above its first entry to the end of its last line
	text       string
	entries    []*Entry
	indent     int    // the column of its entries, from 0
	block      bool   // it is a list or a mapping without brackets around it
	opaque     bool   // its text cannot be edited in parts
	target     *Value // of an alias

	open, tail string // in brackets: the text up to the first entry's own, and after the last one's
	lastComma  bool
}

// slot is an entry as it was read.
type slot struct {
	in               *written
	start, end       int
	keyStart, keyEnd int // in a block list, the dash
	key              string
	value            *Value
	valueWas         *written
	before           string // what parts it from the entry above: space, and comments that stand apart
	remark           string // in brackets, the comment after its comma
}

// reader finds the text of each node, of which the parser gives only the start.
type reader struct {
	scanner
	anchored map[*yaml.Node]*Value
	step     int
	lost     bool // the text is not where it was expected
}

func newReader(source string) *reader {
	return &reader{scanner: newScanner(source), anchored: map[*yaml.Node]*Value{}}
}

// value reads a node that starts at floor or later; the top one has -1.
func (r *reader) value(n *yaml.Node, floor int) *Value {
	v, w := shallow(n), &written{source: r.source, start: r.offset(n)}
	content := r.skipProperties(w.start)
	switch {
	case n.Kind == yaml.AliasNode:
		if w.target = r.anchored[n.Alias]; w.target == nil {
			r.lost, w.target = true, &Value{}
		}
		v, w.end, w.opaque = w.target.clone(), w.start+len("*")+len(n.Value), true
	case n.Kind == yaml.ScalarNode && n.Value == "" && n.Style == 0 && n.Anchor == "":
		w.start, w.end = floor, floor
	case n.Kind == yaml.ScalarNode:
		w.end = r.scalarEnd(n, content)
	case !v.Flow:
		r.block(n, v, w, floor)
	case r.at(content) == v.brackets()[0]:
		r.flow(n, v, w, content)
	default: // the one pair of [a: b]
		e := r.entry(n.Content[0], n.Content[1], w, w.start)
		v.Entries, w.end, w.opaque = []*Entry{e}, e.was.end, true
	}
	w.text, w.entries, v.was = v.Text, slices.Clone(v.Entries), w
	if n.Anchor != "" {
		r.anchored[n] = v
	}
	return v
}

// entry reads a key, or the dash at from, and its value.
func (r *reader) entry(key, value *yaml.Node, in *written, from int) *Entry {
	s := &slot{in: in, key: key.Value, keyStart: from, keyEnd: from}
	floor := from
	switch {
	case key.Kind != 0:
		s.keyStart = r.offset(key)
		s.keyEnd = r.scalarEnd(key, r.skipProperties(s.keyStart))
		if floor = s.keyEnd; r.at(r.skip(floor)) == ':' {
			floor = r.skip(floor) + 1
		}
		r.lost = r.lost || key.Kind != yaml.ScalarNode || s.keyStart != from
	case in.block:
		s.keyEnd, floor = from+1, from+1
		r.lost = r.lost || r.at(from) != '-'
	}
	s.value = r.value(value, floor)
	s.start, s.end, s.valueWas = s.keyStart, s.value.was.end, s.value.was
	r.lost = r.lost || s.valueWas.start < floor || s.end > len(r.source)
	return &Entry{Key: key.Value, Value: s.value, was: s}
}

func (r *reader) block(n *yaml.Node, v *Value, w *written, floor int) {
	if n.Anchor != "" && r.offset(n.Content[0]) != w.start || n.Style&yaml.TaggedStyle != 0 {
		w.start = r.skipProperties(w.start)
	}
	w.block, w.indent = true, r.column(w.start)
	at := w.start
	for key, value := range children(n) {
		e := r.entry(key, value, w, r.skip(at))
		if r.lost {
			return
		}
		s := e.was
		s.end = r.lineEnd(s.end)
		switch {
		case len(v.Entries) > 0:
			s.start = r.commentsAbove(s.start, at)
			s.before = r.source[at:s.start]
		case floor >= 0: // what is above the file's first key is about the file
			s.start = r.commentsAbove(s.start, floor)
			w.start = s.start
		}
		if inner := s.valueWas; r.step == 0 && inner.block && value.Kind == yaml.MappingNode && key.Kind != 0 {
			r.step = inner.indent - w.indent
		}
		v.Entries, at = append(v.Entries, e), s.end
	}
	w.end = at
}

func (r *reader) flow(n *yaml.Node, v *Value, w *written, bracket int) {
	at := r.remarkEnd(bracket + 1)
	if w.open = r.source[w.start:at]; len(n.Content) > 0 {
		w.indent = n.Content[0].Column - 1
	}
	for key, value := range children(n) {
		e := r.entry(key, value, w, r.skip(at))
		if r.lost {
			return
		}
		s := e.was
		s.before, at = r.source[at:s.start], s.end
		comma := r.skip(at)
		if w.lastComma = r.at(comma) == ','; w.lastComma {
			s.remark, at = strings.TrimRight(r.source[at:comma], " \t\r\n"), comma+1
		}
		s.remark += r.source[at:r.remarkEnd(at)]
		v.Entries, at = append(v.Entries, e), r.remarkEnd(at)
	}
	closing := r.skip(at)
	r.lost = r.lost || r.at(closing) != v.brackets()[1]
	w.tail, w.end = r.source[at:closing], closing+1
}
