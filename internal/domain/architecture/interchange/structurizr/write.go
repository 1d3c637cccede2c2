package structurizr

import (
	"fmt"
	"slices"
	"strings"

	"abumi/internal/core/model"
)

// WriteDSL returns a model as a workspace with a view of each level. [ReadDSL] gives the same model back.
func WriteDSL(m *model.Model, title string) []byte {
	l := place(m)
	w := &writer{}
	w.block("workspace "+quote(carried(title)), func() {
		w.line("!identifiers hierarchical")
		w.properties([][2]string{{exportProperty, "1"}})
		w.block("model", func() {
			for _, b := range l.roots {
				w.element(b)
			}
			for _, b := range l.bySourceLevel() {
				w.relationships(l, b)
			}
		})
		w.block("views", func() { w.views(l) })
	})
	return []byte(w.String())
}

type writer struct {
	strings.Builder
	depth int
}

func (w *writer) line(s string) { w.WriteString(strings.Repeat("    ", w.depth) + s + "\n") }

func (w *writer) block(head string, body func()) {
	w.line(head + " {")
	w.depth++
	body()
	w.depth--
	w.line("}")
}

func (w *writer) properties(properties [][2]string) {
	if len(properties) > 0 {
		w.block("properties", func() {
			for _, p := range properties {
				w.line(quote(p[0]) + " " + quote(p[1]))
			}
		})
	}
}

func quote(s string) string {
	return `"` + strings.ReplaceAll(strings.ReplaceAll(s, `"`, `\"`), "\n", `\n`) + `"`
}

// quoteAll writes the fields of a statement, without the empty ones at its end.
func quoteAll(fields ...string) string {
	for len(fields) > 0 && fields[len(fields)-1] == "" {
		fields = fields[:len(fields)-1]
	}
	var b strings.Builder
	for _, field := range fields {
		b.WriteString(" " + quote(field))
	}
	return b.String()
}

func (w *writer) element(b *box) {
	tags := carried(strings.Join(b.Tags, ","))
	keyword, name, technology := string(b.level), carried(b.name), carried(b.Technology)
	fields := quoteAll(name, carried(b.Description), technology, tags)
	if b.parent == nil {
		fields, technology = quoteAll(name, carried(b.Description), tags), ""
	}
	if b.level == model.System {
		keyword = "softwareSystem"
	}
	head := b.identifier[strings.LastIndexByte(b.identifier, '.')+1:] + " = " + keyword + fields
	properties := b.lost(name, technology, tags)
	if len(properties)+len(b.children) == 0 {
		w.line(head)
		return
	}
	w.block(head, func() {
		w.properties(properties)
		for _, child := range b.children {
			w.element(child)
		}
	})
}

// losses collects a property for each value that would otherwise read back differently.
type losses [][2]string

func (l *losses) note(property string, read, exact []string) {
	if !slices.Equal(read, exact) {
		*l = append(*l, [2]string{property, encodeList(exact...)})
	}
}

func (l *losses) noteText(property, read, exact string) {
	l.note(property, []string{read}, []string{exact})
}

// lost compares the element with what its statement says.
func (b *box) lost(name, technology, tags string) losses {
	id := keyFor(b.identifier, name)
	if b.parent != nil {
		id = b.parent.ID + "." + id
	}
	if name == b.Key {
		name = ""
	}
	var l losses
	l.noteText(idProperty, id, b.ID)
	l.noteText(kindProperty, string(b.level), string(b.Kind))
	l.noteText(nameProperty, name, b.Name)
	l.noteText(descriptionProperty, carried(b.Description), b.Description)
	l.noteText(technologyProperty, technology, b.Technology)
	l.note(tagsProperty, ownTags(strings.Split(tags, ",")), b.Tags)
	l.note(ownersProperty, nil, b.Owners)
	l.note(codeProperty, nil, b.Code)
	for i, use := range b.Uses {
		if !b.drawn[i] {
			l.note(fmt.Sprint(useProperty, i), nil, []string{use.To, use.Description, use.Technology})
		}
	}
	return l
}

func (w *writer) relationships(l *layout, from *box) {
	for i, use := range from.Uses {
		if !from.drawn[i] {
			continue
		}
		description, technology := carried(use.Description), carried(use.Technology)
		head := from.identifier + " -> " + l.byID[use.To].identifier + quoteAll(description, technology)
		var lost losses
		lost.noteText(descriptionProperty, description, use.Description)
		lost.noteText(technologyProperty, technology, use.Technology)
		if len(lost) == 0 {
			w.line(head)
		} else {
			w.block(head, func() { w.properties(lost) })
		}
	}
}

func (w *writer) views(l *layout) {
	view := func(head string) {
		w.block(head, func() {
			w.line("include *")
			w.line("autoLayout")
		})
	}
	view(`systemLandscape "landscape"`)
	for i, b := range l.all {
		if len(b.children) > 0 {
			view(fmt.Sprintf(`%s %s "%s-%d"`, b.children[0].level, b.identifier, strings.ReplaceAll(b.identifier, ".", "-"), i+1))
		}
	}
}
