package change

import (
	"cmp"
	"slices"

	"go.yaml.in/yaml/v3"

	"abumi/internal/base/fault"
	"abumi/internal/core/model"
	"abumi/internal/domain/architecture/change/splice"
)

// elementKeys gives the order in which an element's keys are written.
func elementKeys() []string {
	return []string{"kind", "name", "description", "technology", "owners", "tags", "code", "uses", "elements"}
}

func listOf(element *splice.Value, field string) *splice.Value {
	return element.Ensure(field, yaml.SequenceNode, elementKeys()...)
}

// definition is where an element is written.
type definition struct {
	*splice.Entry
	holder *splice.Value // the parent element, or the top of a file
}

// locate returns the definition of the element with exactly this id.
func (ed *editor) locate(id string) (definition, bool) {
	parent, key := model.Split(id)
	for _, holder := range ed.holders(parent) {
		if entry := holder.Get("elements").Find(key); entry != nil {
			return definition{entry, holder}, true
		}
	}
	return definition{}, false
}

// holders returns what may hold the elements inside parent: its own definition, and the files that are within it.
func (ed *editor) holders(parent string) []*splice.Value {
	var holders []*splice.Value
	if parent != "" {
		if d, ok := ed.locate(parent); ok {
			holders = append(holders, d.Value)
		}
	}
	for _, file := range ed.modelFiles {
		if root := ed.documents[file].Root; within(root) == parent {
			holders = append(holders, root)
		}
	}
	return holders
}

func within(root *splice.Value) string {
	if v := root.Get("within"); !v.IsNull() {
		return v.Text
	}
	return ""
}

// element finds the element that *ref names, and sets *ref to its id.
func (ed *editor) element(ref *string) (definition, error) {
	if d, ok := ed.locate(*ref); ok {
		return d, nil
	}
	if !ed.replay {
		m, err := ed.model()
		if err != nil {
			return definition{}, err
		}
		e, err := m.Find(*ref)
		if err != nil {
			return definition{}, err
		}
		if d, ok := ed.locate(e.ID); ok {
			*ref = e.ID
			return d, nil
		}
	}
	return definition{}, fault.NotFound.Errorf("the model does not define %s", *ref)
}

// vacancy checks the id of an element that is to be, and writes its parent's in full.
func (ed *editor) vacancy(id *string) error {
	parent, key := model.Split(*id)
	if key != model.KeyFor(key) {
		return fault.Invalid.Errorf("%q cannot be part of an id: write %q, and put the title in \"name\"", key, model.KeyFor(key))
	}
	if *id = key; parent != "" {
		if _, err := ed.element(&parent); err != nil {
			return err
		}
		*id = parent + "." + key
	}
	if _, taken := ed.locate(*id); taken {
		return fault.Conflict.Errorf("the model has %s already", *id)
	}
	return nil
}

// place puts an entry among the elements inside parent, in the file that has most of them.
func (ed *editor) place(parent string, entry *splice.Entry) {
	count := func(holder *splice.Value) int {
		if elements := holder.Get("elements"); elements != nil {
			return len(elements.Entries)
		}
		return 0
	}
	holder := slices.MaxFunc(ed.holders(parent), func(a, b *splice.Value) int { return cmp.Compare(count(a), count(b)) })
	siblings := holder.Ensure("elements", yaml.MappingNode, elementKeys()...)
	if n := len(siblings.Entries); n > 0 && entry.Value.Line == 0 {
		entry.Value.Flow = siblings.Entries[n-1].Value.Flow
	}
	insert(siblings, entry, func(e *splice.Entry) string { return e.Key })
	ed.named = nil
}

// insert adds an entry in its place if the others are in order, and else last.
func insert(into *splice.Value, entry *splice.Entry, name func(*splice.Entry) string) {
	byName := func(a, b *splice.Entry) int { return cmp.Compare(name(a), name(b)) }
	at := len(into.Entries)
	if at > 1 && slices.IsSortedFunc(into.Entries, byName) {
		at, _ = slices.BinarySearchFunc(into.Entries, entry, byName)
	}
	into.Entries = slices.Insert(into.Entries, at, entry)
}

func (d definition) takeOut() {
	siblings := d.holder.Ensure("elements", yaml.MappingNode)
	siblings.Remove(siblings.Find(d.Key))
	if len(siblings.Entries) == 0 && len(d.holder.Entries) > 1 {
		d.holder.Delete("elements")
	}
}
