package conduct

import (
	"context"

	"abumi/internal/domain/teamwork/run"
	"abumi/internal/domain/teamwork/run/worktree"
)

// takeEdits commits what a person has changed in the lane's worktree.
func (m *move) takeEdits(ctx context.Context) error {
	head, err := once(ctx, m, "edits", func(ctx context.Context) (string, error) { return m.keep(ctx, worktree.Found) })
	if err != nil {
		return err
	}
	edited(m.lane, head)
	return m.reach(ctx)
}

// edited moves a lane to a commit that its agent did not make, and reports whether that is a change. What has passed another must run again.
func edited(l *run.Lane, commit string) bool {
	if commit == l.Commit {
		return false
	}
	l.Commit = commit
	uncheck(l, func(c run.Check) bool { return mechanical(c) && c.Result == run.Passed })
	return true
}

// noteLeft pictures the worktree in which a move has failed, if it is one that the user can edit.
func (m *move) noteLeft(ctx context.Context) {
	if m.step != nil && m.git.Repo != nil && m.run.Root != "" {
		m.lane.Left, _ = m.git.Picture(ctx) // without one, the journal alone counts
	}
}

// takeRepairs commits what a person has changed since a move failed. The move then
// begins afresh, since its journal would put the files back as they were.
func (c *conductor) takeRepairs(ctx context.Context) error {
	for i := range c.state.Steps() {
		l := &c.state.Lanes[i]
		if l.Left == "" || l.Stage == run.Pending {
			l.Left = ""
			continue
		}
		head, err := c.repaired(ctx, i)
		if err != nil {
			return err
		}
		if l.Left = ""; edited(l, head) {
			l.Stopped = l.Stopped || l.Stage == run.Working
			l.Move++
		}
	}
	return nil
}

// repaired returns the commit that holds a person's changes, or the lane's own if there are none.
func (c *conductor) repaired(ctx context.Context, lane int) (string, error) {
	m, err := c.newMove(lane)
	if err != nil {
		return "", err
	}
	if err := m.enter(ctx); err != nil {
		return "", err
	}
	if now, err := m.git.Picture(ctx); err != nil || now == m.lane.Left {
		return m.lane.Commit, err
	}
	return m.keep(ctx, worktree.Found)
}
