package op

import (
	"cmp"
	"context"

	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/domain/loop/phase"
)

// PhaseInput says whose phase is meant.
type PhaseInput struct {
	RunID string `json:"runId,omitempty" jsonschema:"By default, your own run, or else the project."`
}

func (in PhaseInput) run(ctx context.Context) string { return cmp.Or(phase.RunOf(ctx), in.RunID) }

// GetPhaseState says where the work stands.
var GetPhaseState = Define(Spec{
	Name: "get_phase_state", Scope: Read, Profile: Coding, Reach: Shared,
	Summary: "Find out which phase the work is in, and which come next.",
}, func(ctx context.Context, call *Call, in PhaseInput) (phase.State, error) {
	return phase.Get(ctx, call.Project, in.run(ctx))
})

// SetPhaseInput names the phase to enter.
type SetPhaseInput struct {
	PhaseInput
	Phase string `json:"phase"`
	Note  string `json:"note,omitempty" jsonschema:"What the last phase reached."`
}

// SetPhaseState moves the work on.
var SetPhaseState = Define(Spec{
	Name: "set_phase_state", Scope: Write, Profile: Coding, Reach: Shared,
	Summary: "Enter the next phase, once the present one has reached its goal. There is no way back.",
}, func(ctx context.Context, call *Call, in SetPhaseInput) (phase.State, error) {
	const maxNote = 2000
	if in.RunID != "" && phase.RunOf(ctx) == "" && !call.Caller.Person {
		return phase.State{}, fault.Denied.Errorf("only a run's own agents move its phase: leave runId out for the project's")
	}
	move := phase.Move{Phase: in.Phase, By: call.Author(ctx), Note: text.Clip(in.Note, maxNote)}
	return phase.Enter(ctx, call.Project, in.run(ctx), move, call.Caller.Person)
})

// GetContextForPhase gives the present phase's documents.
var GetContextForPhase = Define(Spec{
	Name: "get_context_for_phase", Scope: Read, Profile: Coding, Reach: Shared,
	Summary: "Read the documents of the present phase, and no others.",
}, func(ctx context.Context, call *Call, in PhaseInput) (phase.Context, error) {
	return phase.ContextOf(ctx, call.Project, in.run(ctx))
})
