package op

import (
	"bytes"
	"cmp"
	"context"
	"log/slog"
	"runtime/debug"
	"time"

	"abumi/internal/adapter/git"
	"abumi/internal/adapter/wire"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/domain/project"
	"abumi/internal/domain/server/access"
	"abumi/internal/domain/server/hosting"
)

// ServerOptions is what the command line tells the front end that serves the catalogue over HTTP.
type ServerOptions struct {
	Dir             string   // its project is served too, if it has a record
	Addr            string   // to listen on
	Hosts           []string // the names by which it is reached, beyond localhost and those of its certificate
	TLSCert, TLSKey string   // files; both or neither
	SyncEvery       time.Duration
	Log             *slog.Logger
	Ready           func(url string) error // called once it listens
}

// Request is what a server knows of a call before it reads the arguments.
type Request struct {
	Host    *project.Host
	Key     *access.Key
	Client  wire.Caller
	Project string // as a header or the address names it, or ""
	Repeat  string // see [Caller]
	// Done is told how the operation went. id is that of its project, if it came so far.
	Done func(operation, id string, err error)
}

// The limits of a call to a server, beyond [MaxArguments].
const (
	MaxResult = 32 << 20 // bytes of JSON
	MaxTime   = 10 * time.Minute
)

// Serve carries out an operation for a caller with a key.
func (r Request) Serve(ctx context.Context, o Operation, arguments []byte) (_ Answer, err error) {
	unwrapped(ctx)
	ctx, cancel := context.WithTimeout(ctx, MaxTime)
	defer cancel()
	id := ""
	defer func() {
		if cause := recover(); cause != nil {
			err = &Crash{Operation: o.Name, Stack: string(debug.Stack())}
		}
		r.Done(o.Name, id, err)
	}()
	call := &Call{Host: r.Host, Caller: r.caller()}
	if err := call.Caller.may(o.Spec); err != nil {
		return Answer{}, err
	}
	if o.Reach != Global {
		if call.Project, err = r.open(ctx, arguments); err != nil {
			return Answer{}, err
		}
		id = call.Project.Serving.ID
	}
	answer, err := o.Answer(ctx, call, arguments)
	if len(answer.JSON) > MaxResult {
		return Answer{}, fault.Invalid.Errorf("%s: the result is larger than %d MB: ask for less at a time", o.Name, MaxResult>>20)
	}
	return answer, err
}

// Crash is a panic in an operation. It leaves out the panic's value, which may hold what a user wrote.
type Crash struct{ Operation, Stack string }

func (c *Crash) Error() string {
	return c.Operation + " met a fault in abumi: the server's log has the details"
}

func (r Request) caller() Caller {
	key := *r.Key
	c := Caller{Key: &key, Repeat: r.Repeat}
	if r.Client.Agent != "" {
		c.Name = cmp.Or(oneLine(r.Client.Agent, 60), "agent")
		if key.Scope.Persons() {
			key.Scope = Write
		}
	}
	// A key with less than review scope may be in an agent's hands.
	c.Person = key.Scope.Persons()
	c.Connection = oneLine(r.Client.Connection, 100)
	return c
}

func oneLine(s string, n int) string { return text.Clip(text.Line(s), n) }

func (r Request) open(ctx context.Context, arguments []byte) (*project.Project, error) {
	id := r.Project
	if bytes.Contains(arguments, []byte(projectKey)) || bytes.ContainsAny(arguments, "\\\x00") { // an escape or UTF-16 may hide it
		parsed, _ := parseArguments(arguments) // Invoke words the mistake
		named, _ := parsed[projectKey].(string)
		if id != "" && named != "" && named != id {
			return nil, fault.Invalid.Errorf("%s names one project and the request another: give only one", projectKey)
		}
		id = cmp.Or(named, id)
	}
	p, err := hosting.Of(r.Host).OpenFor(ctx, r.Key, id)
	if err != nil {
		return nil, err
	}
	p.Guest = &project.Guest{
		Owner: r.Key.Owner, Worktree: oneLine(r.Client.Worktree, 500),
		Head: git.Head{Branch: oneLine(r.Client.Branch, 250), Commit: r.Client.Commit},
	}
	return p, nil
}

type requestKey struct{}

// WithRequest hands a request from the front end that checked its key to the one that speaks its protocol.
func WithRequest(ctx context.Context, r Request) context.Context {
	return context.WithValue(ctx, requestKey{}, r)
}

// RequestIn undoes [WithRequest].
func RequestIn(ctx context.Context) (Request, bool) {
	r, ok := ctx.Value(requestKey{}).(Request)
	return r, ok
}
