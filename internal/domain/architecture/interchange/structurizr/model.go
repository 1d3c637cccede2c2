package structurizr

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"abumi/internal/core/model"
)

// scope is where a statement of the model stands.
type scope struct {
	element *element // nil at the top
	lookIn  *element // where identifiers are looked up first, if that is not element
	group   string
}

// archetype is a keyword for something with defaults.
type archetype struct {
	item
	base string // a keyword of the DSL itself, in lower case
}

func (r *reader) model(in scope, block []*statement) {
	r.each(block, func(s *statement) {
		identifier := ""
		if len(s.words) > 2 && s.words[1] == "=" {
			identifier, s.words = strings.ToLower(s.words[0]), s.words[2:]
		}
		keyword := strings.ToLower(s.words[0])
		switch a := r.archetypeOf(keyword); {
		case isArrow(s.arg(1)) || isArrow(keyword):
			r.relate(in, s)
		case a.base == "group" && !s.opens && in.element != nil:
			in.element.group = r.subgroup(in.element.group, s.arg(1))
		case a.base == "group":
			inner := in
			inner.group = r.subgroup(in.group, s.arg(1))
			r.groups[identifier] = inner.group
			r.model(inner, s.block)
		case a.base != "" && a.base != "->":
			r.declare(in, identifier, a, s)
		default:
			r.command(in, identifier, s)
		}
	})
}

func (r *reader) subgroup(outer, name string) string {
	if outer == "" {
		return name
	}
	r.spent += len(outer)
	return outer + r.separator + name
}

func (r *reader) command(in scope, identifier string, s *statement) {
	switch keyword := strings.ToLower(s.words[0]); keyword {
	case "archetypes":
		r.each(s.block, r.defineArchetype)
	case "enterprise":
		r.model(in, s.block)
	case "!element", "!extend", "!ref":
		if e := r.resolve(in, s, s.arg(1)); e != nil {
			r.identifiers[identifier], e.group = e, cmp.Or(in.group, e.group)
			r.model(scope{element: e}, s.block)
		} else {
			r.disown(identifier, s)
		}
	case "!elements":
		for _, e := range r.selectElements(in, s) {
			r.model(scope{element: e, lookIn: in.element}, s.block)
		}
	case "!relationship", "!relationships":
		r.Skip(s.at, "%s %s", keyword, s.arg(1))
	case "deploymentenvironment":
		r.Skip(s.at, "the deployment environment %q", s.arg(1))
		r.disown(identifier, s)
	default:
		var top item
		switch {
		case in.element != nil && r.attribute(&in.element.item, s):
		case keyword == "properties" && r.attribute(&top, s):
			r.separator = cmp.Or(top.properties["structurizr.groupSeparator"], r.separator)
		case r.incomplete && len(r.mistakes) == 0:
			r.Skip(s.at, "%q, which may be defined in what was not followed", s.words[0])
		default:
			r.unknown(s, "a model", "person", "softwareSystem", "container", "component", "group", "description", "technology", "tags", "properties", "deploymentEnvironment")
		}
	}
}

// disown notes the identifiers in a block that is not imported, so that a use of one is no mistake.
func (r *reader) disown(identifier string, s *statement) {
	r.foreign[identifier] = true
	for _, inner := range s.block {
		if inner.arg(1) == "=" {
			r.foreign[strings.ToLower(inner.words[0])] = true
		}
		r.disown("", inner)
	}
}

// attribute applies a statement such as "tags" to an item, and reports whether it was one.
func (r *reader) attribute(it *item, s *statement) bool {
	switch strings.ToLower(s.words[0]) {
	case "description":
		r.fill(it, s, 1, "description")
	case "technology", "metadata":
		r.fill(it, s, 1, "technology")
	case "url":
		it.url = s.arg(1)
	case "tag", "tags":
		it.tags = append(it.tags, strings.Split(strings.Join(s.words[1:], ","), ",")...)
	case "properties":
		if it.properties == nil {
			it.properties = map[string]string{}
		}
		r.each(s.block, func(s *statement) { it.properties[s.words[0]] = s.arg(1) })
	case "perspectives":
		r.Skip(s.at, "perspectives")
	default:
		return false
	}
	return true
}

// fill gives the words of s from an index on to the named fields.
func (r *reader) fill(it *item, s *statement, from int, fields ...string) {
	values := s.words[min(from, len(s.words)):]
	if len(values) > len(fields) {
		r.mistakes.Add(s.at, fmt.Sprintf("%q is one word too many, after the %s", values[len(fields)], strings.Join(fields, ", ")), "put text that has spaces in straight double quotes")
	}
	for i, value := range values[:min(len(values), len(fields))] {
		switch fields[i] {
		case "description":
			it.description = value
		case "technology":
			it.technology = value
		case "tags":
			it.tags = append(it.tags, strings.Split(value, ",")...)
		}
	}
}

// archetypeOf returns a copy of what a keyword stands for; its base is empty if it stands for nothing.
func (r *reader) archetypeOf(keyword string) archetype {
	a, defined := r.archetypes[keyword]
	if !defined && slices.Contains([]string{"person", "softwaresystem", "container", "component", "element", "group", "->"}, keyword) {
		a.base = keyword
	}
	r.spent += 16 * (len(a.tags) + len(a.properties))
	a.tags, a.properties = slices.Clone(a.tags), maps.Clone(a.properties)
	return a
}

func (r *reader) defineArchetype(s *statement) {
	name, base := strings.ToLower(s.words[0]), strings.ToLower(s.words[0])
	if s.arg(1) == "=" {
		base = strings.ToLower(s.arg(2))
	}
	if isArrow(base) && name != base {
		name = "--" + name + "->"
	}
	a := r.archetypeOf(base)
	r.each(s.block, func(s *statement) { r.attribute(&a.item, s) })
	r.archetypes[name] = a
}

func (r *reader) declare(in scope, identifier string, a archetype, s *statement) {
	e := &element{item: a.item, kind: model.Kind(a.base), name: s.arg(1), group: in.group, parent: in.element}
	fields, place, within := []string{"description", "tags"}, "at the top of the model", model.Kind("")
	switch a.base {
	case "softwaresystem":
		e.kind = model.System
	case "element":
		e.kind, fields = model.System, []string{"technology", "description", "tags"}
	case "container":
		fields, place, within = []string{"description", "technology", "tags"}, "in a software system", model.System
	case "component":
		fields, place, within = []string{"description", "technology", "tags"}, "in a container", model.Container
	}
	if e.at = s.at; e.name == "" || (in.element == nil) != (within == "") || in.element != nil && in.element.kind != within {
		r.incomplete = true
		r.mistakes.Add(s.at, fmt.Sprintf("a %s needs a name and belongs %s", s.words[0], place), "check this line and the braces above it")
		return
	}
	if known := r.canonical[e.canonicalName()]; known != nil && r.extending {
		e = known
	} else {
		r.elements, r.canonical[e.canonicalName()] = append(r.elements, e), e
	}
	r.fill(&e.item, s, 2, fields...)
	r.register(e, identifier, s)
	r.model(scope{element: e}, s.block)
}

func (r *reader) register(e *element, identifier string, s *statement) {
	if identifier == "" {
		return
	}
	if r.hierarchical && e.parent != nil {
		identifier = e.parent.prefix() + identifier
	}
	if other := r.identifiers[identifier]; other != nil && other != e {
		r.mistakes.Add(s.at, fmt.Sprintf("the identifier %q is already used at %s", identifier, other.at), `rename one, or write "!identifiers hierarchical"`)
	}
	e.identifier, r.identifiers[identifier] = identifier, e
}

// prefix is what hierarchical identifiers inside e start with.
func (e *element) prefix() string { return cmp.Or(e.identifier, e.canonicalName()) + "." }

// canonicalName is Structurizr's name for an element by its place: "Container://Shop.API".
func (e *element) canonicalName() string {
	var names []string
	for up := e; up != nil; up = up.parent {
		names = slices.Insert(names, 0, strings.ReplaceAll(strings.ReplaceAll(up.name, ".", ""), "/", ""))
	}
	return typeName(e.kind) + "://" + strings.Join(names, ".")
}

func typeName(kind model.Kind) string {
	if kind == model.System {
		return "SoftwareSystem"
	}
	return strings.ToUpper(string(kind[:1])) + string(kind[1:])
}
