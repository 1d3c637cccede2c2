package op

import (
	"context"

	"abumi/internal/domain/architecture/drift"
)

// GetDrift sets the record against the code.
var GetDrift = Define(Spec{
	Name: "get_drift", Scope: Read, Profile: Full,
	Summary: "See where the record is no longer true: unowned code, code that is gone, dependencies that are undeclared or unused, " +
		"and ADRs that name what is gone, with a score from 0 to 100.",
}, func(ctx context.Context, call *Call, _ struct{}) (drift.Report, error) {
	return drift.Measure(ctx, call.Project)
})

// ProposeDrift drafts the change request that ends drift.
var ProposeDrift = Define(Spec{
	Name: "propose_drift_fix", Scope: Write, Profile: Full, Repeats: Harmless,
	Summary: "Draft the edits that bring the model in line with the code, for a person to approve. The same drift never makes a second draft.",
}, func(ctx context.Context, call *Call, in drift.Ask) (drift.Outcome, error) {
	in.ByPerson = call.Caller.Person
	return drift.Propose(ctx, call.Project, in, call.Author(ctx))
})
