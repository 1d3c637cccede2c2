package agent

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"abumi/internal/adapter/acp"
	"abumi/internal/adapter/mcptools"
	"abumi/internal/adapter/trace"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/core/team"
	"abumi/internal/domain/loop/brief"
)

const (
	pollInterval = time.Second
	cancelLimit  = 30 * time.Second // for an agent to end a prompt, once it has been asked to
	bytesInToken = 4
)

// prompt watches over one prompt until it ends.
func (c *shift) prompt(ctx context.Context, words string) error {
	var reply acp.Reply
	ended := make(chan error, 1)
	go func() {
		var err error
		reply, err = c.session.Prompt(ctx, words)
		ended <- err
	}()
	poll := time.NewTicker(pollInterval)
	defer poll.Stop()
	var failure error
	var overdue <-chan time.Time
	for {
		var err error
		select {
		case err := <-ended:
			if overdue != nil && ctx.Err() == nil {
				err = nil // some agents report a cancel as an error
			}
			return cmp.Or(failure, c.conclude(ctx, words, reply), err)
		case <-overdue:
			c.charge(words, acp.Reply{})
			if failure != nil || c.stopping {
				return failure
			}
			return fault.Unavailable.Errorf("%s did not stop within %s of being asked to", c.Agent.Runner, cancelLimit)
		case request := <-c.session.Requests:
			err = c.decide(ctx, request, overdue != nil)
		case call := <-c.loans:
			err = c.serve(ctx, call)
		case <-c.session.Progress:
			err = c.catchUp(ctx, overdue == nil)
		case <-poll.C:
			err = c.catchUp(ctx, overdue == nil)
		}
		if failure = cmp.Or(failure, err); overdue == nil && (failure != nil || c.stopping || c.urgent) {
			c.session.Cancel(ctx)
			overdue = time.After(cancelLimit)
		}
	}
}

// conclude takes stock after a prompt, however it ended.
func (c *shift) conclude(ctx context.Context, words string, reply acp.Reply) error {
	c.out.Text, c.produced = cmp.Or(reply.Text, c.out.Text), reply.At
	if reply.At.IsZero() {
		c.produced = time.Now()
	}
	err := cmp.Or(c.catchUp(ctx, false), c.judgeWrites(ctx, team.WriteFile))
	if c.charge(words, reply); c.tokensLeft() <= 0 && c.due {
		c.out.Exhausted, c.stopping = true, true
	}
	if err == nil && reply.Stop != "" && !c.stopping && !c.urgent {
		return fault.Unavailable.Errorf("%s stopped before it had finished (%s)", c.Agent.Runner, text.Line(reply.Stop))
	}
	return err
}

// charge counts a prompt's tokens, by estimate where the agent reports none.
func (c *shift) charge(words string, reply acp.Reply) {
	if reply.Input+reply.Output <= 0 {
		activity := c.session.Take()
		reply.Input, reply.Output = max(brief.Tokens(words), activity.Growth), activity.Bytes/bytesInToken
	}
	c.out.Spent.InputTokens += max(reply.Input, 0)
	c.out.Spent.OutputTokens += max(reply.Output, 0)
}

// catchUp judges what the agent has done since it last did. While the prompt runs, it also tells the agent what is new.
func (c *shift) catchUp(ctx context.Context, running bool) error {
	activity := c.session.Take()
	tool := ""
	for _, call := range activity.Ended {
		if call.Lent(c.lent) {
			continue
		}
		c.count(call)
		c.report(ctx, call.ID, outcomeOf(call))
		trace.Past(ctx, trace.ToolWait, toolOf(call), call.Started, time.Now(), outcomeOf(call), nil)
		if call.Kind != acp.Read && call.Kind != acp.Search {
			tool = toolOf(call)
		}
	}
	if tool != "" {
		if err := c.judgeWrites(ctx, tool); err != nil {
			return err
		}
	}
	if running && max(activity.Growth, activity.Bytes/bytesInToken) >= c.tokensLeft() {
		c.out.Exhausted, c.stopping = true, true
	}
	if err := c.endStretch(activity); err != nil || !running || c.stopping || c.urgent {
		return err
	}
	return c.steer(ctx, activity.Running == 0)
}

func outcomeOf(call acp.Call) string {
	title := text.Line(text.Clip(call.Title, 200))
	if call.Failed {
		return title + ": failed"
	}
	return title + ": completed"
}

// steer passes on what is new. An agent that takes nothing during a prompt is interrupted, between two of its calls.
func (c *shift) steer(ctx context.Context, idle bool) error {
	if err := c.listen(ctx); err != nil || c.pending == "" {
		return err
	}
	words, err := c.outbound(ctx, c.pending)
	if err != nil {
		return err
	}
	if c.session.Steer(ctx, words) {
		c.pending, c.due = "", false
	} else {
		c.urgent = idle && c.due
	}
	return nil
}

func (c *shift) judgeWrites(ctx context.Context, tool string) error {
	settled, err := c.settle(ctx, tool, c.permitted...)
	switch {
	case err != nil:
		return err
	case settled.undone:
		return c.refuse(ctx, settled.remark)
	}
	c.pending, c.due = paragraphs(c.pending, c.veil.mask(settled.remark)), c.due || settled.remark != ""
	return nil
}

// count charges a call once, and reports whether the budget has room for it.
func (c *shift) count(call acp.Call) bool {
	if c.counted[call.ID] {
		return true
	}
	c.counted[call.ID] = true
	return c.spendCall()
}

func (c *shift) spendCall() bool {
	if c.out.Spent.ToolCalls >= c.Budget.ToolCalls {
		c.out.Exhausted, c.stopping = true, true
		return false
	}
	c.out.Spent.ToolCalls++
	return true
}

// refuse has the agent told why at once: the protocol's own refusal carries no reason.
func (c *shift) refuse(ctx context.Context, reason string) error {
	c.refusals++
	c.report(ctx, fmt.Sprint("refusal", c.refusals), text.Line(text.Clip(reason, 600)))
	c.pending, c.due, c.urgent = paragraphs(c.pending, c.veil.mask(reason)+"\nGo on with the work."), true, true
	if c.refusals == mostRefusals {
		return fault.Denied.Errorf("%s was refused %d times, last with: %s", c.Agent.Runner, c.refusals, reason)
	}
	return nil
}

// mostRefusals bounds the refusals in one turn.
const mostRefusals = 20

// serve runs a tool that the agent has been lent.
func (c *shift) serve(ctx context.Context, call loanCall) error {
	answer := mcptools.Result{Text: "The turn is over.", Failed: true}
	defer func() { call.result <- answer }()
	if c.stopping || call.Name != team.AskPerson && !c.spendCall() {
		return nil
	}
	call.ID = fmt.Sprint("lent", c.out.Spent.ToolCalls)
	result, err := c.use(ctx, call.ToolCall)
	if err != nil {
		return err
	}
	c.out.Escalation, c.stopping = result.Escalation, result.Escalation != nil
	words, err := c.outbound(ctx, result.Text)
	if err == nil {
		answer = mcptools.Result{Text: words, Failed: result.Failed}
	}
	return err
}
