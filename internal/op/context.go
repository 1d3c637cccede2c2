package op

import (
	"context"

	"abumi/internal/base/fault"
	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/loop/brief"
	"abumi/internal/domain/loop/locate"
	"abumi/internal/domain/loop/plan"
	"abumi/internal/domain/loop/session"
)

func contextOperations() []Operation {
	return []Operation{FindRelevantContext.Operation(), PlanWork.Operation()}
}

// ContextInput asks for the context of a task.
type ContextInput struct {
	Task  string `json:"task" jsonschema:"What you want to do or understand."`
	Limit int    `json:"limit,omitempty" jsonschema:"The most elements to return. By default, 5."`
}

// FindRelevantContext briefs a task without starting a session.
var FindRelevantContext = Define(Spec{
	Name: "find_relevant_context", Scope: Read, Profile: Coding, Reach: Shared,
	Summary: "Find the elements and files that a task concerns, the decisions and rules that bind them, and what earlier work learned there.",
}, func(ctx context.Context, call *Call, in ContextInput) (brief.Briefing, error) {
	task, err := session.Clean("task", in.Task)
	if err != nil {
		return brief.Briefing{}, err
	}
	if in.Limit < 0 {
		return brief.Briefing{}, fault.Invalid.Errorf("the limit cannot be %d: give 1 or more", in.Limit)
	}
	memory.Preload(ctx, call.Project)
	places, err := locate.Task(ctx, call.Project, task)
	if err != nil {
		return brief.Briefing{}, err
	}
	return brief.For(ctx, call.Project, brief.Request{Task: task, Places: places, Limit: in.Limit})
})

// PlanInput asks for a plan.
type PlanInput struct {
	Task string `json:"task" jsonschema:"The change that is wanted."`
}

// PlanWork plans a task.
var PlanWork = Define(Spec{
	Name: "plan_work", Scope: Read, Profile: Coding, Reach: Shared,
	Summary: "Turn a request into steps by element, dependencies first, with the constraints, the risks and the checks to run.",
}, func(ctx context.Context, call *Call, in PlanInput) (plan.Plan, error) {
	task, err := session.Clean("task", in.Task)
	if err != nil {
		return plan.Plan{}, err
	}
	return plan.For(ctx, call.Project, task)
})
