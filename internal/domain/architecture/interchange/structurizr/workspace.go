// Package structurizr reads Structurizr's DSL and JSON, and writes its DSL.
//
// Both readers fill one workspace, so the two forms of a model give the same
// result. What Structurizr has no word for travels in properties named abumi.*.
package structurizr

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"abumi/internal/base/diag"
	"abumi/internal/core/model"
	"abumi/internal/domain/architecture/interchange/sketch"
)

// workspace is a model in Structurizr's terms.
type workspace struct {
	*sketch.Sketch
	elements []*element // each after its parent
}

// item is what elements, relationships and archetypes have in common.
type item struct {
	at          diag.Place
	description string
	technology  string
	tags        []string
	properties  map[string]string
	url         string
}

type element struct {
	item
	kind          model.Kind
	identifier    string // in lower case, as JSON has it; with its parents' if identifiers are hierarchical
	name          string
	group         string
	parent        *element
	relationships []*relationship
}

type relationship struct {
	item
	to *element
}

// convert turns the workspace into abumi's elements.
func (w *workspace) convert() *sketch.Sketch {
	converted := make(map[*element]*model.Element, len(w.elements))
	for _, e := range w.elements {
		converted[e] = w.convertElement(e, converted[e.parent])
	}
	for _, e := range w.elements {
		from := converted[e]
		for _, r := range e.relationships {
			from.Uses = append(from.Uses, model.Use{
				To: converted[r.to].ID, At: r.at,
				Description: r.exact(descriptionProperty, r.description), Technology: r.exact(technologyProperty, r.technology),
			})
			if len(ownTags(r.tags)) > 0 {
				w.Skip(r.at, "the tags of a relationship")
			}
		}
		w.restoreUses(e, from)
	}
	return w.Sketch
}

func (w *workspace) convertElement(e *element, parent *model.Element) *model.Element {
	out := &model.Element{
		At: e.at, Key: keyFor(e.identifier, e.name),
		Kind:        model.Kind(e.exact(kindProperty, string(e.kind))),
		Description: e.exact(descriptionProperty, e.description),
		Technology:  e.exact(technologyProperty, e.technology),
		Tags:        e.exactList(tagsProperty, ownTags(append(slices.Clone(e.tags), e.group))),
		Owners:      e.exactList(ownersProperty, nil),
		Code:        e.exactList(codeProperty, nil),
	}
	if !slices.Contains(out.Kind.Choices(), string(out.Kind)) {
		out.Kind = e.kind
	}
	if id := e.exact(idProperty, ""); id != "" {
		above, key := model.Split(id)
		if out.Key = key; strings.Count(id, ".") < sketch.MaxDepth {
			parent = cmp.Or(w.ByID(above), parent)
		}
	}
	w.Add(parent, out)
	if e.name != out.Key {
		out.Name = e.name
	}
	out.Name = e.exact(nameProperty, out.Name)
	if e.url != "" {
		w.Hint(out, e.url)
		w.Skip(e.at, "the URL of an element")
	}
	for _, name := range slices.Sorted(maps.Keys(e.properties)) {
		switch {
		case len(out.Owners) == 0 && (strings.EqualFold(name, "owner") || strings.EqualFold(name, "owners")):
			out.Owners = sketch.Tags(strings.Split(e.properties[name], ",")...)
		case !strings.HasPrefix(name, "structurizr.") && !strings.HasPrefix(name, "abumi."):
			w.Skip(e.at, "the property %q", name)
		}
	}
	return out
}

// restoreUses puts back, each in its place, the uses that Structurizr does not allow as relationships.
func (w *workspace) restoreUses(e *element, out *model.Element) {
	extra := map[int][]string{}
	for name, value := range e.properties {
		if number, ok := strings.CutPrefix(name, useProperty); ok {
			n, _ := strconv.Atoi(number) // one that was mistyped goes first
			extra[max(n, 0)] = decodeList(value)
		}
	}
	for _, n := range slices.Sorted(maps.Keys(extra)) {
		if fields := extra[n]; len(fields) == 3 && w.ByID(fields[0]) != nil {
			out.Uses = slices.Insert(out.Uses, min(n, len(out.Uses)), model.Use{To: fields[0], Description: fields[1], Technology: fields[2], At: e.at})
		} else {
			w.Skip(e.at, "the property %s%d of %s, whose target is gone", useProperty, n, out.ID)
		}
	}
}

// ownTags leaves out the tags that Structurizr gives to everything of a type.
func ownTags(tags []string) []string {
	return slices.DeleteFunc(sketch.Tags(tags...), func(tag string) bool {
		return slices.Contains([]string{"Element", "Person", "Software System", "Container", "Component", "Relationship"}, tag)
	})
}

// keyFor derives a key from an identifier. JSON keeps those in lower case only,
// so capitals come from the name where the two agree: "Mobile App" gives mobileApp.
func keyFor(identifier, name string) string {
	key := strings.ToLower(identifier[strings.LastIndexByte(identifier, '.')+1:])
	if key == "" || len(key) == 36 && strings.Count(key, "-") == 4 && strings.Trim(key, "0123456789abcdef-") == "" {
		return model.KeyFor(strings.ToLower(name)) // it has none, or one that Structurizr made up
	}
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if strings.Join(words, "") != key {
		return key
	}
	for i := 1; i < len(words); i++ {
		if len(words[i-1]) > 1 && words[i][0] < unicode.MaxASCII { // "E-mail" is one word
			words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
		}
	}
	return strings.Join(words, "")
}
