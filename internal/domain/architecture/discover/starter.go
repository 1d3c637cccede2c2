package discover

import (
	"context"
	"maps"
	"slices"
	"strings"

	"abumi/internal/base/lists"
	"abumi/internal/core/model"
	"abumi/internal/core/rule"
)

// starters returns the rules that the code keeps today. The rule engine has the last word on each.
func (d *drawing) starters(ctx context.Context, j judge) ([]starter, error) {
	var all []starter
	for _, guess := range [][]starter{d.noCycles(), d.layering(), d.oneWay(), d.appsAreLeaves(), d.productAlone(), d.gatekeepers()} {
		all = append(all, guess...)
	}
	if len(all) == 0 {
		return nil, nil
	}
	rules, err := formatRules(all)
	if err != nil {
		return nil, err
	}
	broken, err := j.broken(ctx, map[string][]byte{rule.File: rules})
	return slices.DeleteFunc(all, func(s starter) bool { return broken[s.name] > 0 }), err
}

func (d *drawing) noCycles() []starter {
	const most = 8
	var within []string
	for _, scope := range d.scopes() {
		if r := rank(scope, d.relations); len(r.parts) > 1 && !r.cyclic && len(within) < most {
			within = append(within, scope.ID)
		}
	}
	if len(within) == 0 {
		return nil
	}
	return []starter{{
		name: "no-cycles", description: "Parts that import each other can only be understood and changed together.",
		kind: "acyclic", demand: mapping("within", within),
	}}
}

// layering ranks the parts of the widest element that has an order to keep.
func (d *drawing) layering() []starter {
	const leastLayers = 3
	for _, scope := range d.scopes() {
		layers := rank(scope, d.relations).layers()
		if len(layers) < leastLayers {
			continue
		}
		var ids [][]string
		for _, layer := range layers {
			ids = append(ids, model.IDs(layer))
		}
		return []starter{{name: "layering", description: "Imports in " + scope.Title() + " point down this list, never up.", kind: "layers", demand: layersNode(ids)}}
	}
	return nil
}

// oneWay is for a product whose main parts are too tangled for layers. It finds the
// parts that build most on others without being imported back, and keeps them on top.
func (d *drawing) oneWay() []starter {
	const most, leastShare = 3, 4 // a further one needs a quarter of the first one's imports
	for _, scope := range d.scopes() {
		r := rank(scope, d.relations)
		if len(r.parts) < 2 {
			continue
		}
		if !r.cyclic {
			return nil // no-cycles says more
		}
		var rules []starter
		tops := r.tops()
		for _, top := range lists.First(tops, most) {
			if leastShare*top.imports >= tops[0].imports {
				rules = append(rules, staysOnTop(top))
			}
		}
		if len(rules) > 0 {
			return rules
		}
	}
	return nil
}

func staysOnTop(t top) starter {
	return starter{
		name:        strings.ToLower(t.part.Key) + "-stays-on-top",
		description: t.part.Title() + " builds on these, so they do not import it.",
		fix:         "Move what is needed out of " + t.part.ID + ", or have it passed in.",
		kind:        "forbid", demand: mapping("from", model.IDs(t.below), "to", []string{t.part.ID}),
	}
}

// scopes returns the system and the parts of the product that have parts, from the outside in and the largest first.
func (d *drawing) scopes() []*model.Element {
	scopes := []*model.Element{d.system}
	for level := slices.Clone(d.containers); len(level) > 0; level = partsOf(level) {
		slices.SortStableFunc(level, heaviestFirst)
		for _, b := range level {
			if len(b.inside) > 0 {
				scopes = append(scopes, b.Element)
			}
		}
	}
	return scopes
}

func (d *drawing) appsAreLeaves() []starter {
	apps, libraries := d.tagged(tagApp), d.tagged(tagLibrary)
	if len(apps) == 0 || len(libraries) == 0 {
		return nil
	}
	return []starter{{
		name: "libraries-do-not-import-apps", description: "A library must serve any app.", fix: "Move what is shared into a library.",
		kind: "forbid", demand: mapping("from", libraries, "to", apps),
	}}
}

func (d *drawing) productAlone() []starter {
	product, beside := d.tagged(tagApp, tagLibrary), d.tagged(tagTests, tagExample, tagDocs, tagTooling)
	if len(product) == 0 || len(beside) == 0 {
		return nil
	}
	return []starter{{
		name: "product-stands-alone", description: "What ships does not depend on what only accompanies it.", fix: "Move the code that is needed into the product.",
		kind: "forbid", demand: mapping("from", product, "to", beside),
	}}
}

// tagged returns selectors for those of the tags that a container has.
func (d *drawing) tagged(tags ...string) []string {
	var selectors []string
	for _, tag := range tags {
		if slices.ContainsFunc(d.containers, func(b *box) bool { return slices.Contains(b.Tags, tag) }) {
			selectors = append(selectors, "tag:"+tag)
		}
	}
	return selectors
}

// gatekeepers keeps the drivers of each sort of service where they are, if that is a small part of the product.
func (d *drawing) gatekeepers() []starter {
	const mostUsers = 3
	var rules []starter
	byTag := groupBy(d.services, func(s *service) string { return s.Tags[0] })
	for _, tag := range slices.Sorted(maps.Keys(byTag)) {
		var users []*model.Element
		var packages []string
		for _, s := range byTag[tag] {
			users, packages = lists.AppendNew(users, s.importers...), append(packages, s.packages...)
		}
		if len(users) == 0 || len(users) > mostUsers || slices.ContainsFunc(users, d.isWhole) {
			continue
		}
		from, names := d.tagged(tagApp, tagLibrary), strings.Join(model.IDs(users), " or ")
		for _, user := range users {
			from = append(from, "not:"+user.ID)
		}
		rules = append(rules, starter{
			name: tag + "-in-one-place", description: "Only " + names + " talks to the " + tag + ".", fix: "Go through " + names + ".",
			kind: "forbid", demand: mapping("from", from, "to", packages),
		})
	}
	return rules
}

// isWhole reports whether an element is the only container of the product.
func (d *drawing) isWhole(e *model.Element) bool {
	return e.Kind == model.Container && !slices.ContainsFunc(d.containers, func(b *box) bool { return b.role == "" && b.Element != e })
}
