//go:build unix

package acceptance

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
	"github.com/jackc/pgx/v5"

	"abumi/bench/replica"
	"abumi/internal/adapter/store/storetest"
	"abumi/internal/domain/project/projecttest"
)

const shopWithID = projecttest.Shop + "-- .abumi/config.yaml --\nproject: shop\n"

// cluster is replicas on one database, with a record of what their clients were told.
type cluster struct {
	t        *testing.T
	machines []replica.Machine
	replicas []atomic.Pointer[replica.Replica]
	key      string
	began    time.Time

	mu       sync.Mutex
	history  []porcupine.Operation
	sessions []string // that were acknowledged, denied ones too
	granted  []string
	memories []string
}

func (c *cluster) check(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

// newCluster starts its replicas all at once.
func newCluster(t *testing.T, database string, size int) *cluster {
	c := &cluster{t: t, replicas: make([]atomic.Pointer[replica.Replica], size), began: time.Now()}
	for range size {
		c.machines = append(c.machines, replica.Machine{Executable: "abumi", Home: t.TempDir(), Database: database, Key: storetest.Key})
	}
	t.Cleanup(func() {
		for i := range c.replicas {
			c.kill(i)
		}
	})
	var starting sync.WaitGroup
	errs := make([]error, size)
	for i := range size {
		starting.Go(func() { errs[i] = c.start(i) })
	}
	starting.Wait()
	c.check(errors.Join(errs...))
	return c
}

func (c *cluster) start(i int) error {
	r, err := c.machines[i].Serve(c.t.Context())
	if err == nil {
		c.replicas[i].Store(r)
	}
	return err
}

func (c *cluster) kill(i int) {
	if r := c.replicas[i].Load(); r != nil && strings.Contains(r.Kill(), storetest.Password) {
		c.t.Error("the database's password is in the log")
	}
}

// host adds a project and makes the key that the clients use.
func (c *cluster) host(root string) {
	_, err := c.machines[0].Run(c.t.Context(), "project", "add", root)
	c.check(err)
	c.key, err = c.machines[0].Run(c.t.Context(), "key", "create", "--scope", "write", "--owner", "team")
	c.check(err)
}

func (c *cluster) sql(query string) []string {
	conn, err := pgx.Connect(c.t.Context(), c.machines[0].Database)
	c.check(err)
	defer conn.Close(c.t.Context())
	rows, _ := conn.Query(c.t.Context(), query)
	found, err := pgx.CollectRows(rows, pgx.RowTo[string])
	c.check(err)
	return found
}

func newCall(key, operation string, in map[string]any) replica.Call {
	return replica.Call{Key: key, Operation: operation, Repeat: rand.Text(), In: in}
}

// send repeats a call, on any replica, until it has a definite answer.
func (c *cluster) send(call replica.Call, out any) error {
	ctx, cancel := context.WithTimeout(c.t.Context(), 3*time.Minute)
	defer cancel()
	for patience := 2 * time.Second; ; patience += time.Second / 4 {
		err := c.replicas[mathrand.IntN(len(c.replicas))].Load().Send(ctx, &http.Client{Timeout: patience}, call, out)
		refusal, refused := errors.AsType[replica.Refusal](err)
		if err == nil || ctx.Err() != nil || refused && refusal.Status != http.StatusServiceUnavailable && refusal.Status != http.StatusTooManyRequests {
			return err
		}
		time.Sleep(100 * time.Millisecond)
	}
}

// record runs a step and puts it in the history.
func (c *cluster) record(client int, run func() (leaseStep, error)) error {
	called := time.Since(c.began)
	step, err := run()
	returned := time.Since(c.began)
	c.mu.Lock()
	defer c.mu.Unlock()
	if err == nil {
		c.history = append(c.history, porcupine.Operation{ClientId: client, Input: step, Call: int64(called), Return: int64(returned)})
	}
	return err
}

func (c *cluster) note(list *[]string, id string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	*list = append(*list, id)
}

// askForLease sends some requests twice, as a client does that has lost the answer.
func (c *cluster) askForLease(want holding, twice bool) (step startStep, err error) {
	var started, again struct {
		SessionID, Gate string
		Conflicts       []struct{ SessionID string }
	}
	call := newCall(c.key, "start_work_session", map[string]any{"task": "tune it", "elements": []string{want.element}, "exclusive": want.exclusive})
	if err = c.send(call, &started); err == nil && twice {
		if err = c.send(call, &again); err == nil && again.SessionID != started.SessionID {
			err = fmt.Errorf("one call started %s and %s", started.SessionID, again.SessionID)
		}
	}
	step = startStep{holding: want, id: started.SessionID, denied: started.Gate == "deny"}
	for _, conflict := range started.Conflicts {
		step.conflicts = append(step.conflicts, conflict.SessionID)
	}
	slices.Sort(step.conflicts)
	return step, err
}

func (c *cluster) heartbeat(id string) (leaseStep, error) {
	err := c.send(newCall(c.key, "heartbeat_work_session", map[string]any{"sessionId": id}), nil)
	if refusal, ok := errors.AsType[replica.Refusal](err); ok && refusal.Status == http.StatusConflict {
		return heartbeatStep{id, false}, nil
	}
	return heartbeatStep{id, true}, err
}

func (c *cluster) finish(id string) (leaseStep, error) {
	var finished struct{ Memories []struct{ ID string } }
	err := c.send(newCall(c.key, "finish_work_session", map[string]any{"sessionId": id, "summary": "Tuned " + rand.Text()}), &finished)
	for _, m := range finished.Memories {
		c.note(&c.memories, m.ID)
	}
	return finishStep{id}, err
}

// visit asks for a lease, looks at the latest session of any client, and lets go.
func (c *cluster) visit(client int, random *mathrand.Rand) error {
	elements := []string{"shop.store", "shop.service", "shop.gateway", "shop.gateway.handlers"}
	var started startStep
	err := c.record(client, func() (_ leaseStep, err error) {
		started, err = c.askForLease(holding{elements[random.IntN(len(elements))], random.IntN(3) > 0}, random.IntN(4) == 0)
		return started, err
	})
	if c.note(&c.sessions, started.id); err != nil || started.denied {
		return err
	}
	c.mu.Lock()
	c.granted = append(c.granted, started.id)
	latest := c.granted[max(0, len(c.granted)-1-random.IntN(4))]
	c.mu.Unlock()
	if err := c.record(client, func() (leaseStep, error) { return c.heartbeat(latest) }); err != nil {
		return err
	}
	return c.record(client, func() (leaseStep, error) { return c.finish(started.id) })
}

// underLoad has clients take and leave leases while the events happen, with some visits before, between and after them.
func (c *cluster) underLoad(events ...func()) {
	const clients, visitsBetween = 6, 20
	var working sync.WaitGroup
	ctx, stop := context.WithCancel(c.t.Context())
	defer working.Wait()
	defer stop()
	visited := make(chan struct{})
	for client := range clients {
		working.Go(func() {
			for random := mathrand.New(mathrand.NewPCG(1, uint64(client))); ctx.Err() == nil; {
				if err := c.visit(client, random); err != nil {
					c.t.Error(err)
					stop()
				}
				select {
				case visited <- struct{}{}:
				default:
				}
			}
		})
	}
	for _, event := range append(events, stop) {
		for range visitsBetween {
			select {
			case <-visited:
			case <-ctx.Done():
				return
			}
		}
		event()
	}
}
