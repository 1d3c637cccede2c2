package op

import (
	"context"

	"abumi/internal/domain/loop/impact"
)

func insightOperations() []Operation {
	return []Operation{ImpactOf.Operation(), ExplainFile.Operation()}
}

// ImpactInput asks what a change would touch.
type ImpactInput struct {
	impact.Request
	Complete bool `json:"-"` // for a reader with no budget of tokens
}

// ImpactOf finds what a change would touch.
var ImpactOf = Define(Spec{
	Name: "impact_of", Scope: Read, Profile: Coding,
	Summary: "Before you change shared code: find what depends on an element, files or a branch, " +
		"with the tests to run, the owners to tell, the decisions and rules involved and who is at work there.",
}, func(ctx context.Context, call *Call, in ImpactInput) (impact.Report, error) {
	report, err := impact.Of(ctx, call.Project, in.Request)
	if err != nil || in.Complete {
		return report, err
	}
	return report.Short(), nil
})

// FileInput names one file.
type FileInput struct {
	File string `json:"file" jsonschema:"From the project's root. It need not exist."`
}

// ExplainFile says what governs a file.
var ExplainFile = Define(Spec{
	Name: "explain_file", Scope: Read, Profile: Full,
	Summary: "Explain which element, owners, decisions and rules govern a file, and on what ground.",
}, func(_ context.Context, call *Call, in FileInput) (impact.Explanation, error) {
	return impact.Why(call.Project, in.File)
})
