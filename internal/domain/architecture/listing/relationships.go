package listing

import (
	"fmt"
	"slices"

	"abumi/internal/base/text"
	"abumi/internal/core/graph"
	"abumi/internal/core/model"
	"abumi/internal/core/relation"
	"abumi/internal/core/rule"
)

// Relationships is who uses whom, by the model and by the code.
type Relationships struct {
	Relationships []Relationship `json:"relationships"`
}

// Relationship is one element's use of another.
type Relationship struct {
	From        string `json:"from"`
	To          string `json:"to"`
	Description string `json:"description,omitempty"`
	Technology  string `json:"technology,omitempty"`
	Declared    bool   `json:"declared" jsonschema:"The model has it, here or between elements around these."`
	Imports     int    `json:"imports" jsonschema:"How many imports outside tests go from the one's own code to the other's."`
	Example     string `json:"example,omitempty" jsonschema:"The first of them, as file:line."`
}

// RelationshipsOf lists the relationships that enter or leave an element, or for "" all of them.
func RelationshipsOf(m *model.Model, g *graph.Graph, ref string) (Relationships, error) {
	relations := relation.Of(m, g)
	chosen := relations.All()
	if ref != "" {
		e, err := m.Find(ref)
		if err != nil {
			return Relationships{}, err
		}
		chosen = slices.Concat(relations.Leaving(e), relations.Entering(e))
	}
	var list Relationships
	for _, r := range chosen {
		if !r.Holds() {
			continue
		}
		shown := Relationship{From: r.From.ID, To: r.To.ID, Declared: rule.Declares(r.From, r.To), Imports: len(r.Imports)}
		if r.Use != nil {
			shown.Description, shown.Technology = r.Use.Description, r.Use.Technology
		}
		if len(r.Imports) > 0 {
			shown.Example = fmt.Sprintf("%s:%d", r.Imports[0].File, r.Imports[0].Line)
		}
		list.Relationships = append(list.Relationships, shown)
	}
	return list, nil
}

// Markdown gives a line for each relationship.
func (l Relationships) Markdown() string {
	return list(text.Strings(l.Relationships), "relationships")
}

// String gives the relationship on one line.
func (r Relationship) String() string {
	line := r.From + " uses " + r.To
	if r.Technology != "" {
		line += " over " + r.Technology
	}
	if r.Imports > 0 {
		line += fmt.Sprintf(" (%s, first at %s)", text.Count(r.Imports, "import"), r.Example)
	}
	if !r.Declared {
		line += ", which the model does not declare"
	}
	if r.Description != "" {
		line += ": " + r.Description
	}
	return line
}
