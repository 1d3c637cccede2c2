package agent

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"abumi/internal/adapter/acp"
	"abumi/internal/adapter/llm"
	"abumi/internal/adapter/mcptools"
	"abumi/internal/adapter/trace"
	"abumi/internal/base/fault"
	"abumi/internal/core/policy"
	"abumi/internal/core/team"
)

// shift is a coding agent's turn. One goroutine works on it: the agent's own requests come to it over channels.
type shift struct {
	*sitting
	session *acp.Session
	forgets bool // see [acp.Program]
	lent    []string
	loans   chan loanCall
	over    chan struct{}

	earlier stretch            // all that an interrupted attempt left in the journal
	record  func(stretch) bool // returns once the journal has the stretch, or cannot take it

	pending   string // what the agent has yet to be told
	due       bool   // that is worth another prompt
	urgent    bool   // it must not go on without that
	stopping  bool
	counted   map[string]bool // calls, by id
	permitted []string        // the files that policy has let it write
	refusals  int
	misfits   int
	produced  time.Time
}

// loanCall is the agent's call of a tool that abumi has lent it.
type loanCall struct {
	llm.ToolCall
	result chan<- mcptools.Result
}

// work takes the turn to its end, and returns the last stretch.
func (c *shift) work(ctx context.Context) (end stretch, err error) {
	ctx, span := trace.Await(ctx, trace.Model, string(c.Agent.Runner), c.Run+"/"+c.Key, c.Instruction)
	span.Is(trace.Agent)
	words, err := c.opening(ctx)
	if err == nil {
		err = c.unattended(ctx, func() error { return c.run(ctx, words) }, c.unreadable()...)
		span.Mark(trace.Produced, c.produced)
		// What it wrote as it was ended, or in the background, is judged too.
		settled, unsettled := c.settle(ctx, team.WriteFile, c.permitted...)
		if err = errors.Join(err, unsettled); settled.undone {
			c.report(ctx, "end", settled.remark)
		}
		span.Mark(trace.Collected, time.Now())
	}
	if err == nil {
		c.out.Text, err = c.post.Pass(ctx, policy.Action{Checkpoint: policy.Output, Reads: c.sources, Text: c.out.Text})
		span.Mark(trace.Shown, time.Now())
	}
	span.From(c.sources...)
	span.Generated(string(c.Agent.Runner), c.out.Spent.InputTokens, c.out.Spent.OutputTokens)
	span.End(c.out.Text, err)
	switch end.Outcome = c.out; {
	case errors.Is(ctx.Err(), context.Canceled): // a replay goes on from the stretch before
		return end, context.Cause(ctx)
	case ctx.Err() != nil:
		end.Failure, end.Kind, err = context.Cause(ctx).Error(), fault.Unavailable, nil
	case err != nil && !isWaiting(err):
		end.Failure, end.Kind, err = c.post.Kept(err.Error()), fault.KindOf(err), nil // it may quote the agent's log
	}
	return end, err
}

func (c *shift) opening(ctx context.Context) (string, error) {
	if err := c.listen(ctx); err != nil {
		return "", err
	}
	return c.outbound(ctx, paragraphs(c.definition(), "The team's tools, escalate among them, are on the MCP server "+acp.ToolServer+".", c.pending, c.recap()))
}

// unreadable returns the files that policy keeps from the agent. A coding agent reads without asking.
func (s *sitting) unreadable() []string {
	if s.post.Policy().Empty() {
		return nil
	}
	files, _ := s.project().Tree.Files() // it still gives those that could be listed
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return s.mayRead(team.ReadFile, file) })
}

// run starts the agent, prompts it until nothing is left to say, and ends it.
func (c *shift) run(ctx context.Context, words string) error {
	loan, err := c.lend(ctx)
	if err != nil {
		return err
	}
	defer loan.Close()
	defer close(c.over)
	if c.session, err = c.start(ctx, loan); err != nil {
		return err
	}
	defer c.session.Close()
	for {
		c.pending, c.due, c.urgent = "", false, false
		if err := c.prompt(ctx, words); err != nil || c.stopping {
			return err
		}
		if !c.due && !c.answersAgain() {
			return nil
		}
		next, err := c.outbound(ctx, paragraphs(c.pending, "When you have finished, give your whole reply for the team."))
		if err != nil {
			return err
		}
		if c.urgent && c.forgets { // the task was in the prompt that was cancelled
			next = paragraphs(words, next)
		}
		words = next
	}
}

// answersAgain reports whether the agent's answer is out of form, and it has another try.
func (c *shift) answersAgain() bool {
	if c.form == nil {
		return false
	}
	err := c.form.fit(c.out.Text)
	if c.misfits++; err == nil || c.misfits == mostMisfits {
		return false
	}
	c.pending = paragraphs(c.pending, misfit(err))
	return true
}

func (c *shift) start(ctx context.Context, loan *mcptools.Loan) (*acp.Session, error) {
	program, endpoint, err := programOf(c.Project, c.Agent.Runner)
	if err != nil {
		return nil, err
	}
	c.forgets = program.Forgets
	env, err := c.environment(ctx, endpoint)
	if err != nil {
		return nil, err
	}
	if parent := trace.Parent(ctx); parent != "" {
		env = append(env, trace.Variable+"="+parent)
	}
	return acp.Start(ctx, program, acp.Setting{Dir: c.Project.Root, Env: env, ToolsURL: loan.URL, ToolsKey: loan.Key, Earlier: c.earlier.Session})
}

// lend offers the agent its tools, but for those of which it has its own.
func (c *shift) lend(ctx context.Context) (*mcptools.Loan, error) {
	tools, err := c.equip(ctx)
	if err != nil {
		return nil, err
	}
	var offered []mcptools.Tool
	for _, t := range tools {
		if t.Name == team.TakeNote || t.Name == team.AskPerson || !slices.Contains(team.OwnTools(), t.Name) {
			offered, c.lent = append(offered, mcptools.Tool{Name: t.Name, Summary: t.Description, Input: t.Parameters}), append(c.lent, t.Name)
		}
	}
	return mcptools.Lend(offered, func(tool string, arguments json.RawMessage) mcptools.Result {
		if len(arguments) == 0 {
			arguments = json.RawMessage("{}")
		}
		result := make(chan mcptools.Result, 1)
		select {
		case c.loans <- loanCall{llm.ToolCall{Name: tool, Arguments: arguments}, result}:
			return <-result
		case <-c.over:
			return mcptools.Result{Text: "The turn is over.", Failed: true}
		}
	})
}

// outbound passes words for the agent through the egress checkpoint.
func (c *shift) outbound(ctx context.Context, words string) (string, error) {
	return c.post.Pass(ctx, policy.Action{Checkpoint: policy.Egress, Endpoint: c.post.Endpoint, Reads: c.sources, Text: words})
}

// listen adds what is new in the agent's context to what it has yet to be told.
func (c *shift) listen(ctx context.Context) error {
	n, err := c.news(ctx)
	c.hear(n)
	c.pending, c.due = paragraphs(c.pending, n.Text), c.due || n.pressing
	return err
}

// report loses nothing that counts if it fails: the run's state is in the journal.
func (c *shift) report(ctx context.Context, key, line string) {
	_ = c.Desk.Report(ctx, c.key(key), line)
}
