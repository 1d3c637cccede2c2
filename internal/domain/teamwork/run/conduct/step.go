package conduct

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/core/team"
	"abumi/internal/domain/loop/phase"
	"abumi/internal/domain/teamwork/agent"
	"abumi/internal/domain/teamwork/run"
	"abumi/internal/domain/teamwork/run/worktree"
)

// begin starts a step, or opens it again, on the work of all that are done.
func (m *move) begin(ctx context.Context) error {
	l := m.lane
	if l.Phase != "" {
		state, err := phase.Enter(ctx, m.p, m.run.ID, phase.Move{Phase: l.Phase, By: m.team.Producer().Name}, true)
		if err == nil {
			m.then = append(m.then, func(s *run.State) { s.Phase = state.Phase })
		} else if fault.KindOf(err) != fault.Conflict { // or else the run is further on
			return err
		}
	}
	if l.Start == "" {
		m.notice("Step %d (%s) → %s", m.index+1, l.ID, l.Agent)
	} else {
		m.notice("Step %d (%s) → back to %s", m.index+1, l.ID, l.Agent)
	}
	l.Start, l.Stage = cmp.Or(l.Start, l.Commit), run.Working
	if d := m.step.Debate; d != nil && len(l.Speeches) < 2*d.Rounds {
		l.Stage = run.Debating
	}
	target := l.Bring
	if target == "" {
		return nil
	}
	if l.Bring = ""; len(m.run.Carried) == 0 {
		l.Start = target
	}
	m.then = append(m.then, func(s *run.State) { s.Base = target })
	return m.bring(ctx, target)
}

// work is a turn of the step's own agent, which ends in a commit.
func (m *move) work(ctx context.Context) (err error) {
	l := m.lane
	var outcome agent.Outcome
	if m.step.Debate != nil {
		outcome, err = m.moderate(ctx)
	} else {
		outcome, err = m.converse(ctx, call{agent: m.owner(), instruction: m.instruction(), subject: m.ownWords, writes: true})
	}
	if err != nil && !errors.Is(err, errCutShort) {
		return err
	}
	l.Stopped = err != nil
	if err := m.commit(ctx, outcome); err != nil {
		return err
	}
	if l.Stopped {
		return nil
	}
	l.Output, l.Heard, l.Feedback, l.Stage = text.Clip(words(outcome), maxShown), outcome.Heard, nil, run.Gating
	m.say(run.Message, l.Agent, "Step "+l.ID, l.Output)
	uncheck(l, func(run.Check) bool { return true })
	return nil
}

func (m *move) instruction() string {
	var parts []string
	switch l := m.lane; {
	case len(l.Feedback) > 0:
		parts = append(parts, "Mend your work on this step by the feedback. Every BLOCK and WARN must be fixed. A SUGGEST is yours to take or leave: say which you leave, and why.")
	case l.Output != "":
		parts = append(parts, "Mend your work on this step, as far as the live updates call for it.")
	default:
		parts = append(parts, "Do this step.")
	}
	if m.lane.Stopped {
		parts = append(parts, "You were stopped midway. What you had written is in the files: go on from there.")
	}
	for _, c := range m.step.Gate {
		parts = append(parts, "Its gate will check: "+strings.Join(conditions(c), "; "))
	}
	return strings.Join(append(parts, "End with your whole result as it now stands, since that is all that is handed on."), "\n")
}

func (m *move) ownWords(context.Context, *team.Agent) (string, error) {
	if m.lane.Output == "" {
		return "", nil
	}
	return output(m.lane), nil
}

// commit puts what a turn wrote on the lane's branch, and in the store.
func (m *move) commit(ctx context.Context, outcome agent.Outcome) (err error) {
	m.lane.Commit, err = once(ctx, m, "commit", func(ctx context.Context) (string, error) {
		if err := outcome.Files.Restore(ctx, m.here()); err != nil {
			return "", err
		}
		if err := m.git.Track(ctx, m.here().Root, outcome.Files.Written); err != nil {
			return "", err
		}
		return m.keep(ctx, m.message("Do the step "+m.lane.ID))
	})
	if err != nil {
		return err
	}
	return m.reach(ctx)
}

// reach brings the worktree to a commit that came out of the journal, which another machine may have made.
func (m *move) reach(ctx context.Context) error {
	if m.git.Head(ctx).Commit == m.lane.Commit {
		return nil
	}
	return m.enter(ctx)
}

// keep commits whatever is in the worktree, and returns its head.
func (m *move) keep(ctx context.Context, message string) (string, error) {
	head, err := m.git.Commit(ctx, message)
	if err != nil {
		return "", err
	}
	return head, m.run.Keep(ctx, m.p, head, m.run.Tip, m.lane.Commit)
}

// join adds the step's work to the run's branch. If other steps have got there
// first, their work comes in and the gate's commands run again, so that what is joined is what was checked.
func (m *move) join(ctx context.Context) error {
	l := m.lane
	if m.nextCheck() >= 0 { // a person has edited the work since it passed
		l.Stage = run.Gating
		return nil
	}
	ahead, err := m.git.Contains(ctx, l.Commit, m.run.Tip)
	if err != nil {
		return err
	}
	if !ahead {
		before := l.Commit
		if err := m.bring(ctx, m.run.Tip); err != nil {
			return err
		}
		if l.Stage = run.Gating; before != l.Start { // a step that wrote nothing cannot have been spoilt
			uncheck(l, mechanical)
		}
		return nil
	}
	dir, branch := m.run.Place(m.p.Host, "")
	if _, err := worktree.Of(m.p.Git).Ensure(ctx, dir, branch, l.Commit); err != nil {
		return err
	}
	l.Stage, l.Blocked = run.Finished, false
	m.then = append(m.then, func(s *run.State) { s.Tip = l.Commit })
	m.notice("Step %d (%s) is done.", m.index+1, l.ID)
	return nil
}

// bring merges a commit into the lane's work. Its gate then refuses any mark of a conflict.
func (m *move) bring(ctx context.Context, commit string) error {
	l := m.lane
	if err := m.takeEdits(ctx); err != nil {
		return err
	}
	head, conflicts, err := m.git.Bring(ctx, l.Commit, commit)
	if err != nil {
		return err
	}
	if err := m.run.Keep(ctx, m.p, head, m.run.Tip, l.Commit); err != nil {
		return err
	}
	if l.Commit, l.Conflicts = head, conflicts; len(conflicts) > 0 {
		l.Feedback = append(l.Feedback, conflictRemark(conflicts))
	}
	return nil
}

func conflictRemark(files []string) run.Remark {
	return run.Remark{By: "git", Severity: team.Block, Text: "The work of others conflicts with yours in " + text.Some(files, 20) +
		". Keep what both sides meant, and remove the marks of the conflict."}
}
