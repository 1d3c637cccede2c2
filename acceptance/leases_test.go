//go:build unix

package acceptance

import (
	"maps"
	"slices"

	"github.com/anishathalye/porcupine"

	"abumi/internal/core/model"
)

// The steps of a lease history. Each holds its answer too, and so says whether a state allows it.
type (
	holding struct {
		element   string
		exclusive bool
	}
	// holders is the live sessions, by id.
	holders map[string]holding

	leaseStep interface {
		after(holders) (allowed bool, next holders)
	}
	startStep struct {
		holding
		id        string
		denied    bool
		conflicts []string // the ids of the sessions that it met, sorted
	}
	heartbeatStep struct {
		id   string
		live bool
	}
	finishStep struct{ id string }
)

func (s startStep) after(live holders) (bool, holders) {
	var met []string
	denied := false
	for id, h := range live {
		if model.Overlap(h.element, s.element) {
			met, denied = append(met, id), denied || h.exclusive || s.exclusive
		}
	}
	slices.Sort(met)
	if !denied {
		live = maps.Clone(live)
		live[s.id] = s.holding
	}
	return denied == s.denied && slices.Equal(met, s.conflicts), live
}

func (s heartbeatStep) after(live holders) (bool, holders) {
	_, held := live[s.id]
	return held == s.live, live
}

func (s finishStep) after(live holders) (bool, holders) {
	_, held := live[s.id]
	live = maps.Clone(live)
	delete(live, s.id)
	return held, live
}

// linearizable reports whether one table of leases, taking one call at a time, could have given a history.
func linearizable(history []porcupine.Operation) bool {
	return porcupine.CheckOperations(porcupine.Model{
		Init:  func() any { return holders{} },
		Step:  func(state, step, _ any) (bool, any) { return step.(leaseStep).after(state.(holders)) },
		Equal: func(a, b any) bool { return maps.Equal(a.(holders), b.(holders)) },
	}, history)
}
