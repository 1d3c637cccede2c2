package impact

import (
	"cmp"
	"slices"

	"abumi/internal/core/graph"
	"abumi/internal/core/model"
	"abumi/internal/core/scan"
)

// visit is the change arriving at a file, or at an element as a whole.
type visit struct {
	unit     *unit // nil for an element as a whole
	element  *model.Element
	distance int // how many times it has passed from one element to another
	steps    int // how many imports and uses lie behind it
	from     *visit
	edge     *scan.Edge // the import by which it came, if any
	use      *model.Use // or else the declared use
}

// wave is a breadth-first search from a change to all that depends on it. A
// step within an element is free, so each element is reached through the fewest others.
type wave struct {
	*users
	coarse     bool     // an element that is reached anywhere counts as reached everywhere
	now, later []*visit // at this distance, and at the next

	files      []*visit
	dependents []*visit // the first visit to each element that does not itself change
	listed     map[*model.Element]bool
	flooded    map[*model.Element]bool
}

func spread(m *model.Model, g *graph.Graph, c *change) *wave {
	w := &wave{users: usersOf(m, g), coarse: len(c.whole) > 0, listed: map[*model.Element]bool{}, flooded: map[*model.Element]bool{}}
	for _, e := range slices.Concat(c.elements, c.whole) {
		w.listed[e] = true
	}
	for _, e := range c.whole {
		w.now = append(w.now, &visit{element: e})
	}
	for _, file := range c.files {
		u := w.unit(file)
		w.now = append(w.now, &visit{unit: u, element: u.owner})
	}
	for ; len(w.now) > 0; w.now, w.later = w.later, nil {
		for len(w.now) > 0 {
			next := w.now[0]
			w.now = w.now[1:]
			w.arrive(next)
		}
	}
	slices.SortFunc(w.dependents, func(a, b *visit) int {
		return cmp.Or(cmp.Compare(a.distance, b.distance), cmp.Compare(a.element.ID, b.element.ID))
	})
	return w
}

func (w *wave) arrive(v *visit) {
	switch {
	case v.unit == nil:
		w.flood(v, v.element)
	case v.unit.reached:
		return
	default:
		v.unit.reached, w.files = true, append(w.files, v)
		w.follow(v, v.unit)
		if v.unit.isTest() {
			return
		}
		w.followFolder(v)
	}
	if v.element != nil {
		w.enter(v)
	}
}

func (w *wave) follow(v *visit, u *unit) {
	for _, by := range u.importers {
		if !by.unit.reached {
			w.push(v, &visit{unit: by.unit, element: by.unit.owner, edge: by.edge})
		}
	}
}

// followFolder goes on from a source file to what takes its whole folder as one package.
func (w *wave) followFolder(v *visit) {
	folder := w.folderOf(v.unit)
	if folder == nil || folder.reached {
		return
	}
	folder.reached = true
	w.follow(v, folder)
	for _, member := range folder.members {
		w.push(v, &visit{unit: member, element: member.owner})
	}
}

// enter lists the visit's element, and goes on to those that are declared to use it or anything around it.
func (w *wave) enter(v *visit) {
	if !w.listed[v.element] {
		w.listed[v.element], w.dependents = true, append(w.dependents, v)
	}
	if w.coarse {
		w.floodOwn(v, v.element)
	}
	for e := v.element; e != nil && len(w.declared) > 0; e = e.Parent {
		w.followUses(v, e)
	}
}

func (w *wave) followUses(v *visit, e *model.Element) {
	for _, d := range w.declared[e.ID] {
		w.push(v, &visit{element: d.from, use: d.use})
	}
	delete(w.declared, e.ID)
}

// flood reaches all the code in an element, since a declared use does not say which part makes it.
// What is inside the element is not listed by itself.
func (w *wave) flood(v *visit, e *model.Element) {
	w.floodOwn(v, e)
	if v.use != nil {
		w.followUses(v, e)
		for _, child := range e.Children {
			w.flood(v, child)
		}
	}
}

func (w *wave) floodOwn(v *visit, e *model.Element) {
	if w.flooded[e] {
		return
	}
	w.flooded[e] = true
	for _, u := range w.code[e] {
		if !u.isTest() || v.from == nil {
			w.now = append(w.now, &visit{unit: u, element: v.element, distance: v.distance, steps: v.steps, from: v})
		}
	}
}

func (w *wave) push(from, next *visit) {
	next.from, next.distance, next.steps = from, from.distance, from.steps+1
	if next.element == from.element {
		w.now = append(w.now, next)
		return
	}
	next.distance++
	w.later = append(w.later, next)
}
