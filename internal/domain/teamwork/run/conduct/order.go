package conduct

import (
	"context"
	"slices"

	"abumi/internal/domain/oversight/question"
	"abumi/internal/domain/teamwork/run"
)

// order says, for each step, which steps it builds on, directly or not.
type order [][]bool

// orderOf takes steps that each come after those that they need.
func orderOf(steps []run.Lane) order {
	o := make(order, len(steps))
	for i := range steps {
		o[i] = make([]bool, len(steps))
		for j := range i {
			if slices.Contains(steps[i].Needs, steps[j].ID) {
				o[i][j] = true
				for k := range j {
					o[i][k] = o[i][k] || o[j][k]
				}
			}
		}
	}
	return o
}

// beside returns the steps that may work at the same time as a lane.
func (o order) beside(lane int) []int {
	var others []int
	for j := range o {
		if lane < len(o) && j != lane && !o[lane][j] && !o[j][lane] {
			others = append(others, j)
		}
	}
	return others
}

// due returns the lanes that may move now. It runs in the transaction that saves the run.
func (c *conductor) due(ctx context.Context) ([]int, error) {
	if err := c.catchUp(ctx); err != nil {
		return nil, err
	}
	due, err := c.settled(ctx)
	joining := false
	for i := range c.moving {
		joining = joining || c.state.Lanes[i].Stage == run.Joining
	}
	for i := range c.state.Lanes {
		l := &c.state.Lanes[i]
		if c.moving[i] || l.Question != "" || !c.mayMove(i) || l.Stage == run.Joining && joining {
			continue
		}
		due, joining = append(due, i), joining || l.Stage == run.Joining
	}
	return due, err
}

// settled returns the lanes whose question calls for a move: it no longer waits, or the webhooks have yet to hear of it.
func (c *conductor) settled(ctx context.Context) (lanes []int, _ error) {
	for i := range c.state.Lanes {
		if id := c.state.Lanes[i].Question; id != "" && !c.moving[i] {
			q, err := question.Get(ctx, c.p, id)
			if err != nil {
				return nil, err
			}
			if q.Status != question.Open || len(c.webhooks) > 0 && c.state.Lanes[i].Announced != id {
				lanes = append(lanes, i)
			}
		}
	}
	return lanes, nil
}

func (c *conductor) mayMove(lane int) bool {
	steps, l := c.state.Steps(), &c.state.Lanes[lane]
	if l.Stage == run.Finished {
		return false
	}
	for j := range steps {
		other := &steps[j]
		begun := other.Stage != run.Pending
		switch {
		case j == lane || other.Stage == run.Finished:
		case lane == len(steps), // the whole waits for every step
			l.Stage == run.Pending && c.order[lane][j],          // it builds on the other
			l.Stage == run.Pending && c.order[j][lane] && begun, // it has been sent back, while the other builds on it
			other.Blocked && begun && !l.Blocked:                // a BLOCK pauses the flow
			return false
		}
	}
	return true
}
