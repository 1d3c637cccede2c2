package load

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	mathrand "math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"abumi/bench/replica"
	"abumi/internal/adapter/wire"
)

// team is the agents that load a server. Each has one live session.
type team struct {
	server *replica.Replica
	client *http.Client
	idle   chan *agent
	tally  *tally
}

type agent struct {
	*team
	key, name string
	place     place
	session   string
	talk      string    // its conversation
	due       time.Time // when its next call should leave
}

// assemble gives the project its memories, and each agent its session.
func (t *team) assemble(ctx context.Context, machine replica.Machine, agents, memories int) error {
	const owners, atOnce = 10, 32
	keys := make([]string, owners)
	for i := range keys {
		var err error
		if keys[i], err = machine.Run(ctx, "key", "create", "--scope", "write", "--owner", fmt.Sprint("owner-", i)); err != nil {
			return err
		}
	}
	t.idle, t.tally = make(chan *agent, agents), newTally()
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for i := range memories + agents {
		a := &agent{team: t, key: keys[i%owners], name: fmt.Sprint("agent-", i), place: anyPlace()}
		group.Go(func() error {
			if i < memories {
				return a.call(ctx, "remember", map[string]any{"content": a.place.lesson(), "element": a.place.element()}, nil)
			}
			defer func() { t.idle <- a }()
			return a.start(ctx)
		})
	}
	return group.Wait()
}

// howItSearches asks the server, so that a model which it cannot load is not reported as used.
func (t *team) howItSearches(ctx context.Context) (string, error) {
	a := <-t.idle
	defer func() { t.idle <- a }()
	var recalled struct{ Notice string }
	if err := a.call(ctx, "recall", map[string]any{"query": a.place.task()}, &recalled); err != nil {
		return "", err
	}
	if strings.Contains(recalled.Notice, "Searched by words only") {
		return "without the embedding model", nil
	}
	return "with the embedding model", nil
}

// turn is something that an agent does, in one or more calls.
type turn struct {
	times, calls int // in each hundred calls, how often it is taken; and how many it makes
	take         func(*agent, context.Context) error
}

// deck returns the turns of a hundred calls.
func deck() (turns []turn) {
	for _, t := range []turn{
		{68, 1, (*agent).heartbeat}, {13, 1, (*agent).write}, {3, 3, (*agent).moveOn}, {5, 1, (*agent).brief}, {5, 1, (*agent).recall},
	} {
		for range t.times {
			turns = append(turns, t)
		}
	}
	return turns
}

// work keeps to the rate however slowly the server answers.
func (t *team) work(ctx context.Context, rate int, duration time.Duration) *tally {
	t.tally = newTally()
	var working sync.WaitGroup
	turns, began := deck(), time.Now()
	for calls := 0; ctx.Err() == nil; {
		offset := time.Duration(calls) * time.Second / time.Duration(rate)
		if offset >= duration {
			break
		}
		time.Sleep(time.Until(began.Add(offset)))
		next, a := turns[mathrand.IntN(len(turns))], <-t.idle
		calls, a.due = calls+next.calls, began.Add(offset)
		working.Go(func() {
			_ = next.take(a, ctx) // the tally has it
			t.idle <- a
		})
	}
	working.Wait()
	return t.tally
}

// call sends what abumi's own client sends.
func (a *agent) call(ctx context.Context, operation string, in map[string]any, out any) error {
	call := replica.Call{Key: a.key, Operation: operation, In: in, Caller: wire.Caller{Agent: a.name, Worktree: "/work/" + a.name, Branch: a.name}}
	if strings.HasSuffix(operation, "_work_session") {
		call.Repeat = rand.Text()
	}
	due := cmp.Or(a.due, time.Now())
	err := a.server.Send(ctx, a.client, call, out)
	a.due = time.Now()
	a.tally.add(operation, a.due.Sub(due), err)
	return err
}

func (a *agent) start(ctx context.Context) error {
	var started struct{ SessionID string }
	a.place, a.talk = anyPlace(), rand.Text()
	if err := a.call(ctx, "start_work_session", map[string]any{"task": a.place.task(), "elements": []string{a.place.element()}}, &started); err != nil {
		return err
	}
	a.session = started.SessionID
	return a.call(ctx, "relay_tie", map[string]any{"sessionId": a.session, "client": a.talk}, nil)
}

// moveOn finishes the session, which leaves a memory, and starts the next.
func (a *agent) moveOn(ctx context.Context) error {
	err := a.call(ctx, "finish_work_session", map[string]any{"sessionId": a.session, "summary": a.place.lesson()}, nil)
	return cmp.Or(a.start(ctx), err)
}

func (a *agent) heartbeat(ctx context.Context) error {
	return a.call(ctx, "heartbeat_work_session", map[string]any{"sessionId": a.session}, nil)
}

// write is the hook's call. One in four goes into another component, and so takes a lease.
func (a *agent) write(ctx context.Context) error {
	at := a.place
	if mathrand.IntN(4) == 0 {
		at.part = pick(parts)
	}
	return a.call(ctx, "relay_visit", map[string]any{
		"client": a.talk, "elements": []string{at.element()}, "files": []string{at.file(pick(nouns))}, "respect": true,
	}, nil)
}

func (a *agent) brief(ctx context.Context) error {
	return a.call(ctx, "find_relevant_context", map[string]any{"task": anyPlace().task()}, nil)
}

func (a *agent) recall(ctx context.Context) error {
	return a.call(ctx, "recall", map[string]any{"query": anyPlace().task()}, nil)
}
