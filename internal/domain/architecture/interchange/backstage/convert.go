package backstage

import (
	"cmp"
	"path"
	"strings"

	"abumi/internal/core/model"
	"abumi/internal/domain/architecture/interchange/sketch"
)

// convert makes a system of each System, and a container of each Component and Resource.
// An API is no element while something provides it: its consumers use that provider.
func (c *catalogue) convert() {
	providers := map[ref][]*entity{}
	for _, e := range c.entities {
		for _, api := range e.Spec.ProvidesAPIs {
			providers[e.refer(api, "api")] = append(providers[e.refer(api, "api")], e)
		}
	}
	for _, e := range c.entities {
		if e.Kind != "api" || len(providers[e.refer(e.Metadata.Name, "api")]) == 0 {
			c.place(e, 0)
		}
	}
	for _, e := range c.entities {
		if e.element == nil {
			continue
		}
		if source := e.Metadata.Annotations.Source; source != "" {
			c.Hint(e.element, source)
		}
		c.relate(e, providers)
	}
	c.hintFolders()
}

// hintFolders gives the folder of a catalog-info file to its component, if it has only one apart from that one's parts.
func (c *catalogue) hintFolders() {
	inFile := map[string][]*model.Element{}
	for _, e := range c.entities {
		if e.Kind != "component" || !isCatalogFile(e.at.File) {
			continue
		}
		if parent := e.element.Parent; parent == nil || parent.Kind == model.System || parent.At.File != e.at.File {
			inFile[e.at.File] = append(inFile[e.at.File], e.element)
		}
	}
	for file, components := range inFile {
		if len(components) == 1 {
			c.Hint(components[0], "/"+path.Dir(file))
		}
	}
}

// place adds an entity's element after the one that it is in.
func (c *catalogue) place(e *entity, depth int) *model.Element {
	if e.placing {
		return e.element // nil if it is, in the end, a part of itself
	}
	e.placing = true
	out := &model.Element{
		At: e.at, Key: e.Metadata.Name, Kind: model.Container, Name: e.Metadata.Title, Description: strings.TrimSpace(e.Metadata.Description),
		Tags:   sketch.Tags(append(e.Metadata.Tags, e.Spec.Type, e.refer(e.Spec.Domain, "domain").name)...),
		Owners: sketch.Tags(e.owner()),
	}
	var parent *model.Element
	if whole := c.byRef[e.refer(e.Spec.SubcomponentOf, "component")]; whole != nil && depth < sketch.MaxDepth {
		if parent = c.place(whole, depth+1); parent != nil && strings.Count(parent.ID, ".") < sketch.MaxDepth-1 {
			out.Kind = model.Component
		} else {
			parent = nil
		}
	}
	if parent == nil && e.Spec.SubcomponentOf != "" {
		c.Skip(e.at, "that %s is a part of %s, which is missing or a part of it in turn", e.Metadata.Name, e.Spec.SubcomponentOf)
	}
	if e.Kind == "system" {
		out.Kind = model.System
	} else if parent == nil && e.Spec.System != "" {
		parent = c.place(c.system(e), depth+1)
	}
	c.Add(parent, out)
	e.element = out
	return out
}

// system returns the system of e, making one up if the catalogue only names it.
func (c *catalogue) system(e *entity) *entity {
	r := e.refer(e.Spec.System, "system")
	if c.byRef[r] == nil {
		c.byRef[r] = &entity{Kind: "system", at: e.at}
		c.byRef[r].Metadata.Name = r.name
	}
	return c.byRef[r]
}

// owner gives the owner's name, with its namespace unless that is the default.
func (e *entity) owner() string {
	r := e.refer(e.Spec.Owner, "group")
	if r.name == "" || r.namespace == "default" {
		return r.name
	}
	return r.namespace + "/" + r.name
}

func (c *catalogue) relate(e *entity, providers map[ref][]*entity) {
	for _, name := range e.Spec.DependsOn {
		c.use(e, c.dependency(e, name), model.Use{})
	}
	for _, name := range e.Spec.DependencyOf {
		c.use(c.dependency(e, name), e, model.Use{})
	}
	for _, name := range e.Spec.ConsumesAPIs {
		r := e.refer(name, "api")
		use, targets := model.Use{Description: "Calls " + r.name, Technology: "API"}, providers[r]
		if api := c.byRef[r]; api != nil {
			if use.Technology = cmp.Or(api.Spec.Type, use.Technology); len(targets) == 0 {
				targets = []*entity{api}
			}
		}
		if len(targets) == 0 {
			c.Skip(e.at, "a use of the API %s, which is not in the catalogue", name)
		}
		for _, target := range targets {
			c.use(e, target, use)
		}
	}
}

func (c *catalogue) dependency(e *entity, name string) *entity {
	found := cmp.Or(c.byRef[e.refer(name, "component")], c.byRef[e.refer(name, "resource")])
	if found == nil || found.element == nil {
		c.Skip(e.at, "a dependency that names %s, which is not in the catalogue", name)
		return nil
	}
	return found
}

func (c *catalogue) use(from, to *entity, use model.Use) {
	if from == nil || to == nil || to.element == nil || from == to {
		return
	}
	if use.To = to.element.ID; !c.related[link{from, use}] {
		c.related[link{from, use}] = true
		from.element.Uses = append(from.element.Uses, use)
	}
}

// link identifies a use, which both of its ends may state.
type link struct {
	from *entity
	use  model.Use
}
