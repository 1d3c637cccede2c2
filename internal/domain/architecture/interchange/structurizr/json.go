package structurizr

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"abumi/internal/base/diag"
	"abumi/internal/core/model"
	"abumi/internal/domain/architecture/interchange/sketch"
)

type jsonWorkspace struct {
	Properties map[string]string
	Model      struct {
		People, SoftwareSystems, CustomElements []*jsonElement
		DeploymentNodes                         []json.RawMessage
	}
	Documentation jsonDocumentation
	Views         map[string]json.RawMessage
}

type jsonDocumentation struct{ Sections, Decisions []json.RawMessage }

type jsonItem struct {
	ID                                 string
	Description, Technology, Tags, URL string
	Properties                         map[string]string
	Perspectives                       []json.RawMessage
}

type jsonElement struct {
	jsonItem
	Name, Group, Metadata  string
	Containers, Components []*jsonElement
	Documentation          jsonDocumentation
	Relationships          []jsonRelationship
}

type jsonRelationship struct {
	jsonItem
	DestinationID, LinkedRelationshipID string
}

// ReadJSON reads a workspace in Structurizr's JSON.
func ReadJSON(file string, data []byte) (*sketch.Sketch, error) {
	w := &workspace{Sketch: &sketch.Sketch{}}
	if err := w.readJSON(file, data); err != nil {
		return nil, err
	}
	return w.convert(), nil
}

func (w *workspace) readJSON(file string, data []byte) error {
	var in jsonWorkspace
	if err := sketch.DecodeJSON(file, data, &in); err != nil {
		return err
	}
	r := jsonReader{workspace: w, at: diag.Place{File: file}, byID: map[string]*element{}, sources: map[*element]*jsonElement{}}
	w.Exact = in.Properties[exportProperty] != ""
	r.addAll(nil, map[model.Kind][]*jsonElement{model.Person: in.Model.People, model.System: slices.Concat(in.Model.SoftwareSystems, in.Model.CustomElements)})
	for _, e := range w.elements {
		if source := r.sources[e]; source != nil {
			r.relate(e, source.Relationships)
		}
	}
	r.skipDocumentation(in.Documentation)
	for range in.Model.DeploymentNodes {
		w.Skip(r.at, "a deployment node")
	}
	if len(in.Views) > 0 {
		w.Skip(r.at, "views and styles")
	}
	return nil
}

type jsonReader struct {
	*workspace
	at      diag.Place
	byID    map[string]*element
	sources map[*element]*jsonElement
}

// byNumber orders ids, which count up in the order that things were written.
func byNumber(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }

func (r *jsonReader) addAll(parent *element, byKind map[model.Kind][]*jsonElement) {
	var added []*element
	for _, kind := range []model.Kind{model.Person, model.System, model.Container, model.Component} {
		for _, in := range byKind[kind] {
			if in == nil {
				continue
			}
			e := &element{item: r.item(in.jsonItem), kind: kind, name: in.Name, group: in.Group, parent: parent}
			e.identifier, e.technology = strings.ToLower(in.Properties["structurizr.dsl.identifier"]), cmp.Or(in.Technology, in.Metadata)
			r.byID[in.ID], r.sources[e], added = e, in, append(added, e)
		}
	}
	slices.SortStableFunc(added, func(a, b *element) int { return byNumber(r.sources[a].ID, r.sources[b].ID) })
	for _, e := range added {
		r.elements = append(r.elements, e)
		r.skipDocumentation(r.sources[e].Documentation)
		switch e.kind {
		case model.System:
			r.addAll(e, map[model.Kind][]*jsonElement{model.Container: r.sources[e].Containers})
		case model.Container:
			r.addAll(e, map[model.Kind][]*jsonElement{model.Component: r.sources[e].Components})
		}
	}
}

func (r *jsonReader) relate(from *element, relationships []jsonRelationship) {
	slices.SortStableFunc(relationships, func(a, b jsonRelationship) int { return byNumber(a.ID, b.ID) })
	for _, in := range relationships {
		switch to := r.byID[in.DestinationID]; {
		case in.LinkedRelationshipID != "": // implied by one between elements further in
		case to == nil:
			r.Skip(r.at, "a relationship from %q to something that is not a person, system, container or component", from.name)
		default:
			from.relationships = append(from.relationships, &relationship{r.item(in.jsonItem), to})
		}
	}
}

func (r *jsonReader) item(in jsonItem) item {
	if len(in.Perspectives) > 0 {
		r.Skip(r.at, "perspectives")
	}
	return item{at: r.at, description: in.Description, technology: in.Technology, tags: strings.Split(in.Tags, ","), properties: in.Properties, url: in.URL}
}

func (r *jsonReader) skipDocumentation(d jsonDocumentation) {
	for range d.Sections {
		r.Skip(r.at, "a section of documentation")
	}
	for range d.Decisions {
		r.Skip(r.at, "a decision: abumi reads ADRs from their own files")
	}
}
