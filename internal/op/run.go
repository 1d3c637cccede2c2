package op

import (
	"cmp"
	"context"

	"abumi/internal/base/fault"
	"abumi/internal/core/team"
	"abumi/internal/domain/oversight/question"
	"abumi/internal/domain/teamwork/run"
	"abumi/internal/domain/teamwork/run/conduct"
)

func runOperations() []Operation {
	return []Operation{
		StartRun().Operation(), ListRuns.Operation(), GetRun.Operation(), SteerRun.Operation(), ResumeRun.Operation(),
		CancelRun.Operation(), CleanRuns.Operation(), ListQuestions.Operation(), AnswerQuestion.Operation(),
	}
}

// StartRunInput is a task for a team.
type StartRunInput struct {
	Team string `json:"team" jsonschema:"A built-in team, or one in .abumi/teams."`
	Task string `json:"task" jsonschema:"What the team is to produce."`
}

// StartRun queues a run. It is a function since it reads the catalogue that it is in.
func StartRun() Typed[StartRunInput, run.Summary] {
	return Define(Spec{
		Name: "start_run", Scope: Write, Reach: Shared,
		Summary: "Have a team of agents work on a task, on a branch of its own. A server runs only a team that is built in or that an admin has trusted, and one that starts programs only for review scope.",
	}, func(ctx context.Context, call *Call, in StartRunInput) (run.Summary, error) {
		source, err := team.Find(call.Project.Tree, in.Team)
		if err != nil {
			return run.Summary{}, err
		}
		t, err := conduct.Cast(ctx, call.Project, source, agentTools(), call.Project.Guest == nil)
		if err != nil {
			return run.Summary{}, err
		}
		if key := call.Caller.Key; key != nil && !key.Scope.Includes(Review) && t.StartsPrograms() {
			return run.Summary{}, fault.Denied.Errorf("the team %s starts programs on the server, which run what its agents write: ask a person with review scope to start it", t.Name)
		}
		return run.Start(ctx, call.Project, t, in.Task, call.Author(ctx))
	})
}

// ListRunsInput bounds the list.
type ListRunsInput struct {
	Limit int `json:"limit,omitempty" jsonschema:"By default, 50; at most 2000."`
}

// ListRuns lists the latest runs.
var ListRuns = Define(Spec{
	Name: "list_runs", Scope: Read, Profile: Full, Reach: Shared,
	Summary: "List the latest team runs, with the status and the cost of each.",
}, func(ctx context.Context, call *Call, in ListRunsInput) (run.Listing, error) {
	const usual, most = 50, 2000
	if in.Limit < 0 || in.Limit > most {
		return run.Listing{}, fault.Invalid.Errorf("the limit is %d: give one from 1 to %d", in.Limit, most)
	}
	return run.List(ctx, call.Project, cmp.Or(in.Limit, usual))
})

// GetRunInput says what to show of a run.
type GetRunInput struct {
	ID    string `json:"id"`
	After int64  `json:"after,omitempty" jsonschema:"The cursor of an earlier result: leave out what had been said by then."`
	Diff  bool   `json:"diff,omitempty" jsonschema:"Add the diff."`
}

// GetRun shows one run.
var GetRun = Define(Spec{
	Name: "get_run", Scope: Read, Profile: Full, Reach: Shared,
	Summary: "Show a team run: its steps, gates and loops, its conversation, questions and cost, its diff and its retrospective.",
}, func(ctx context.Context, call *Call, in GetRunInput) (run.Detail, error) {
	return run.Show(ctx, call.Project, in.ID, in.After, in.Diff)
})

// SteerRunInput is a live update.
type SteerRunInput struct {
	ID      string `json:"id"`
	Message string `json:"message"`
	To      string `json:"to,omitempty" jsonschema:"The one agent that it concerns. By default, all."`
}

// SteerRun tells a run's agents something new.
var SteerRun = Define(Spec{
	Name: "steer_run", Scope: Review, Reach: Shared,
	Summary: "Tell the agents of a run something new. It reaches each at its next reasoning step, or in the next feedback loop if its gate has been passed.",
}, func(ctx context.Context, call *Call, in SteerRunInput) (run.Summary, error) {
	return run.Steer(ctx, call.Project, in.ID, call.Author(ctx), in.To, in.Message)
})

// RunInput names a run.
type RunInput struct {
	ID string `json:"id"`
}

// ResumeRun queues a run again.
var ResumeRun = Define(Spec{
	Name: "resume_run", Scope: Review, Reach: Shared,
	Summary: "Let a run that has failed or was interrupted go on from where it stopped.",
}, func(ctx context.Context, call *Call, in RunInput) (run.Summary, error) {
	return run.Resume(ctx, call.Project, in.ID)
})

// CancelRun ends a run.
var CancelRun = Define(Spec{
	Name: "cancel_run", Scope: Review, Reach: Shared,
	Summary: "Stop a run for good. Its work stays on its branch.",
}, func(ctx context.Context, call *Call, in RunInput) (run.Summary, error) {
	return run.Cancel(ctx, call.Project, in.ID, call.Author(ctx))
})

// CleanRuns removes worktrees.
var CleanRuns = Define(Spec{
	Name: "clean_runs", Scope: Review, Reach: Shared,
	Summary: "Remove the worktrees of the runs that are over. Work that is not merged stays on its branch.",
}, func(ctx context.Context, call *Call, _ struct{}) (run.Cleaned, error) {
	return run.Clean(ctx, call.Project)
})

// ListQuestions lists what waits for a person.
var ListQuestions = Define(Spec{
	Name: "list_questions", Scope: Read, Profile: Full, Reach: Shared,
	Summary: "List what team runs and policy have asked of a person, and nobody has answered.",
}, func(ctx context.Context, call *Call, _ struct{}) (run.Questions, error) {
	open, err := question.Pending(ctx, call.Project)
	return run.Questions{Questions: open}, err
})

// AnswerInput is a person's decision.
type AnswerInput struct {
	ID     string `json:"id" jsonschema:"The question's."`
	Option string `json:"option" jsonschema:"The name of one of its options."`
	Note   string `json:"note,omitempty" jsonschema:"What the agents should know about it."`
}

// AnswerQuestion settles a question.
var AnswerQuestion = Define(Spec{
	Name: "answer_question", Scope: Review, Reach: Shared,
	Summary: "Answer an escalation, a gate, a merge or a policy question. A run that waited for it goes on.",
}, func(ctx context.Context, call *Call, in AnswerInput) (run.Answered, error) {
	return run.Decide(ctx, call.Project, in.ID, question.Answer{Option: in.Option, Note: in.Note, By: call.Author(ctx)})
})
