package project

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"abumi/internal/adapter/remote"
	"abumi/internal/adapter/wire"
	"abumi/internal/base/cachefile"
	"abumi/internal/base/digest"
	"abumi/internal/base/fault"
)

// Server is the team server, as one caller reaches it.
type Server struct {
	Address string
	Project string // the server's id for the project; empty leaves the choice to the server
	ByLogin bool   // otherwise by the variables

	host   *Host
	client *remote.Client
	caller wire.Caller
}

// Connect returns the server at an address, for a key that the user gave for it.
func (h *Host) Connect(address, key string) *Server {
	type kept struct{ address, key string }
	client := Keep(h, kept{address, key}, func() *remote.Client { return remote.New(address, key) })
	return &Server{Address: address, host: h, client: client, caller: wire.Caller{Agent: "abumi"}}
}

// As returns the server for the agent of this name, or for the person at the keyboard if it is empty.
// Until then, calls are those of an agent called abumi.
func (s *Server) As(agent string) *Server {
	named := *s
	named.caller.Agent = agent
	return &named
}

// For is [Server.As] for an author, who is taken for a person only if said to be one.
func (s *Server) For(name string, person bool) *Server {
	if person {
		return s.As("")
	}
	return s.As(cmp.Or(name, "agent"))
}

// Over returns the server for calls that come over an MCP connection.
func (s *Server) Over(connection string) *Server {
	connected := *s
	connected.caller.Connection = connection
	return &connected
}

// Call runs an operation on the server, and decodes its result into out.
//
// On a host in a hurry it makes one short attempt, and after one that timed out it makes none for a while.
func (s *Server) Call(ctx context.Context, operation string, in, out any) error {
	return s.call(ctx, remote.Request{Operation: operation, In: in}, out)
}

// Read is [Server.Call] for an operation that changes nothing, or whose repetition does no harm.
func (s *Server) Read(ctx context.Context, operation string, in, out any) error {
	return s.call(ctx, remote.Request{Operation: operation, In: in, Reads: true}, out)
}

// How long a host in a hurry waits for the server, and then leaves a silent one alone.
const (
	usualWait = 800 * time.Millisecond
	restFor   = 30 * time.Second
)

func (s *Server) call(ctx context.Context, r remote.Request, out any) error {
	r.Project, r.Caller, r.Once = s.Project, s.caller, s.host.Hurry != 0
	mark, wait := s.silenceMark(), s.hurriedWait()
	noted, err := os.Stat(mark)
	marked := err == nil
	if r.Once {
		if marked && time.Since(noted.ModTime()).Abs() < restFor {
			return fault.Unavailable.Errorf("the team server at %s %w a moment ago, and is asked again shortly", s.Address, remote.ErrSilent)
		}
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, wait)
		defer cancel()
	}
	began := time.Now()
	err = s.client.Call(ctx, r, out)
	switch {
	case !errors.Is(err, remote.ErrSilent):
		if marked {
			_ = os.Remove(mark) // it runs out by itself
		}
	case r.Once && time.Since(began) > wait/2: // a refused connection costs nothing to try again
		_ = cachefile.Write(mark, nil) // without it, the next event waits as this one did
	}
	return err
}

// hurriedWait is the user's choice, within the time that a hook has in all.
func (s *Server) hurriedWait() time.Duration {
	const longest = 3 * time.Second
	if wait, err := time.ParseDuration(s.host.Getenv("ABUMI_HOOK_WAIT")); err == nil && wait > 0 {
		return min(wait, longest)
	}
	return usualWait
}

// silenceMark is a file whose time is that of the last wait in vain.
func (s *Server) silenceMark() string {
	home, _ := s.host.Home() // without one, the mark goes where nobody keeps anything
	return filepath.Join(cmp.Or(home, os.TempDir()), "cache", "silent", digest.Hex(s.Address, 8))
}

// Place names the worktree among all machines.
func (p *Project) Place() string {
	machine, _ := os.Hostname() // the path alone still tells most apart
	return machine + ":" + p.Root
}

// Errand is a piece of work on what a team shares. It is done on the team server if there is one, and
// otherwise here. The catalogue offers Do under Name, so In and Out are structs that survive JSON.
type Errand[In, Out any] struct {
	Name  string
	Reads bool // as in [Server.Read]
	// OwnReceipt says that Do sees to it that a call sent again has one effect. Otherwise a server runs all of it in one transaction.
	OwnReceipt bool
	Do         func(context.Context, *Project, In) (Out, error)
}

// Run does the errand wherever the project's shared state is.
func (e Errand[In, Out]) Run(ctx context.Context, p *Project, in In) (Out, error) {
	server, err := p.Server(ctx)
	if err != nil {
		return *new(Out), err
	}
	if server == nil {
		return e.Do(ctx, p, in)
	}
	return e.Send(ctx, server, in)
}

// Send has a server do the errand.
func (e Errand[In, Out]) Send(ctx context.Context, server *Server, in In) (Out, error) {
	var brought Brought[Out]
	err := server.call(ctx, remote.Request{Operation: e.Name, In: in, Reads: e.Reads}, &brought)
	return brought.Result, err
}

// Brought is the result of an [Errand], as an operation returns it.
type Brought[Out any] struct {
	Result Out `json:"result"`
}

// Markdown has nothing to word, since only abumi reads the result.
func (Brought[Out]) Markdown() string { return "" }
