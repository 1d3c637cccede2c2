package traces

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"abumi/internal/adapter/trace"
	"abumi/internal/domain/project"
)

// Bounds on what a process holds and spends, however busy it is.
const (
	spoolDelay  = 250 * time.Millisecond // how long spans wait for others to be written with
	storeDelay  = time.Second            // the same on a server
	mostWaiting = 20_000                 // calls; further ones are lost
	textBudget  = 512 << 10              // bytes at a time; past it, spans keep their times and not their text
	patience    = 30 * time.Second
)

// keeper writes a process's spans, in batches.
type keeper struct {
	host    *project.Host
	off     bool
	serving atomic.Bool // the process is a server, which writes to the store
	courier courier

	mu      sync.Mutex
	waiting []*Recording
	timer   *time.Timer // nil while nothing waits
	closed  bool

	writing  sync.Mutex // also guards routines
	routines routines
}

type keeperKey struct{}

func keeperOf(host *project.Host) *keeper {
	return project.Keep(host, keeperKey{}, func() *keeper { return &keeper{host: host, off: turnedOff(host)} })
}

// caller returns the span under which the work is done.
func (k *keeper) caller(traceparent string) trace.Caller {
	if traceparent == "" && !k.serving.Load() {
		traceparent = k.host.Getenv(trace.Variable)
	}
	return trace.ParseCaller(traceparent)
}

func (k *keeper) add(r *Recording) {
	k.mu.Lock()
	defer k.mu.Unlock()
	// A lasting recording is added once until it is taken, so to turn it away would lose all that follows.
	if k.closed || len(k.waiting) >= mostWaiting && r.id != "" {
		return
	}
	if k.waiting = append(k.waiting, r); k.timer != nil {
		return
	}
	delay := spoolDelay
	if k.serving.Load() {
		delay = storeDelay
	}
	k.timer = time.AfterFunc(delay, func() {
		if err := k.flush(false); err != nil && k.serving.Load() {
			slog.Warn("spans were lost", "error", err)
		}
	})
}

// hurry has what waits written soon, without waiting for it, since the process may be killed at any time.
func (k *keeper) hurry() {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.timer != nil && !k.serving.Load() {
		k.timer.Reset(0)
	}
}

// flush writes what waits. With all, that includes the counts of routine calls.
func (k *keeper) flush(all bool) (err error) {
	k.writing.Lock()
	defer k.writing.Unlock()
	defer func() {
		if cause := recover(); cause != nil { // the work matters more than its trace
			err = fmt.Errorf("a fault in abumi: %v", cause)
		}
	}()
	k.mu.Lock()
	waiting := k.waiting
	if k.waiting = nil; k.timer != nil {
		k.timer.Stop()
		k.timer = nil
	}
	k.mu.Unlock()

	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	for _, b := range k.gather(waiting, all) {
		err = errors.Join(err, k.write(ctx, b))
	}
	return err
}

// batch is the pieces of one worktree.
type batch struct {
	project *project.Project
	pieces  []Piece
}

func (k *keeper) gather(waiting []*Recording, all bool) map[string]*batch {
	batches := map[string]*batch{}
	put := func(p *project.Project, piece Piece) {
		if batches[p.Root] == nil {
			batches[p.Root] = &batch{}
		}
		b := batches[p.Root]
		b.project, b.pieces = p, append(b.pieces, piece)
	}
	now, spent := k.host.Now(), 0
	for _, r := range waiting {
		if r.Routine && k.routines.count(r, now) {
			continue
		}
		texts := spent < textBudget || r.id == ""
		piece := r.take(texts)
		for i := range piece.Entries {
			e := &piece.Entries[i]
			if spent += min(len(e.Input), maxText) + min(len(e.Output), maxText); !texts && e.End != 0 {
				e.Output = tooBusy
			}
		}
		piece.Entries = append(piece.Entries, k.routines.tell(r.Subject)...)
		put(r.project, piece)
	}
	k.routines.expire(now, all, put)
	return batches
}

func (k *keeper) write(ctx context.Context, b *batch) error {
	if k.serving.Load() || b.project.Guest != nil || !usesSpool(k.host) {
		return Add(ctx, b.project, b.pieces)
	}
	saving(b.project).pieces(b.pieces)
	if err := appendToSpool(ctx, b.project, b.pieces); err != nil {
		return err
	}
	k.courier.call(b.project)
	return nil
}

// Close writes what waits, and sends it on its way. A trace that cannot be kept fails no command.
func (k *keeper) Close() error {
	k.mu.Lock()
	k.closed = true
	k.mu.Unlock()
	_ = k.flush(true)
	k.courier.leave(true)
	return nil
}

// Flush writes the spans that the process holds, for one that ends without closing its host.
// With leisure it also sends the spool on its way, which can take some milliseconds.
func Flush(host *project.Host, leisure bool) {
	k := keeperOf(host)
	_ = k.flush(true) // as in Close
	k.courier.leave(leisure)
}
