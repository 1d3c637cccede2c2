// Package gather joins many small writes into few.
package gather

import (
	"bufio"
	"io"
	"sync"
	"time"
)

// Writer passes a write on at once after a quiet spell, and gathers those that follow it closely.
// Each write to a pipe wakes its reader, which costs a busy server more than wording the line does.
// It splits no write, and is safe for concurrent use.
type Writer struct {
	every time.Duration

	mu        sync.Mutex
	out       *bufio.Writer
	gathering bool
}

// NewWriter returns a writer that holds nothing back for longer than every.
func NewWriter(out io.Writer, every time.Duration) *Writer {
	return &Writer{every: every, out: bufio.NewWriterSize(out, 32<<10)}
}

func (w *Writer) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(data) > w.out.Available() {
		_ = w.out.Flush() // the write fails too if this does
	}
	n, err := w.out.Write(data)
	if err == nil && !w.gathering {
		err = w.pass()
	}
	return n, err
}

// pass writes what has gathered, and goes on gathering if that was anything. The caller holds the lock.
func (w *Writer) pass() error {
	if w.gathering = w.out.Buffered() > 0; w.gathering {
		time.AfterFunc(w.every, func() { _ = w.Flush() }) // the next write meets the error
	}
	return w.out.Flush()
}

// Flush passes on all that has been written.
func (w *Writer) Flush() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.pass()
}
