package process

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"sync"
	"time"
)

// Result is how a command line ended.
type Result struct {
	Output   string // of both streams; the middle of a long one is left out
	ExitCode int    // -1 if a signal ended it
	TimedOut bool
}

// Shell runs a command line in a folder with just this environment, and leaves nothing
// of it running. It is an error only if the shell cannot start, or ctx ends.
func Shell(ctx context.Context, dir, line string, env []string, limit time.Duration) (Result, error) {
	const keep = 8 << 10
	output := &Ends{Keep: keep}
	cmd := shellCommand(line)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, append([]string{}, env...), output, output
	g, err := Start(cmd)
	if err != nil {
		return Result{}, fmt.Errorf("start a shell: %w", err)
	}
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	late := g.Wait(limited) != nil && limited.Err() != nil
	g.End()
	return Result{Output: output.String(), ExitCode: cmd.ProcessState.ExitCode(), TimedOut: late}, context.Cause(ctx)
}

// Ends is a writer that keeps the start and the end of what it is given. It is safe for concurrent use.
type Ends struct {
	Keep int // bytes at each end

	mu         sync.Mutex
	head, tail []byte
	total      int
}

func (e *Ends) Write(p []byte) (int, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	n := min(len(p), e.Keep-len(e.head))
	e.head, e.tail, e.total = append(e.head, p[:n]...), append(e.tail, p[n:]...), e.total+len(p)
	if len(e.tail) > 4*e.Keep {
		e.tail = append(e.tail[:0], e.tail[len(e.tail)-2*e.Keep:]...)
	}
	return len(p), nil
}

// String cuts between words, since half a secret would not be known for one.
func (e *Ends) String() string {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.total <= 2*e.Keep {
		return strings.ToValidUTF8(string(e.head)+string(e.tail), "\uFFFD")
	}
	head, tail := e.head, e.tail[len(e.tail)-e.Keep:]
	if i := bytes.LastIndexAny(head, " \n"); i > len(head)/2 {
		head = head[:i]
	}
	if i := bytes.IndexAny(tail, " \n"); 0 <= i && i < len(tail)/2 {
		tail = tail[i+1:]
	}
	return strings.ToValidUTF8(fmt.Sprintf("%s\n[%d bytes left out]\n%s", head, e.total-len(head)-len(tail), tail), "\uFFFD")
}
