package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"abumi/internal/adapter/llm"
	"abumi/internal/base/fault"
	"abumi/internal/core/policy"
	"abumi/internal/core/team"
	"abumi/internal/domain/loop/brief"
)

// mostFailures is how many calls in a row may fail before the agent is made to conclude.
const mostFailures = 8

// dialogue is a model's conversation in one turn.
type dialogue struct {
	*sitting
	messages []llm.Message // after the system's
	room     int           // the bytes of them that a request may hold
	closing  bool          // no more tools are offered

	troubles, misfits, failures int
}

// thought is one reasoning step, as the journal has it: only what it adds to the conversation.
type thought struct {
	News    news        `json:"news,omitzero"`
	Reply   llm.Message `json:"reply,omitzero"`
	Usage   llm.Usage   `json:"usage,omitzero"`
	Trouble string      `json:"trouble,omitempty"` // why there is no reply
	TooLong bool        `json:"tooLong,omitempty"`
}

func (s *sitting) driveModel(ctx context.Context) error {
	d := &dialogue{sitting: s, room: mostConversation}
	for s.tokensLeft() > 0 {
		t, err := keep(ctx, s, "model", d.think)
		s.out.Spent.InputTokens += t.Usage.Input
		s.out.Spent.OutputTokens += t.Usage.Output
		if err != nil {
			return err
		}
		s.hear(t.News)
		d.messages = tell(d.messages, t.News.Text)
		if done, err := d.follow(ctx, t); done || err != nil {
			return err
		}
	}
	return s.exhausted()
}

// think reads the live context, and has the model go on.
func (d *dialogue) think(ctx context.Context) (t thought, err error) {
	if t.News, err = d.news(ctx); err != nil {
		return t, err
	}
	model, err := d.post.Model(d.Agent.Model)
	if err != nil {
		return t, err
	}
	request, err := d.request(ctx, t.News)
	if err != nil {
		return t, err
	}
	var reply llm.Reply
	if d.closing && d.form != nil {
		reply, err = model.ChatIn(ctx, request, d.form.schema)
	} else {
		reply, err = model.Chat(ctx, request)
	}
	switch {
	case llm.TooLong(err):
		t.Trouble, t.TooLong = err.Error(), true
		return t, nil
	case errors.Is(err, llm.ErrMalformed), errors.Is(err, llm.ErrCutOff):
		t.Trouble = err.Error()
	case err != nil:
		return t, err
	}
	if t.Reply, t.Usage = reply.Message, counted(request, reply, errors.Is(err, llm.ErrCutOff)); d.closing {
		t.Reply.Calls = nil
	}
	if t.Trouble != "" || len(t.Reply.Calls) > 0 {
		return t, nil
	}
	t.Reply.Content, err = d.post.Pass(ctx, policy.Action{Checkpoint: policy.Output, Reads: d.sources, Text: t.Reply.Content})
	return t, err
}

// usualReply is a length in tokens that every model allows a reply.
const usualReply = 4096

func (d *dialogue) request(ctx context.Context, n news) (llm.Request, error) {
	messages := shortened(tell(slices.Clone(d.messages), n.Text), d.room)
	r := llm.Request{Messages: slices.Insert(messages, 0, llm.Message{Role: llm.System, Content: d.definition()}), Sources: slices.Concat(d.sources, n.Sources)}
	if d.tokensLeft() < usualReply {
		r.MaxTokens = d.tokensLeft()
	}
	if d.closing {
		return r, nil
	}
	tools, err := d.equip(ctx)
	for _, t := range tools {
		r.Tools = append(r.Tools, t.Tool)
	}
	return r, err
}

// counted returns a call's tokens, by estimate where the server reports none.
func counted(request llm.Request, reply llm.Reply, cutOff bool) llm.Usage {
	estimate := func(value any) int {
		data, _ := json.Marshal(value) // it has been sent or received as JSON
		return brief.Tokens(string(data))
	}
	usage := reply.Usage
	if usage.Input <= 0 {
		usage.Input = estimate(request)
	}
	if usage.Output <= 0 {
		if usage.Output = estimate(reply.Message); cutOff {
			usage.Output = usualReply
		}
	}
	return usage
}

// follow acts on a thought, and reports whether the turn is over.
func (d *dialogue) follow(ctx context.Context, t thought) (done bool, err error) {
	if t.Trouble != "" {
		return false, d.recover(t)
	}
	d.troubles, d.messages = 0, append(d.messages, t.Reply)
	if len(t.Reply.Calls) > 0 {
		return false, d.act(ctx, t.Reply.Calls)
	}
	if d.out.Text = t.Reply.Content; d.form == nil {
		return true, nil
	}
	if err = d.form.fit(t.Reply.Content); err == nil {
		return true, nil
	}
	if d.misfits++; d.misfits == mostMisfits {
		return true, fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	d.closing, d.messages = true, tell(d.messages, misfit(err))
	return false, nil
}

// recover readies another try after a call that brought no reply.
func (d *dialogue) recover(t thought) error {
	d.troubles++
	switch {
	case d.tokensLeft() <= 0:
		return d.exhausted()
	case t.TooLong:
		length := sizeOf(shortened(d.messages, d.room))
		if d.room = length / 2; sizeOf(shortened(d.messages, d.room)) == length {
			return fault.Unavailable.Errorf("%s: give the agent less context, or the model a larger window", t.Trouble)
		}
	case d.troubles < mostMisfits:
		d.messages = tell(d.messages, "Your last reply was lost: "+t.Trouble+"\nTry again, more briefly. A tool's arguments are one JSON object.")
	case d.form != nil:
		return fmt.Errorf("%w: %s", ErrUnreadable, t.Trouble)
	default:
		return fault.Unavailable.Errorf("%d times in a row, %s", d.troubles, t.Trouble)
	}
	return nil
}

func (d *dialogue) act(ctx context.Context, calls []llm.ToolCall) error {
	for _, call := range calls {
		if call.Name != team.AskPerson && d.out.Spent.ToolCalls >= d.Budget.ToolCalls {
			return d.exhausted()
		}
		if d.canWrite(call.Name) {
			if err := d.picture(ctx); err != nil {
				return err
			}
		}
		result, err := keep(ctx, d.sitting, "tool", func(ctx context.Context) (used, error) { return d.use(ctx, call) })
		if err != nil {
			return err
		}
		d.out.Spent.ToolCalls++
		if d.out.Escalation = result.Escalation; result.Escalation != nil {
			return errStopped
		}
		if d.failures++; !result.Failed {
			d.failures, d.out.Files.Written = 0, append(d.out.Files.Written, result.Wrote...)
		}
		d.noteSources(result.Sources)
		d.messages = append(d.messages, llm.Message{Role: llm.ToolResult, CallID: call.ID, Content: result.Text})
	}
	if d.closing = d.failures >= mostFailures; d.closing {
		d.messages = tell(d.messages, "Your calls keep failing, so the tools are closed. Say how far you got, and what stands in the way.")
	}
	return nil
}
