package interchange

import (
	"fmt"
	"slices"
	"strings"

	"abumi/internal/base/lists"
	"abumi/internal/base/text"
	"abumi/internal/core/model"
	"abumi/internal/core/rule"
	"abumi/internal/domain/architecture/change"
)

// merger finds each imported element in a model that exists, or a place for it there.
type merger struct {
	from, into *model.Model
	ids        map[string]string // by an imported id, the one in the model
	taken      map[string]bool   // the values of ids
	byCode     map[string]*model.Element
	operations []change.Operation
}

// Merge returns the edits that bring the import into a model that exists. They add and describe, and remove nothing.
func (im *Imported) Merge(into *model.Model) []change.Operation {
	m := merger{from: im.model, into: into, ids: map[string]string{}, taken: map[string]bool{}, byCode: map[string]*model.Element{}}
	for _, e := range into.Elements() {
		for _, pattern := range e.Code {
			m.byCode[placeOf(pattern)] = e
		}
	}
	for _, e := range m.from.Elements() { // a namesake goes before any likeness
		if into.ByID(e.ID) != nil {
			m.ids[e.ID], m.taken[e.ID] = e.ID, true
		}
	}
	for _, e := range m.from.Elements() {
		if known := m.counterpart(e); known != nil {
			m.update(known, e)
		} else {
			m.add(e)
		}
	}
	for _, e := range m.from.Elements() {
		m.addUses(e)
	}
	return m.operations
}

func placeOf(pattern string) string { return strings.TrimSuffix(pattern, "/**") }

// counterpart returns the element with the same id, or name among its siblings, or code, or parts, or nil.
// Where each model describes the inside of just one system, those two are one.
func (m *merger) counterpart(e *model.Element) *model.Element {
	if id, ok := m.ids[e.ID]; ok {
		return m.into.ByID(id)
	}
	siblings := m.into.Roots()
	if e.Parent != nil {
		siblings = nil
		if parent := m.into.ByID(m.ids[e.Parent.ID]); parent != nil {
			siblings = parent.Children
		}
	}
	names := []string{text.Squash(e.Key), text.Squash(e.Title())}
	candidates := slices.DeleteFunc(slices.Clone(siblings), func(other *model.Element) bool {
		return !slices.Contains(names, text.Squash(other.Key)) && !slices.Contains(names, text.Squash(other.Title()))
	})
	for _, pattern := range e.Code {
		candidates = append(candidates, m.byCode[placeOf(pattern)])
	}
	if holder := m.holderOfParts(e); slices.Contains(siblings, holder) {
		candidates = append(candidates, holder)
	}
	if e == soleSystem(m.from) {
		candidates = append(candidates, soleSystem(m.into))
	}
	for _, other := range candidates {
		if other != nil && !m.taken[other.ID] && (other.Kind == model.Person) == (e.Kind == model.Person) {
			return other
		}
	}
	return nil
}

// holderOfParts returns the one element whose parts have the code of an imported element's parts, or nil.
func (m *merger) holderOfParts(e *model.Element) (holder *model.Element) {
	for _, part := range e.Children {
		for _, pattern := range part.Code {
			switch known := m.byCode[placeOf(pattern)]; {
			case known == nil:
			case holder != nil && holder != known.Parent:
				return nil
			default:
				holder = known.Parent
			}
		}
	}
	return holder
}

// soleSystem returns the one element at the top that has parts, or nil.
func soleSystem(m *model.Model) *model.Element {
	if found := slices.DeleteFunc(slices.Clone(m.Roots()), func(e *model.Element) bool { return len(e.Children) == 0 }); len(found) == 1 {
		return found[0]
	}
	return nil
}

// update keeps the name and the code that an element has, since the record relies on them.
func (m *merger) update(known, e *model.Element) {
	m.ids[e.ID], m.taken[known.ID] = known.ID, true
	o := change.Operation{
		Op: change.ChangeElement, Element: known.ID,
		Description: reworded(known.Description, e.Description), Technology: reworded(known.Technology, e.Technology),
		Owners: extended(known.Owners, e.Owners), Tags: extended(known.Tags, e.Tags),
	}
	if known.Name == "" {
		o.Name = reworded(known.Key, e.Name)
	}
	if len(known.Code) == 0 {
		o.Code = m.unclaimed(e.Code)
	}
	if o.Name+o.Description+o.Technology != "" || len(o.Owners)+len(o.Tags)+len(o.Code) > 0 {
		m.operations = append(m.operations, o)
	}
}

// reworded returns the imported text, or "" if it says the same.
func reworded(known, imported string) string {
	if text.Line(known) == text.Line(imported) {
		return ""
	}
	return imported
}

// extended returns the list with what the import adds, or nil if that is nothing.
func extended(known, imported []string) []string {
	if all := lists.AppendNew(slices.Clone(known), imported...); len(all) > len(known) {
		return all
	}
	return nil
}

func (m *merger) unclaimed(code []string) []string {
	return slices.DeleteFunc(slices.Clone(code), func(pattern string) bool { return m.byCode[placeOf(pattern)] != nil })
}

func (m *merger) add(e *model.Element) {
	wanted := e.Key
	if e.Parent != nil {
		wanted = m.ids[e.Parent.ID] + "." + e.Key
	}
	id := wanted
	for n := 2; m.taken[id] || m.into.ByID(id) != nil; n++ {
		id = fmt.Sprint(wanted, "-", n)
	}
	m.ids[e.ID], m.taken[id] = id, true
	m.operations = append(m.operations, change.Operation{
		Op: change.AddElement, Element: id, Kind: string(e.Kind), Name: e.Name, Description: e.Description,
		Technology: e.Technology, Owners: e.Owners, Tags: e.Tags, Code: m.unclaimed(e.Code),
	})
}

func (m *merger) addUses(e *model.Element) {
	for _, use := range e.Uses {
		from, to := m.ids[e.ID], m.ids[use.To]
		if !model.Overlap(from, to) && !rule.Declares(m.into.ByID(from), m.into.ByID(to)) {
			m.operations = append(m.operations, change.Operation{Op: change.AddUse, Element: from, To: to, Description: use.Description, Technology: use.Technology})
		}
	}
}
