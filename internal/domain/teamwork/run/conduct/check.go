package conduct

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"abumi/internal/adapter/trace"
	"abumi/internal/base/fault"
	"abumi/internal/base/process"
	"abumi/internal/core/conformance"
	"abumi/internal/core/conformance/report"
	"abumi/internal/core/policy"
	"abumi/internal/core/team"
	"abumi/internal/domain/architecture/branch"
	"abumi/internal/domain/oversight/checkpoint"
	"abumi/internal/domain/oversight/question"
	"abumi/internal/domain/teamwork/agent"
	"abumi/internal/domain/teamwork/run"
	"abumi/internal/domain/teamwork/run/worktree"
)

// commandLimit is the longest that one command of a gate may take.
const commandLimit = 20 * time.Minute

// verdict is a judge's answer, and what comes of any check.
type verdict struct {
	Pass    bool   `json:"pass" jsonschema:"True only if every condition is met."`
	Reasons string `json:"reasons" jsonschema:"For each condition that is not met, what is wrong and how to mend it."`
}

func (v verdict) result() run.Result {
	if v.Pass {
		return run.Passed
	}
	return run.Fell
}

// conditions words what a check asks for.
func conditions(c team.Check) []string {
	all := append([]string{c.Check}, c.Judge...)
	if c.Run != "" {
		all = append(all, "the command `"+c.Run+"` succeeds")
	}
	if c.Expect != "" {
		all = append(all, "its output matches `"+c.Expect+"`")
	}
	if c.Pass != "" {
		all = append(all, c.Pass)
	}
	return all
}

func (m *move) check(ctx context.Context, i int) error {
	switch c := m.step.Gate[i]; {
	case mechanical(m.lane.Gate[i]):
		return m.test(ctx, i)
	case c.Person:
		return m.askToCheck(ctx, c)
	default:
		v, outcome, err := consult[verdict](ctx, m, call{agent: m.team.Agent(c.By.Text), subject: m.stepWork,
			instruction: "Judge the work of this step against these conditions:\n" + bullets(conditions(c))})
		if errors.Is(err, agent.ErrUnreadable) {
			m.mark(i, run.Illegible, outcome.Text)
			return m.unreadable(m.team.Agent(c.By.Text), outcome)
		}
		if err == nil {
			m.mark(i, v.result(), v.Reasons)
		}
		return err
	}
}

// test runs a command or the conformance check on a commit, and leaves the worktree at that commit.
func (m *move) test(ctx context.Context, i int) error {
	type tested struct {
		verdict
		Commit string
	}
	c := m.step.Gate[i]
	timed, cancel := m.inTime(ctx)
	defer cancel()
	t, err := once(timed, m, "check", func(timed context.Context) (t tested, err error) {
		if t.Commit, err = m.keep(timed, worktree.Found); err != nil {
			return t, err
		}
		timed, span := trace.Start(timed, trace.ToolWait, "gate "+m.lane.Gate[i].Kind, c.Check)
		if c.Conformance {
			t.verdict, err = m.conform(timed)
		} else {
			t.verdict, err = m.command(timed, c)
			err = errors.Join(err, m.git.Sweep(context.WithoutCancel(ctx), t.Commit))
		}
		span.End(t.verdict, err)
		return t, err
	})
	if err != nil {
		return m.interrupted(timed, err)
	}
	m.lane.Commit = t.Commit
	m.mark(i, t.result(), t.Reasons)
	return m.reach(ctx)
}

func (m *move) command(ctx context.Context, c team.Check) (verdict, error) {
	here := m.here()
	post := checkpoint.For(here, "gate", nil)
	post.Run = m.run.ID
	if _, err := post.Pass(ctx, policy.Action{Checkpoint: policy.Tool, Tool: team.RunCommand, Command: c.Run}); err != nil {
		return verdict{}, err
	}
	result, err := process.Shell(ctx, here.Root, c.Run, agent.Environment(here), commandLimit)
	if err != nil {
		return verdict{}, err
	}
	expected, err := regexp.Compile(c.Expect)
	if err != nil {
		return verdict{}, err
	}
	var v verdict
	switch {
	case result.TimedOut:
		v.Reasons = fmt.Sprintf("`%s` was stopped after %s.", c.Run, commandLimit)
	case result.ExitCode != 0:
		v.Reasons = fmt.Sprintf("`%s` exited with %d.", c.Run, result.ExitCode)
	case !expected.MatchString(result.Output) && !expected.MatchString(strings.TrimSpace(result.Output)):
		v.Reasons = fmt.Sprintf("The output of `%s` does not match `%s`.", c.Run, c.Expect)
	default:
		v.Pass = true
	}
	v.Reasons += "\n" + m.post.Kept(result.Output)
	return v, nil
}

// conform judges all that the step has added, by the record as it was when the step began.
func (m *move) conform(ctx context.Context) (verdict, error) {
	here := m.here()
	if !here.HasRecord() {
		return verdict{Pass: true, Reasons: "The project has no record, so no rule applies."}, nil
	}
	found, err := branch.Since(ctx, here, m.lane.Start, conformance.Options{Now: here.Now(), RefuseNewWaivers: true})
	if fault.KindOf(err) == fault.Record {
		return verdict{Reasons: err.Error()}, nil
	} else if err != nil {
		return verdict{}, err
	}
	return verdict{Pass: found.Errors() == 0, Reasons: report.Markdown(found)}, nil
}

func (m *move) askToCheck(ctx context.Context, c team.Check) error {
	work, err := m.stepWork(ctx, nil)
	if err != nil {
		return err
	}
	m.ask(run.AskedToCheck, "", question.Question{
		Kind: question.Gate, Asker: m.lane.Agent, Title: fmt.Sprintf("Does step %s pass this check? %s", m.lane.ID, c.Check),
		Context: bullets(conditions(c)) + "\n" + work,
		Options: []question.Option{{Name: passIt, Meaning: "It passes."}, {Name: failIt, Meaning: "It does not. Say in your note what is wrong."}},
	})
	return errCutShort
}
