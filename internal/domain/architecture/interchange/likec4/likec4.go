// Package likec4 reads what `likec4 export json` writes.
package likec4

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"abumi/internal/base/diag"
	"abumi/internal/core/model"
	"abumi/internal/domain/architecture/interchange/sketch"
)

type project struct {
	ProjectID   string
	Elements    map[string]element
	Relations   map[string]relation
	Views       map[string]json.RawMessage
	Deployments struct{ Elements map[string]json.RawMessage }
}

type element struct {
	Kind, Title, Technology, Shape string
	Description, Summary           prose
	Style                          struct{ Shape string }
	Tags                           []string
	Links                          []struct{ URL string }
	Metadata                       map[string]any
}

type relation struct {
	Source, Target          reference
	Title, Technology, Kind string
	Description             prose
}

// prose is a string in older exports, and {"txt": …} or {"md": …} in newer ones.
type prose string

func (p *prose) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return json.Unmarshal(data, (*string)(p))
	}
	var forms struct{ Txt, MD string }
	err := json.Unmarshal(data, &forms)
	*p = prose(cmp.Or(forms.Txt, forms.MD))
	return err
}

// reference is an id in older exports, and in newer ones an object that may name another project.
type reference struct{ Project, Model string }

func (r *reference) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return json.Unmarshal(data, &r.Model)
	}
	type object reference
	return json.Unmarshal(data, (*object)(r))
}

// Read reads the export of one project, or the list that is written for several.
func Read(file string, data []byte) (*sketch.Sketch, error) {
	projects := make([]project, 1)
	var into any = &projects[0]
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("[")) {
		into = &projects
	}
	if err := sketch.DecodeJSON(file, data, into); err != nil {
		return nil, err
	}
	r := reader{Sketch: &sketch.Sketch{}, at: diag.Place{File: file}, added: map[reference]*model.Element{}}
	for _, p := range projects {
		for _, id := range slices.Sorted(maps.Keys(p.Elements)) { // which puts parents first
			r.add(p.ProjectID, id, p.Elements[id])
		}
	}
	for _, p := range projects {
		r.relate(p)
		for range p.Deployments.Elements {
			r.Skip(r.at, "a deployment node or instance")
		}
		for range p.Views {
			r.Skip(r.at, "a view")
		}
	}
	return r.Sketch, nil
}

type reader struct {
	*sketch.Sketch
	at    diag.Place
	added map[reference]*model.Element
}

func (r *reader) add(project, id string, in element) {
	if strings.Count(id, ".") >= sketch.MaxDepth {
		r.Skip(r.at, "an element more than %d levels deep", sketch.MaxDepth)
		return
	}
	above, key := model.Split(id)
	parent := r.added[reference{project, above}]
	e := &model.Element{
		At: r.at, Key: key, Kind: kindOf(in, parent), Technology: in.Technology,
		Description: strings.TrimSpace(string(cmp.Or(in.Description, in.Summary))), Tags: in.Tags,
	}
	if in.Title != e.Key {
		e.Name = in.Title
	}
	if !strings.EqualFold(in.Kind, string(e.Kind)) {
		e.Tags = sketch.Tags(append(e.Tags, in.Kind)...)
	}
	r.Add(parent, e)
	r.added[reference{project, id}] = e
	for _, link := range in.Links {
		r.Hint(e, link.URL)
		r.Skip(r.at, "a link")
	}
	for _, key := range slices.Sorted(maps.Keys(in.Metadata)) {
		if !slices.Contains([]string{"owner", "owners", "team"}, strings.ToLower(key)) {
			r.Skip(r.at, "the metadata %q", key)
			continue
		}
		values, isList := in.Metadata[key].([]any)
		if !isList {
			values = []any{in.Metadata[key]}
		}
		for _, value := range values {
			if owner, ok := value.(string); ok {
				e.Owners = sketch.Tags(append(e.Owners, owner)...)
			}
		}
	}
}

// kindOf finds the C4 level of a kind that the team made up: by its name or shape, else by its depth.
func kindOf(in element, parent *model.Element) model.Kind {
	kind := strings.ToLower(in.Kind)
	switch {
	case cmp.Or(in.Style.Shape, in.Shape) == "person", slices.Contains([]string{"person", "actor", "user", "customer", "staff"}, kind):
		return model.Person
	case parent == nil, strings.HasSuffix(kind, "system") && parent.Kind == model.System:
		return model.System
	case parent.Kind == model.System:
		return model.Container
	}
	return model.Component
}

func (r *reader) relate(p project) {
	// Relations are keyed by a hash, so their own order means nothing.
	relations := slices.SortedFunc(maps.Values(p.Relations), func(a, b relation) int {
		return cmp.Or(cmp.Compare(a.Source.Model, b.Source.Model), cmp.Compare(a.Target.Model, b.Target.Model), cmp.Compare(a.Target.Project, b.Target.Project),
			cmp.Compare(a.Title, b.Title), cmp.Compare(a.Description, b.Description), cmp.Compare(a.Technology, b.Technology), cmp.Compare(a.Kind, b.Kind))
	})
	find := func(ref reference) *model.Element {
		return r.added[reference{cmp.Or(ref.Project, p.ProjectID), ref.Model}]
	}
	for _, in := range relations {
		from, to := find(in.Source), find(in.Target)
		if from == nil || to == nil {
			r.Skip(r.at, "the relationship from %s to %s, one of which is not in this file", in.Source.Model, in.Target.Model)
			continue
		}
		description := strings.Join(sketch.Tags(in.Title, string(in.Description)), ": ")
		from.Uses = append(from.Uses, model.Use{To: to.ID, Description: description, Technology: cmp.Or(in.Technology, in.Kind), At: r.at})
	}
}
