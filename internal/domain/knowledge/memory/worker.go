package memory

import (
	"context"
	"sync"
	"time"
)

// worker runs one job in the background, step by step.
type worker struct {
	life   context.Context
	cancel context.CancelFunc

	mu      sync.Mutex
	done    chan struct{} // nil while idle
	stopped bool
}

func newWorker() *worker {
	life, cancel := context.WithCancel(context.Background())
	return &worker{life: life, cancel: cancel}
}

func (w *worker) busy() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.done != nil
}

// start calls step until it returns false, unless a job is running already.
func (w *worker) start(step func(context.Context) bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.done != nil || w.stopped {
		return
	}
	w.done = make(chan struct{})
	go func() {
		for more := true; more; {
			more = w.next(step(w.life))
		}
	}()
}

// next reports whether another step is due, and makes the worker idle if not.
func (w *worker) next(more bool) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if more && !w.stopped {
		return true
	}
	close(w.done)
	w.done = nil
	return false
}

// stop gives the current step a moment to finish, so that even a short command gets a little done.
func (w *worker) stop() {
	const grace = 500 * time.Millisecond
	w.mu.Lock()
	w.stopped = true
	done := w.done
	w.mu.Unlock()
	defer w.cancel()
	if done != nil {
		defer time.AfterFunc(grace, w.cancel).Stop()
		<-done
	}
}
