package traces

import (
	"context"
	"sync"
	"time"

	"abumi/internal/adapter/trace"
	"abumi/internal/base/process"
	"abumi/internal/domain/project"
)

// courierDelay is how long a lasting process gathers spans before it sends them on.
const courierDelay = 5 * time.Second

// courier sees that the spool moves on where there is no daemon. What needs the network is left to
// a process of its own, so that nobody waits for it and no client's exit cuts it short.
type courier struct {
	mu    sync.Mutex
	due   map[string]*project.Project
	timer *time.Timer
}

// UseExecutable lets the host start abumi's executable in the background, to send spans to a team server or a collector.
func UseExecutable(host *project.Host, find func() (string, error)) {
	project.Keep(host, executableKey{}, func() finder { return find })
}

type (
	executableKey struct{}
	finder        func() (string, error)
)

// call notes that the project's spool has grown.
func (c *courier) call(p *project.Project) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.due == nil {
		c.due = map[string]*project.Project{}
		c.timer = time.AfterFunc(courierDelay, func() { c.leave(true) })
	}
	c.due[p.Root] = p
}

// leave ends the wait. If it is not to carry anything, the spools are left for the next process.
func (c *courier) leave(carry bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.due == nil {
		return
	}
	c.timer.Stop()
	for _, p := range c.due {
		if carry {
			sendOn(p)
		}
	}
	c.due = nil
}

// sendOn gives up on any error, since the spans stay in the spool and `abumi trace export` says what is wrong.
func sendOn(p *project.Project) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	server, err := p.Server(ctx)
	if err != nil {
		return
	}
	if server == nil && !trace.Exporting(p.Getenv) {
		if spooled(p) >= fullSpool || pruneIsDue(p) {
			_ = settle(ctx, p)
		}
		return
	}
	if find := project.Keep(p.Host, executableKey{}, func() finder { return nil }); find != nil {
		if executable, err := find(); err == nil {
			_ = process.Detach(executable, "-C", p.Root, "trace", "export", "--background")
		}
	}
}
