package conduct

import (
	"context"
	"slices"

	"abumi/internal/domain/oversight/question"
	"abumi/internal/domain/project"
	"abumi/internal/domain/teamwork/run"
)

// desk is the [agent.Desk] of one turn.
type desk struct {
	p                      *project.Project
	run, move, step, agent string
}

func (d desk) updates(ctx context.Context) ([]run.Entry, error) {
	all, err := run.Entries(ctx, d.p, d.run, run.Steering)
	return concerning(all, d.agent), err
}

func concerning(updates []run.Entry, agent string) []run.Entry {
	return slices.DeleteFunc(slices.Clone(updates), func(e run.Entry) bool { return e.To != "" && e.To != agent })
}

func (d desk) Live(ctx context.Context) (updates, notes []string, err error) {
	steering, err := d.updates(ctx)
	if err != nil {
		return nil, nil, err
	}
	for _, e := range steering {
		updates = append(updates, e.String())
	}
	taken, err := run.Entries(ctx, d.p, d.run, run.Note)
	for _, e := range taken {
		notes = append(notes, e.From+": "+e.Text)
	}
	return updates, notes, err
}

func (d desk) Note(ctx context.Context, key, text string) error {
	return d.post(ctx, run.Note, key, text)
}

func (d desk) Report(ctx context.Context, key, text string) error {
	return d.post(ctx, run.Activity, key, text)
}

func (d desk) post(ctx context.Context, kind run.Kind, key, text string) error {
	return run.Post(ctx, d.p, d.run, d.move+" "+string(kind)+" "+key, run.Entry{Kind: kind, From: d.agent, Step: d.step, Text: text})
}

// catchUp sends work back to each agent whom a live update has not reached, once the review of the whole has
// been held, which is the last feedback loop. It runs in the transaction that saves the run, so none slips past a merge.
func (c *conductor) catchUp(ctx context.Context) error {
	s := c.state
	if c.moving[len(s.Steps())] || s.Whole().Stage == run.Inspecting {
		return nil
	}
	if whole := s.Whole(); whole.Asked == run.AskedToMerge { // an answer that has come is heeded first, or it would be lost
		if q, err := question.Get(ctx, c.p, whole.Question); err != nil || q.Answer != nil {
			return err
		}
	}
	all, err := run.Entries(ctx, c.p, s.ID, run.Steering)
	if err != nil {
		return err
	}
	for _, member := range c.team.Agents {
		name := member.Key.Text
		updates := concerning(all, name)
		if unheard := updates[min(s.Heard[name], len(updates)):]; len(unheard) == 0 || !c.recall(name, unheard) {
			continue
		}
		setHeard(s, name, len(updates))
		if whole := s.Whole(); whole.Asked == run.AskedToMerge {
			whole.Question, whole.Asked = "", ""
			if err := question.Withdraw(ctx, c.p, s.ID); err != nil {
				return err
			}
		}
		if s.Offer = ""; s.Whole().Stage != run.Inspecting {
			s.Whole().Stage = run.Deciding
		}
	}
	return nil
}

// recall gives an agent another turn, for updates that it has not heard. It reports false if that must wait, or is not needed.
func (c *conductor) recall(name string, unheard []run.Entry) bool {
	s := c.state
	if asked := s.Whole().Asked; asked != "" && asked != run.AskedToMerge {
		return false
	}
	if own := lastStepOf(s, name); own != nil {
		return sendBack(own)
	}
	if !slices.ContainsFunc(unheard, func(e run.Entry) bool { return e.To == name }) {
		return false // what is said to all concerns those who produce something
	}
	for i := len(c.team.Steps) - 1; i >= 0; i-- {
		step, l := &c.team.Steps[i], &s.Lanes[i]
		reviews, argues := step.Review.Text == name, step.Debate != nil && (step.Debate.Between[0].Text == name || step.Debate.Between[1].Text == name)
		if !reviews && !argues {
			continue
		}
		if !sendBack(l) {
			return false
		}
		if l.Reviewed, l.Reviews = !reviews, 0; argues {
			l.Speeches = nil
		}
		return true
	}
	if name == c.team.Inspector().Name {
		s.Whole().Stage = run.Inspecting
	}
	return true
}

// sendBack opens a finished step again, with remarks to work on. It reports false if the step is still under way.
func sendBack(l *run.Lane, remarks ...run.Remark) bool {
	if l.Stage != run.Finished && l.Stage != run.Pending {
		return false
	}
	if l.Stage == run.Finished {
		l.Stage, l.Fixes = run.Pending, 0
		l.Loops.C++
	}
	criticise(l, remarks)
	return true
}

func lastStepOf(s *run.State, agent string) *run.Lane {
	for i := len(s.Steps()) - 1; i >= 0; i-- {
		if s.Lanes[i].Agent == agent {
			return &s.Lanes[i]
		}
	}
	return nil
}

func setHeard(s *run.State, agent string, heard int) {
	if s.Heard == nil {
		s.Heard = map[string]int{}
	}
	s.Heard[agent] = max(s.Heard[agent], heard)
}
