package refine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"abumi/internal/base/text"
	"abumi/internal/core/model"
	"abumi/internal/domain/architecture/change"
)

const (
	leastToGroup = 8 // components side by side
	mostToGroup  = 2 * batchSize
)

const groupInstruction = `You improve the C4 model of a code base. The given components stand side by side in one element.
Where several serve one purpose and their imports tie them together, put them in a group with a short lower-case key and one sentence.
A component is in at most one group, and most may be in none. Give no group if none is clearly right. Use the ids exactly as given.`

type groups struct {
	Groups []group `json:"groups"`
}

type group struct {
	Key         string   `json:"key"`
	Description string   `json:"description"`
	Members     []string `json:"members"`
}

// group goes from the inside out, so that no move changes the id of an element that is still to be grouped.
func (r *refiner) group(ctx context.Context) error {
	for _, parent := range slices.Backward(r.record.Model.Elements()) {
		if parent.Kind == model.System || len(parent.Children) < leastToGroup || len(parent.Children) > mostToGroup {
			continue
		}
		answer, err := ask[groups](ctx, r, groupInstruction, map[string]any{"components": r.factsOf(parent.Children)})
		if err != nil {
			return err
		}
		for _, g := range answer.Groups {
			if err := r.addGroup(ctx, parent, g); err != nil {
				r.drop("the group "+g.Key, "%v", err)
			}
		}
	}
	return nil
}

func (r *refiner) addGroup(ctx context.Context, parent *model.Element, g group) error {
	id := parent.ID + "." + model.KeyFor(g.Key)
	switch {
	case !fits(g.Key, g.Description):
		return errors.New("its key or description is too long")
	case len(g.Members) < 2 || len(g.Members) >= len(parent.Children):
		return fmt.Errorf("it must hold at least two of the parts of %s, and not all", parent.ID)
	}
	operations := []change.Operation{{Op: change.AddElement, Element: id, Kind: string(model.Component), Description: text.Line(g.Description)}}
	var members []*model.Element
	for _, member := range g.Members {
		e := r.record.Model.ByID(member)
		if e == nil || e.Parent != parent {
			return fmt.Errorf("%s is no part of %s", member, parent.ID)
		}
		members = append(members, e)
		operations = append(operations, change.Operation{Op: change.MoveElement, Element: e.ID, To: id + "." + e.Key})
	}
	if i := slices.IndexFunc(members, func(e *model.Element) bool { return !r.tied(e, members) }); i >= 0 {
		return fmt.Errorf("no import ties %s to the others", members[i].ID)
	}
	if err := r.harmless(ctx, operations); err != nil {
		return err
	}
	r.operations = append(r.operations, operations...)
	return nil
}

// tied reports whether e imports another of the members, is imported by one, or shares an importer with one.
func (r *refiner) tied(e *model.Element, members []*model.Element) bool {
	return slices.ContainsFunc(members, func(other *model.Element) bool {
		mine, theirs := r.importers(e), r.importers(other)
		inside := func(outer *model.Element) func(string) bool {
			return func(id string) bool { return model.Within(id, outer.ID) }
		}
		return other != e && (slices.ContainsFunc(mine, inside(other)) || slices.ContainsFunc(theirs, inside(e)) ||
			slices.ContainsFunc(mine, func(id string) bool { return slices.Contains(theirs, id) }))
	})
}

func (r *refiner) importers(e *model.Element) []string {
	var ids []string
	for _, entering := range r.relations.Entering(e) {
		if len(entering.Imports) > 0 {
			ids = append(ids, entering.From.ID)
		}
	}
	return ids
}

// harmless checks that operations give no file to another element, and change no verdict of a rule.
func (r *refiner) harmless(ctx context.Context, operations []change.Operation) error {
	before, was, err := r.try(ctx)
	if err != nil {
		return err
	}
	after, is, err := r.try(ctx, operations...)
	if err != nil {
		return err
	}
	for _, file := range r.graph.Files {
		if old := before.Model.OwnerOf(file.Path); old != nil && !slices.Equal(old.Code, after.Model.OwnerOf(file.Path).Code) {
			return fmt.Errorf("it would take %s from %s", file.Path, old.ID)
		}
	}
	if len(is.Findings) != len(was.Findings) {
		return fmt.Errorf("a check would have %s in place of %d", text.Count(len(is.Findings), "finding"), len(was.Findings))
	}
	return nil
}
