package run

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/adapter/trace"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/core/record"
	"abumi/internal/core/team"
	"abumi/internal/domain/loop/session"
	"abumi/internal/domain/loop/traces"
	"abumi/internal/domain/project"
	"abumi/internal/domain/teamwork/run/worktree"
)

// Start queues a run of a team, from the head of the project's checkout. The run keeps the team's file as it is now.
func Start(ctx context.Context, p *project.Project, t *team.Team, task, by string) (Summary, error) {
	task, err := session.Clean("task", task)
	if err != nil {
		return Summary{}, err
	}
	id := store.NewID("r_")
	s := &State{
		Summary: Summary{ID: id, Team: t.Name, Task: task, Branch: "abumi/" + id, StartedBy: by, StartedAt: p.Now().UTC()},
		Source:  t.Source, Limits: LimitsOf(t), Lanes: lanesOf(t),
	}
	if p.Guest == nil {
		s.Root = p.Root
	}
	if err := s.ground(ctx, p); err != nil {
		return Summary{}, err
	}
	db, err := p.Store(ctx)
	if err != nil {
		return Summary{}, err
	}
	opening := s.kickOff(t, leftOut(ctx, p))
	err = db.Write(ctx, func(ctx context.Context) error {
		if err := s.Keep(ctx, p, s.Tip); err != nil {
			return err
		}
		if err := Post(ctx, p, id, "kick-off", opening); err != nil {
			return err
		}
		return s.queue(ctx, p)
	})
	if err != nil {
		return Summary{}, err
	}
	ctx, done := traces.Record(trace.Without(ctx), p, id)
	defer done()
	trace.Await(ctx, trace.Dispatch, "run "+t.Name, id, task)
	return s.Summary, nil
}

// LimitsOf returns what a team allows one run.
func LimitsOf(t *team.Team) Limits {
	return Limits{Tokens: t.Limits.Tokens, ToolCalls: t.Limits.ToolCalls, Seconds: t.Limits.Minutes * 60}
}

// ground finds the commit to start from. A record that is not committed yet comes
// along in a commit of its own, since the run would otherwise have no rules and no policy.
func (s *State) ground(ctx context.Context, p *project.Project) (err error) {
	if p.Git == nil {
		return outsideGit(p)
	}
	g, head := worktree.Of(p.Git).As(s.StartedBy), p.Git.Head(ctx)
	if head.Commit == "" {
		return fault.Invalid.Errorf("the repository has no commit for a team's branch to start from: make one first")
	}
	s.Into, s.Base, s.Tip = head.Branch, head.Commit, head.Commit
	if p.Hosted() {
		s.Into = p.Serving.Branch
		return nil
	}
	folder := filepath.Join(p.Root, record.Folder)
	if _, err := os.Stat(folder); err != nil {
		return nil //nolint:nilerr // there is no record to carry
	}
	inside := filepath.ToSlash(folder[len(p.Git.Root)+1:])
	add := slices.Concat([]string{"add", "--all", "--force", "--"}, worktree.Literally("", inside), worktree.Literally(",exclude", inside+"/teams"))
	if s.Tip, err = g.Rewrite(ctx, s.Base, s.Base, "Carry the record as it is in the checkout", add...); err != nil {
		return err
	}
	carried, err := g.Changed(ctx, s.Base, s.Tip)
	for _, f := range carried {
		s.Carried = append(s.Carried, f.Path)
	}
	return err
}

// leftOut words the changes in the checkout that the run will not see, if there are any.
func leftOut(ctx context.Context, p *project.Project) string {
	if p.Hosted() {
		return ""
	}
	dirty, _ := p.Git.Status(ctx) // it is only a reminder
	var paths []string
	for _, d := range dirty {
		if !strings.Contains("/"+d.Path, "/"+record.Folder+"/") {
			paths = append(paths, d.Path)
		}
	}
	if len(paths) == 0 {
		return ""
	}
	return ", without what is not committed (" + text.Line(text.Some(paths, 3)) + ")"
}

func (s *State) kickOff(t *team.Team, leftOut string) Entry {
	var references, first []string
	for _, item := range t.Context {
		references = append(references, item.Key.Text)
	}
	references = append(references, fmt.Sprintf("the project at commit %.12s%s", s.Base, leftOut))
	for i := range s.Steps() {
		if l := &s.Lanes[i]; len(l.Needs) == 0 {
			first = append(first, fmt.Sprintf("Step %d (%s) → %s, please begin.", i+1, l.ID, l.Agent))
		}
	}
	deadline := s.StartedAt.Add(time.Duration(s.Limits.Seconds) * time.Second)
	return Entry{Kind: KickOff, From: t.Producer().Name, Subject: text.Clip(s.Task, 200), Text: strings.Join(append([]string{
		"Subject: " + text.Clip(text.Line(s.Task), 200),
		fmt.Sprintf("Deadline: %s (%s of work left)", deadline.Format("2006-01-02 15:04 MST"), text.Count(t.Limits.Minutes, "minute")),
		"References: " + strings.Join(references, ", "),
		fmt.Sprintf("Constraints: %s, %s; work on the branch %s", text.Count(s.Limits.Tokens, "token"), text.Count(s.Limits.ToolCalls, "tool call"), s.Branch),
		"---",
	}, first...), "\n")}
}
