package op

import (
	"context"

	"abumi/internal/domain/harness/alert"
	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/loop/session"
	"abumi/internal/domain/loop/work"
	"abumi/internal/domain/project"
	"abumi/internal/domain/status/overview"
)

// FindInput is what to search for.
type FindInput struct {
	Query string `json:"query"`
}

// WebInput says which part of the link graph to give.
type WebInput struct {
	Around string `json:"around,omitempty" jsonschema:"A memory's id or title. By default, the newest memories that have links."`
}

// consoleOperations are the readings that only the console's pages need.
func consoleOperations() []Operation {
	return []Operation{
		reading("find_anything", "Search the elements, decisions, rules, runs and memories at once.",
			func(ctx context.Context, p *project.Project, in FindInput) (overview.Found, error) {
				return overview.Find(ctx, p, in.Query)
			}),
		reading("get_inbox", "List all that waits for a person.", unasked(overview.Waiting)),
		reading("get_work_session", "Read one session, live or ended.",
			func(ctx context.Context, p *project.Project, in SessionInput) (work.Fleet, error) {
				s, err := session.Get(ctx, p, in.SessionID)
				return work.Fleet{Sessions: []session.Session{s}}, err
			}),
		reading("browse_memories", "List a part of one tray of memories, with the counts of all the trays.", memory.Browse),
		reading("get_memory", "Read one memory with its text as a tree, and how far to trust it.",
			func(ctx context.Context, p *project.Project, in MemoryRef) (overview.Memory, error) {
				return overview.ReadMemory(ctx, p, in.Memory)
			}),
		reading("get_memory_coverage", "Count what is known of each element, and how much of it is fresh.", unasked(memory.Cover)),
		reading("get_memory_web", "Read a part of the graph of links between memories.",
			func(ctx context.Context, p *project.Project, in WebInput) (memory.Web, error) {
				return memory.Weave(ctx, p, in.Around)
			}),
		Define(Spec{Name: "get_decision", Scope: Read, Summary: "Read one ADR as a tree, with what it replaces and the rules that cite it."},
			func(_ context.Context, call *Call, in overview.DecisionRef) (overview.Decision, error) {
				return overview.ReadDecision(call.Project, in)
			}).Operation(),
		reading("get_rule_verdicts", "Check the project, and give each rule's findings and baseline.", unasked(overview.Judge)),
		reading("get_alert_year", "Count the guard's alerts in each of the last twelve months.", unasked(alert.LastYear)),
	}
}

func reading[In any, Out Result](name, summary string, read func(context.Context, *project.Project, In) (Out, error)) Operation {
	return Define(Spec{Name: name, Scope: Read, Reach: Shared, Summary: summary}, func(ctx context.Context, call *Call, in In) (Out, error) {
		return read(ctx, call.Project, in)
	}).Operation()
}

// unasked lets a function that takes no input be a reading.
func unasked[Out any](read func(context.Context, *project.Project) (Out, error)) func(context.Context, *project.Project, struct{}) (Out, error) {
	return func(ctx context.Context, p *project.Project, _ struct{}) (Out, error) { return read(ctx, p) }
}
