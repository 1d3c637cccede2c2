package cli

import (
	"fmt"
	"io"
	"sync"
	"time"
)

// progress counts the seconds on a terminal while a command is silent. The nil progress shows nothing.
type progress struct {
	terminal io.Writer

	mu   sync.Mutex
	stop func() // of the count that is running, if any
}

// watchSilence gives the app a progress if a person is watching. Whatever is printed or typed ends a count,
// so no command has to.
func (a *App) watchSilence() {
	if !isTerminal(a.Stderr) || a.Host.Getenv("TERM") == "dumb" {
		return
	}
	a.progress = &progress{terminal: a.Stderr}
	a.Stdout, a.Stderr = endingWriter{a.Stdout, a.progress}, endingWriter{a.Stderr, a.progress}
}

// begin starts a count, in place of any other. It first shows after a second.
func (p *progress) begin(what string) {
	if p == nil {
		return
	}
	p.end()
	stopped := make(chan struct{})
	var counting sync.WaitGroup
	counting.Go(func() { p.count(what, time.Tick(time.Second), stopped) })
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stop = func() {
		close(stopped)
		counting.Wait()
	}
}

// end returns once the count's line is blank again.
func (p *progress) end() {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.stop != nil {
		p.stop()
		p.stop = nil
	}
}

func (p *progress) count(what string, seconds <-chan time.Time, stopped <-chan struct{}) {
	for line, n := "", 1; ; n++ {
		select {
		case <-seconds:
			line = fmt.Sprintf("%s… %d s", what, n)
			fmt.Fprint(p.terminal, "\r", line)
		case <-stopped:
			if line != "" {
				fmt.Fprintf(p.terminal, "\r%*s\r", len(line), "")
			}
			return
		}
	}
}

// endingWriter ends the count before it writes.
type endingWriter struct {
	stream   io.Writer
	progress *progress
}

func (w endingWriter) Write(data []byte) (int, error) {
	w.progress.end()
	return w.stream.Write(data)
}
