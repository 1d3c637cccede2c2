package diagram

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"abumi/internal/base/fault"
	"abumi/internal/core/model"
	"abumi/internal/domain/architecture/change"
	"abumi/internal/domain/project"
)

// Comparison is the same view under the record as it is, and as a change request would have it.
type Comparison struct {
	Differs bool `json:"differs" jsonschema:"False if the request changes no box and no link."`
	Before  View `json:"before"`
	After   View `json:"after"`
}

// Compare draws the lowest view that shows all that an open request does to the model.
// One that has been settled, or no longer applies, does nothing to it.
func Compare(ctx context.Context, p *project.Project, id string) (Comparison, error) {
	was, will, err := change.Records(ctx, p, id)
	if fault.KindOf(err) == fault.Conflict {
		return Comparison{}, nil
	} else if err != nil {
		return Comparison{}, err
	}
	after, err := study(ctx, p, will)
	if err != nil {
		return Comparison{}, err
	}
	// The real record goes last, since a check leaves a summary behind for the guard.
	before, err := study(ctx, p, was)
	if err != nil {
		return Comparison{}, err
	}
	edited := slices.Concat(unmatched(was.Model, will.Model), unmatched(will.Model, was.Model))
	focus := ""
	if len(edited) > 0 {
		focus = commonParent(edited, was.Model, will.Model)
	} else if e, _, _ := before.focus(Request{}); e != nil {
		focus = e.ID
	}
	old, next := before.gather(was.Model.ByID(focus)), after.gather(will.Model.ByID(focus))
	c := Comparison{Differs: mark(old, next, Removed)}
	c.Differs = mark(next, old, Added) || c.Differs
	if c.Differs && max(len(old.Boxes), len(next.Boxes)) > mostAbreast {
		near := nearChanges(old, next)
		old.keep(near)
		next.keep(near)
	}
	for _, v := range []*View{old, next} {
		v.fold(0, "")
		if err := v.finish(); err != nil {
			return Comparison{}, err
		}
	}
	c.Before, c.After = *old, *next
	return c, nil
}

// nearChanges returns the boxes that a change touches, and those between them, or around the one.
func nearChanges(views ...*View) map[string]bool {
	touched, neighbours := map[string]bool{}, map[string]map[string]bool{}
	for _, v := range views {
		for _, b := range v.Boxes {
			if neighbours[b.ID] = map[string]bool{}; b.Change != "" {
				touched[b.ID] = true
			}
		}
	}
	for _, v := range views {
		for _, l := range v.Links {
			if neighbours[l.From][l.To], neighbours[l.To][l.From] = true, true; l.Change != "" {
				touched[l.From], touched[l.To] = true, true
			}
		}
	}
	near := maps.Clone(touched)
	for id, others := range neighbours {
		maps.DeleteFunc(others, func(other string, _ bool) bool { return !touched[other] })
		if len(others) > 1 || len(others) == 1 && len(touched) == 1 {
			near[id] = true
		}
	}
	return near
}

// Markdown counts what is drawn.
func (c Comparison) Markdown() string { return c.After.Markdown() }

// unmatched returns the elements that the other model lacks, or has otherwise.
func unmatched(m, other *model.Model) []*model.Element {
	return slices.DeleteFunc(slices.Clone(m.Elements()), func(e *model.Element) bool { return same(e, other.ByID(e.ID)) })
}

func same(a, b *model.Element) bool {
	facts := func(e *model.Element) string {
		all := []any{e.Kind, e.Name, e.Description, e.Technology, e.Owners, e.Tags, e.Code}
		for _, use := range e.Uses {
			all = append(all, use.To, use.Description, use.Technology)
		}
		return fmt.Sprintf("%q", all)
	}
	return b != nil && facts(a) == facts(b)
}

// commonParent returns the id of the lowest element that both models have around all the edited ones, or "".
func commonParent(edited []*model.Element, was, will *model.Model) string {
	for e := edited[0].Parent; e != nil; e = e.Parent {
		holdsAll := !slices.ContainsFunc(edited, func(x *model.Element) bool { return x.ID == e.ID || !model.Within(x.ID, e.ID) })
		if holdsAll && was.ByID(e.ID) != nil && will.ByID(e.ID) != nil {
			return e.ID
		}
	}
	return ""
}

// mark notes what a view has and the other lacks or has otherwise, and reports whether there is any.
func mark(v, other *View, lacking Change) (differs bool) {
	boxes, links := map[string]*Box{}, map[[2]string]*Link{}
	for _, b := range other.Boxes {
		boxes[b.ID] = b
	}
	for _, l := range other.Links {
		links[[2]string{l.From, l.To}] = l
	}
	for _, b := range v.Boxes {
		switch twin := boxes[b.ID]; {
		case b.Outside:
		case twin == nil:
			b.Change = lacking
		case !same(b.element, twin.element) || b.Children != twin.Children:
			b.Change = Changed
		}
		differs = differs || b.Change != ""
	}
	for _, l := range v.Links {
		switch twin := links[[2]string{l.From, l.To}]; {
		case twin == nil, l.declared && !twin.declared:
			l.Change = lacking
		case l.Violations != twin.Violations || l.Description != twin.Description:
			l.Change = Changed
		}
		differs = differs || l.Change != ""
	}
	return differs
}
