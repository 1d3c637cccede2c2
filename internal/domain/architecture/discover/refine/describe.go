package refine

import (
	"context"
	"path"
	"slices"
	"unicode/utf8"

	"abumi/internal/base/lists"
	"abumi/internal/base/text"
	"abumi/internal/core/model"
	"abumi/internal/domain/architecture/change"
)

const (
	batchSize          = 30 // elements in one question, which a small local model can hold
	longestName        = 60
	longestDescription = 200
)

const describeInstruction = `You improve the C4 model of a code base.
For each element whose name or description is missing or unclear, give a short name as its maintainers would say it,
and one plain sentence of under 200 characters on what it is for. Leave out elements that are fine, and leave a field empty to keep it.
Say only what the given facts support. Use the ids exactly as given.`

// facts is what the model is told of an element.
type facts struct {
	ID          string   `json:"id"`
	Kind        string   `json:"kind,omitempty"`
	Name        string   `json:"name,omitempty"`
	Description string   `json:"description,omitempty"`
	Technology  string   `json:"technology,omitempty"`
	Code        []string `json:"code,omitempty"`
	Files       []string `json:"someFiles,omitempty"`
	Imports     []string `json:"imports,omitempty"`
}

func (r *refiner) factsOf(elements []*model.Element) []facts {
	const few = 8
	list := make([]facts, len(elements))
	for i, e := range elements {
		f := facts{ID: e.ID, Kind: string(e.Kind), Name: shown(e.Name, longestName), Description: shown(e.Description, longestDescription), Technology: shown(e.Technology, longestName)}
		for _, pattern := range lists.First(e.Code, few) {
			f.Code = append(f.Code, shown(pattern, longestDescription))
		}
		for _, file := range r.relations.Files(e) {
			if !file.Test && len(f.Files) < few {
				f.Files = append(f.Files, shown(path.Base(file.Path), longestName))
			}
		}
		for _, used := range r.relations.Leaving(e) {
			if len(used.Imports) > 0 && len(f.Imports) < few && !slices.Contains(f.Imports, used.To.ID) {
				f.Imports = append(f.Imports, used.To.ID)
			}
		}
		list[i] = f
	}
	return list
}

type descriptions struct {
	Elements []description `json:"elements"`
}

type description struct {
	ID          string `json:"id"`
	Name        string `json:"name,omitempty"`
	Description string `json:"description,omitempty"`
}

func (r *refiner) describe(ctx context.Context) error {
	for batch := range slices.Chunk(r.record.Model.Elements(), batchSize) {
		answer, err := ask[descriptions](ctx, r, describeInstruction, map[string]any{"elements": r.factsOf(batch)})
		if err != nil {
			return err
		}
		open := slices.Clone(batch)
		for _, d := range answer.Elements {
			i := slices.IndexFunc(open, func(e *model.Element) bool { return e.ID == d.ID })
			if i < 0 {
				r.drop("the description of "+d.ID, "no such element was asked about, or it has been described already")
				continue
			}
			r.reword(open[i], text.Line(d.Name), text.Line(d.Description))
			open = slices.Delete(open, i, i+1)
		}
	}
	return nil
}

func (r *refiner) reword(e *model.Element, name, about string) {
	if !fits(name, about) {
		r.drop("the description of "+e.ID, "it is too long")
		return
	}
	o := change.Operation{Op: change.ChangeElement, Element: e.ID}
	// The record may refer to an element by its name, so one that a person gave stays, and a new one must be no other's.
	if other, _ := r.record.Model.Find(name); e.Name == "" && name != "" && other == nil {
		o.Name = name
	}
	if about != e.Description {
		o.Description = about
	}
	if o.Name != "" || o.Description != "" {
		r.operations = append(r.operations, o)
	}
}

func fits(name, about string) bool {
	return utf8.RuneCountInString(name) <= longestName && utf8.RuneCountInString(about) <= longestDescription
}
