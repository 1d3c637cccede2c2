// Package locate finds the place in a project that a task is about.
package locate

import (
	"context"
	"strings"

	"abumi/internal/core/model"
	"abumi/internal/domain/project"
	"abumi/internal/domain/search"
)

// Places is where a task probably leads. It is empty if nothing fits.
type Places struct {
	Elements []Place  // best first
	Files    []string // the likeliest, best first
}

// Place is an element and how well the task fits it, from 0 to 1.
type Place struct {
	Element *model.Element
	Score   float64
}

// Clear returns the few elements that the task clearly points to, which may be none.
func (p Places) Clear() []*model.Element {
	const most, nearBest = 3, 0.7
	var few []*model.Element
	for _, place := range p.Elements[:min(most, len(p.Elements))] {
		if place.Score >= nearBest*p.Elements[0].Score && place.Element.Kind != model.System {
			few = append(few, place.Element)
		}
	}
	return few
}

// Task ranks the project's elements and files for a task.
func Task(_ context.Context, p *project.Project, task string) (Places, error) {
	rec, err := p.Record()
	if err != nil {
		return Places{}, err
	}
	var (
		index    search.Index[*model.Element]
		analyzer search.Analyzer
		places   Places
	)
	for _, e := range rec.Model.Elements() {
		index.Put(e, search.Document{Words: analyzer.Analyze(
			search.Field{Text: e.Key + " " + e.Name, Weight: 3},
			search.Field{Text: e.Description + " " + e.Technology + " " + strings.Join(e.Code, " ")},
		)})
	}
	for _, hit := range index.Search(search.Query[*model.Element]{Text: task, Limit: 50}) {
		if hit.Score >= search.Relevant {
			places.Elements = append(places.Elements, Place{hit.Key, hit.Score})
		}
	}
	return places, nil
}
