package op

import (
	"context"

	"abumi/internal/core/record"
	"abumi/internal/domain/architecture/listing"
)

func recordOperations() []Operation {
	return []Operation{ListElements.Operation(), ListRelationships.Operation(), ListDecisions.Operation(), ListRules.Operation()}
}

// ElementFilter narrows a list to one element.
type ElementFilter struct {
	Element string `json:"element,omitempty" jsonschema:"An element's id or name. By default, the whole project."`
}

// ListElements reads the model.
var ListElements = Define(Spec{
	Name: "list_elements", Scope: Read, Profile: Full,
	Summary: "List the elements of the C4 model, or of one element, with their code, owners and declared uses.",
}, fromRecord(func(rec *record.Record, in ElementFilter) (listing.Elements, error) {
	return listing.ElementsWithin(rec, in.Element)
}))

// ListRelationships reads who uses whom.
var ListRelationships = Define(Spec{
	Name: "list_relationships", Scope: Read, Profile: Full,
	Summary: "List which elements use which, as the model declares it and as the imports show it.",
}, func(ctx context.Context, call *Call, in ElementFilter) (listing.Relationships, error) {
	rec, err := call.Project.Record()
	if err != nil {
		return listing.Relationships{}, err
	}
	g, err := call.Project.Graph(ctx)
	if err != nil {
		return listing.Relationships{}, err
	}
	return listing.RelationshipsOf(rec.Model, g, in.Element)
})

// ListDecisions reads the ADRs.
var ListDecisions = Define(Spec{
	Name: "list_decisions", Scope: Read, Profile: Full,
	Summary: "List the architecture decision records with their status. Only accepted ones bind.",
}, func(_ context.Context, call *Call, _ struct{}) (listing.Decisions, error) {
	return listing.AllDecisions(call.Project)
})

// ListRules reads the rules.
var ListRules = Define(Spec{
	Name: "list_rules", Scope: Read, Profile: Full,
	Summary: "List the conformance rules, or those that bind one element.",
}, fromRecord(func(rec *record.Record, in ElementFilter) (listing.Rules, error) {
	return listing.RulesOf(rec, in.Element)
}))

// fromRecord makes an operation of a function that needs only the record.
func fromRecord[In, Out any](read func(*record.Record, In) (Out, error)) func(context.Context, *Call, In) (Out, error) {
	return func(_ context.Context, call *Call, in In) (Out, error) {
		rec, err := call.Project.Record()
		if err != nil {
			var none Out
			return none, err
		}
		return read(rec, in)
	}
}
