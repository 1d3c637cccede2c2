package change

import (
	"slices"
	"strings"

	"abumi/internal/base/diag"
	"abumi/internal/core/model"
	"abumi/internal/core/rule"
	"abumi/internal/core/tree"
	"abumi/internal/domain/architecture/change/splice"
)

// reference is a word in the record that stands for an element: the target of a use, a selector, or a file's "within".
// It is followed through the operations, so that it means the same element after them.
type reference struct {
	id    string // with wildcards, for a selector that has them
	moved bool
}

func (ed *editor) findReferences() {
	ids := selectorPlaces(ed.before.Rules)
	for _, e := range ed.before.Model.Elements() {
		for _, use := range e.Uses {
			ids[use.At] = use.To
		}
	}
	ed.references = map[*splice.Value]*reference{}
	for file, document := range ed.documents {
		ed.track(file, document.Root, document.Root, ids)
	}
}

func selectorPlaces(rules rule.Set) map[diag.Place]string {
	ids := map[diag.Place]string{}
	for _, r := range rules {
		for _, s := range r.Selectors {
			if s.Elements != nil && !strings.Contains(s.Text, ":") {
				ids[s.At] = s.Text
			}
		}
	}
	return ids
}

// track notes the references in v. written is the same value as it stands in the file that ids is about.
func (ed *editor) track(file string, v, written *splice.Value, ids map[diag.Place]string) {
	if id, ok := ids[diag.Place{File: file, Line: written.Line, Column: written.Column}]; ok && v.Text != "" && ed.references[v] == nil {
		ed.references[v] = &reference{id: id}
	}
	for i, e := range v.Entries {
		ed.track(file, e.Value, written.Entries[i].Value, ids)
	}
}

// trackRules notes the selectors that an operation has brought.
func (ed *editor) trackRules() error {
	m, err := ed.model()
	if err != nil {
		return err
	}
	data, err := ed.documents[rule.File].Bytes()
	if err != nil {
		return byHand(rule.File, err)
	}
	written, err := splice.Parse(rule.File, data)
	if err != nil {
		return byHand(rule.File, err)
	}
	// Mistakes are reported once all operations are done, since a later one may mend them.
	rules := rule.Load(tree.Overlay(ed.before.Tree, map[string][]byte{rule.File: data}), m, new(diag.List))
	ed.track(rule.File, ed.documents[rule.File].Root, written.Root, selectorPlaces(rules))
	return nil
}

// follow turns the references to an element, and to all inside it, to its new id.
func (ed *editor) follow(from, to string) {
	for _, r := range ed.references {
		if model.Within(r.id, from) {
			r.id, r.moved = to+r.id[len(from):], true
		}
	}
	for _, file := range ed.modelFiles {
		if within := ed.documents[file].Root.Get("within"); !within.IsNull() && model.Within(within.Text, from) {
			within.Text = to + within.Text[len(from):]
		}
	}
}

// mendReferences writes the id in full wherever the old word would now mean another element, or several, or none.
func (ed *editor) mendReferences() error {
	m, err := ed.model()
	if err != nil {
		return err
	}
	for v, r := range ed.references {
		prefix, word := "", v.Text
		if len(word) > len("not:") && strings.EqualFold(word[:len("not:")], "not:") {
			prefix, word = word[:len("not:")], word[len("not:"):]
		}
		if r.moved && strings.Contains(r.id, "*") || m.ByID(r.id) != nil && !means(m, word, r.id) {
			v.Text = prefix + r.id
		}
	}
	return nil
}

func means(m *model.Model, word, id string) bool {
	e, err := m.Find(word)
	return err == nil && e.ID == id
}

// target returns the id of the element that an item of "uses" names.
func (ed *editor) target(use *splice.Value) string {
	if to := use.Get("to"); to != nil {
		use = to
	}
	if r := ed.references[use]; r != nil {
		return r.id
	}
	if e, err := ed.before.Model.Find(use.Text); err == nil {
		return e.ID // the word is a copy, made when an inherited list became the element's own
	}
	return use.Text
}

// dropItems takes items out of a field that is a list, and the field itself with the last of them. It returns how many went.
func dropItems(owner *splice.Value, field string, drop func(*splice.Value) bool) int {
	items := owner.Get(field).Items()
	dropped := len(items) - len(slices.DeleteFunc(items, drop))
	switch dropped {
	case 0:
	case len(items):
		owner.Delete(field)
	default:
		list := listOf(owner, field)
		list.Entries = slices.DeleteFunc(list.Entries, func(e *splice.Entry) bool { return drop(e.Value) })
	}
	return dropped
}
