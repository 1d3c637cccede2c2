package conduct

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/core/team"
	"abumi/internal/domain/oversight/question"
	"abumi/internal/domain/teamwork/run"
	"abumi/internal/domain/teamwork/run/worktree"
)

// offer shows a person the diff and the gates' results. A run that changed no file has nothing to merge.
func (m *move) offer(ctx context.Context) (err error) {
	s := m.run
	if s.Offer = s.Tip; len(s.Carried) > 0 {
		without := append([]string{"reset", "--quiet", s.Base, "--"}, worktree.Literally("", s.Carried...)...)
		if s.Offer, err = m.git.Rewrite(ctx, s.Base, s.Tip, m.message("Add the work"), without...); err != nil {
			return err
		}
		if err := s.Keep(ctx, m.p, s.Offer); err != nil {
			return err
		}
	}
	m.then = append(m.then, func(now *run.State) { now.Offer = s.Offer })
	m.lane.Stopped = false
	return m.askToMerge(ctx, "")
}

func (m *move) askToMerge(ctx context.Context, obstacle string) error {
	s := m.run
	diff, err := s.Between(ctx, m.p, s.Base, s.Offer)
	if err != nil {
		return err
	}
	if len(diff.Files) == 0 {
		m.lane.Stage = run.Closing
		return nil
	}
	patch := diff.Patch
	if diff.Cut || len(patch) > maxShown {
		patch = text.Clip(patch, maxShown) + "\nThe patch is cut short here: see `abumi runs diff " + s.ID + "`."
	}
	gates := cmp.Or(strings.Join(m.gateResults(), "\n"), "The team has none.")
	parts := []string{obstacle, m.lane.Output, "Gates:\n" + gates, "Changes:\n" + strings.Join(diff.Stat(), "\n"), patch}
	m.lane.Stage = run.Offering
	m.ask(run.AskedToMerge, "", question.Question{
		Kind: question.Merge, Asker: m.team.Producer().Name,
		Title:   fmt.Sprintf("Merge %s into %s? %s", text.Count(len(diff.Files), "changed file"), m.into(), text.Clip(s.Task, 200)),
		Context: strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n"),
		Options: []question.Option{
			{Name: approve, Meaning: fmt.Sprintf("Merge commit %.12s, which is just this diff.", s.Offer)},
			{Name: revise, Meaning: "Send it back. Say in your note what to change."},
			{Name: reject, Meaning: "End the run. Its work stays on the branch " + s.Branch + "."},
		},
	})
	return nil
}

func (m *move) gateResults() []string {
	var lines []string
	for i := range m.run.Steps() {
		lines = append(lines, run.GateResults(m.run.Lanes[i].Step)...)
	}
	return lines
}

func (m *move) into() string { return cmp.Or(m.run.Into, "the detached head") }

// message is a commit's. Git keeps and pushes it in the clear, and nobody has approved it, so it has no word of the task or of an agent.
func (m *move) message(deed string) string {
	return fmt.Sprintf("%s\n\nAbumi-Run: %s", text.Line(deed+" of the team "+m.run.Team), m.run.ID)
}

func (m *move) proposal() worktree.Offer {
	return worktree.Offer{Base: m.run.Base, Commit: m.run.Offer, Into: m.run.Into, Branch: m.run.Branch, Message: m.message("Merge the work"), Remote: run.RemoteOf(m.p)}
}

func (m *move) settleMerge(ctx context.Context, a question.Answer) error {
	switch a.Option {
	case approve:
		m.lane.Stage = run.Merging
	case reject:
		m.end(run.Rejected, "Rejected by %s. Its work stays on the branch %s.", a.By, m.run.Branch)
	default:
		target := ""
		if m.lane.Stopped { // the merge was refused, so the team catches up
			var err error
			if target, err = worktree.Of(m.p.Git).Target(ctx, m.proposal()); err != nil && fault.KindOf(err) != fault.Conflict {
				return err
			}
		}
		m.sendLastBack(run.Remark{By: a.By, Severity: team.Block, Text: cmp.Or(a.Note, "The work was sent back. Check it once more against the goal.")}, target)
	}
	return nil
}

// merge merges what a person has approved. If something is in the way, nothing changes, and they are asked again.
func (m *move) merge(ctx context.Context) error {
	if err := m.pulse.check(ctx); err != nil {
		return err
	}
	merged, err := worktree.Of(m.p.Git).As(m.lane.Agent).Merge(ctx, m.proposal())
	if fault.KindOf(err) == fault.Conflict {
		m.lane.Stopped = true
		m.notice("Nothing has been merged: %s", err)
		return m.askToMerge(ctx, "Nothing has been merged: "+sentence(err.Error()))
	} else if err != nil {
		return err
	}
	m.lane.Stage = run.Closing
	m.then = append(m.then, func(s *run.State) { s.Merged = merged })
	return nil
}
