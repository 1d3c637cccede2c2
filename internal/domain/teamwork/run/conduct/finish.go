package conduct

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"abumi/internal/base/text"
	"abumi/internal/core/policy"
	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/loop/session"
	"abumi/internal/domain/loop/work"
	"abumi/internal/domain/oversight/checkpoint"
	"abumi/internal/domain/teamwork/run"
)

// legacy is what a run has left in memory, and what it could not.
type legacy struct {
	Memories []string
	Problems []string
}

// finish ends a run whose work has been accepted. Memory that cannot be kept is reported, and undoes nothing.
func (m *move) finish(ctx context.Context) error {
	left, err := once(ctx, m, "remember", func(ctx context.Context) (left legacy, _ error) {
		note := func(ids []string, err error) {
			if left.Memories = append(left.Memories, ids...); err != nil {
				left.Problems = append(left.Problems, err.Error())
			}
		}
		const most = 20
		conclusions := m.run.AllConclusions()
		for _, c := range conclusions[:min(len(conclusions), most)] {
			note(m.remember(ctx, c))
		}
		note(m.account(ctx))
		return left, context.Cause(ctx)
	})
	if err != nil {
		return err
	}
	for _, problem := range left.Problems {
		m.notice("Not kept as memory: %s", problem)
	}
	m.lane.Stage = run.Finished
	m.then = append(m.then, func(s *run.State) { s.Memories = left.Memories })
	if m.run.Merged == "" {
		m.end(run.Done, "No file changed, so there is nothing to merge.")
	} else {
		m.end(run.Done, "Merged into %s as %.12s.", m.into(), m.run.Merged)
	}
	return nil
}

// remember keeps a conclusion as a candidate: it has its evidence and its doubts, and no person has verified it.
func (m *move) remember(ctx context.Context, c run.Conclusion) ([]string, error) {
	here, producer := m.here(), m.team.Producer()
	if err := checkpoint.ForMember(here, producer).PassValue(ctx, policy.Action{Checkpoint: policy.Save}, &c); err != nil {
		return nil, err
	}
	held, err := session.Get(ctx, here, m.run.Session)
	if err != nil {
		return nil, err
	}
	draft := memory.Draft{
		Kind: cmp.Or(c.Kind, memory.Decision), Content: c.Conclusion, Elements: held.Elements, Session: held.ID, Author: held.Agent,
		Grounds: memory.Grounds{
			Evidence: few(slices.Concat(c.Reasons, m.gateResults())), Sources: []string{"trace " + m.run.ID},
			Objections: points(c.Objections), Unverified: points(c.Open),
		},
	}
	if len(c.Rejected) > 0 {
		draft.Content += "\n\nRejected:\n- " + strings.Join(few(c.Rejected), "\n- ")
	}
	draft.Content = text.Clip(draft.Content, memory.MaxContent)
	kept, err := memory.Remember(ctx, here, draft)
	if err != nil {
		return nil, err
	}
	return []string{kept.Memory.ID}, nil
}

// account finishes the run's work session with the producer's summary.
func (m *move) account(ctx context.Context) ([]string, error) {
	here, producer := m.here(), m.team.Producer()
	summary := fmt.Sprintf("The team %s worked on: %s\n\n%s", m.run.Team, text.Clip(m.run.Task, 500), text.Clip(m.lane.Output, 3000))
	summary, err := checkpoint.ForMember(here, producer).Pass(ctx, policy.Action{Checkpoint: policy.Save, Text: summary})
	if err != nil {
		return nil, err
	}
	finished, err := work.Finish(ctx, here, work.Account{SessionID: m.run.Session, Summary: summary})
	var ids []string
	for _, kept := range finished.Memories {
		ids = append(ids, kept.ID)
	}
	return ids, err
}

// few keeps a list within what one memory's grounds can hold.
func few(items []string) []string {
	const most, longest = 12, 900
	var kept []string
	for _, item := range items[:min(len(items), most)] {
		kept = append(kept, text.Clip(item, longest))
	}
	return kept
}

func points(texts []string) []memory.Point {
	var all []memory.Point
	for _, s := range few(texts) {
		all = append(all, memory.Point{Text: s})
	}
	return all
}
