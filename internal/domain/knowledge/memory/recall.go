package memory

import (
	"cmp"
	"context"
	"slices"

	"abumi/internal/adapter/trace"
	"abumi/internal/base/fault"
	"abumi/internal/domain/project"
)

const (
	defaultLimit = 10
	maxLimit     = 100
	maxQuery     = 4000 // characters; the rest is not read
)

// Query says what to recall. With no text, all that passes the filters is equally relevant.
type Query struct {
	Text    string
	Element string // an id: memories on it, inside it or on what holds it
	Kind    Kind
	Limit   int // 10 if 0
}

// Recalled is the answer to a query.
type Recalled struct {
	Memories []Memory `json:"memories"`
	Notice   string   `json:"notice,omitempty"` // where the search could not go by meaning
}

// Recall returns the memories that fit a query, best first, with the neighbours of the best.
func Recall(ctx context.Context, p *project.Project, q Query) (Recalled, error) {
	kind, err := ParseKind(string(q.Kind))
	if err != nil {
		return Recalled{}, err
	}
	if q.Limit < 0 {
		return Recalled{}, fault.Invalid.Errorf("the limit cannot be %d: give 1 to %d", q.Limit, maxLimit)
	}
	f, err := newFinder(ctx, p, q.Text, cmp.Or(q.Limit, defaultLimit))
	if err != nil {
		return Recalled{}, err
	}
	allowed := func(e *entry) bool { return kind == "" || e.kind == kind }
	if q.Element != "" {
		nearness, err := f.nearness(ctx, []string{q.Element})
		if err != nil {
			return Recalled{}, err
		}
		allowed = func(e *entry) bool { return (kind == "" || e.kind == kind) && nearness.of(e) > projectWide }
	}
	memories, err := f.present(ctx, f.matches(allowed))
	if err != nil {
		return Recalled{}, err
	}
	if err = f.connectAll(ctx, memories); err == nil && f.text != "" {
		memories, err = f.withNeighbours(ctx, memories, allowed)
	}
	return Recalled{memories, f.notice}, err
}

// Fitting returns the ids of all but the loose matches, which lose nothing by being passed over.
func (r Recalled) Fitting() []string {
	return IDs(slices.DeleteFunc(slices.Clone(r.Memories), func(m Memory) bool { return m.Loose }))
}

// About returns the memories for a briefing: those on the elements, inside them, on
// what holds them and on the whole project, best for the task first. Given no
// element, it takes whatever fits the task.
func About(ctx context.Context, p *project.Project, elements []string, task string, limit int) (found []Memory, err error) {
	if limit <= 0 {
		return nil, nil
	}
	ctx, span := trace.Start(ctx, trace.Keeping, "read memory", elements)
	defer func() { span.End(IDs(found), err) }()
	server, err := p.Server(ctx)
	if err != nil {
		return nil, err
	}
	if server != nil {
		return aboutOn(ctx, p, server, Subject{elements, task, limit})
	}
	return about(ctx, p, elements, task, limit)
}

func about(ctx context.Context, p *project.Project, elements []string, task string, limit int) ([]Memory, error) {
	f, err := newFinder(ctx, p, task, limit)
	if err != nil {
		return nil, err
	}
	nearness, err := f.nearness(ctx, elements)
	if err != nil {
		return nil, err
	}
	return f.present(ctx, f.near(nearness, len(elements) == 0))
}
