// Package gather joins many small writes into few.
package gather

import (
	"io"
	"sync"
	"time"
)

// Writer passes a write on at once after a quiet spell, and gathers those that follow it closely.
// Each write to a pipe wakes its reader, which costs a busy server more than wording the line does.
// It splits no write, and is safe for concurrent use.
type Writer struct {
	out   io.Writer
	every time.Duration

	mu        sync.Mutex
	held      []byte
	gathering bool
}

// NewWriter returns a writer that holds nothing back for longer than every.
func NewWriter(out io.Writer, every time.Duration) *Writer {
	return &Writer{out: out, every: every}
}

func (w *Writer) Write(data []byte) (int, error) {
	const mostHeld = 32 << 10
	w.mu.Lock()
	defer w.mu.Unlock()
	switch w.held = append(w.held, data...); {
	case !w.gathering:
		return len(data), w.pass()
	case len(w.held) >= mostHeld:
		return len(data), w.send()
	}
	return len(data), nil
}

// pass writes what has gathered, and goes on gathering if that was anything. The caller holds the lock.
func (w *Writer) pass() error {
	if w.gathering = len(w.held) > 0; !w.gathering {
		return nil
	}
	time.AfterFunc(w.every, func() { _ = w.Flush() }) // there is nobody to tell
	return w.send()
}

// send drops what it cannot write, so that a disk that was full once does not silence all that follows.
func (w *Writer) send() error {
	_, err := w.out.Write(w.held)
	w.held = w.held[:0]
	return err
}

// Flush passes on all that has been written.
func (w *Writer) Flush() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.pass()
}
