package conduct

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"abumi/internal/base/parallel"
	"abumi/internal/domain/teamwork/run"
)

// beat is how often an owner shows that it lives, and so how soon it hears of a cancel.
const beat = 500 * time.Millisecond

// pulse keeps a claim alive, and stops the run's agents once it is lost.
type pulse struct {
	claim *run.Claim
	stop  context.CancelCauseFunc
	last  atomic.Int64 // in Unix milliseconds, which go on while a machine sleeps
}

func newPulse(claim *run.Claim, stop context.CancelCauseFunc) *pulse {
	p := &pulse{claim: claim, stop: stop}
	p.last.Store(time.Now().UnixMilli())
	return p
}

func (p *pulse) keep(ctx context.Context) {
	for parallel.Pause(ctx, beat) {
		p.beat(ctx)
	}
}

// beat bears with a store that does not answer, until another process could have taken the run.
func (p *pulse) beat(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, run.Silence/2)
	defer cancel()
	sent := time.Now()
	switch err := p.claim.Beat(ctx); {
	case err == nil:
		p.last.Store(sent.UnixMilli())
	case errors.Is(err, run.ErrLost) || p.silence() > run.Silence:
		p.stop(err)
	}
}

// check makes sure of the claim if the process has been paused, before it does anything more.
func (p *pulse) check(ctx context.Context) error {
	if p.silence() > run.Silence/2 {
		p.beat(ctx)
	}
	return context.Cause(ctx)
}

func (p *pulse) silence() time.Duration { return time.Since(time.UnixMilli(p.last.Load())) }
