package session

import (
	"cmp"
	"context"
	"strings"

	"abumi/internal/adapter/store"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/domain/project"
)

// MaxText is the most bytes that a task or a summary may have.
const MaxText = 16 << 10

// Request asks for a session.
type Request struct {
	Agent, Task string
	Elements    []string // ids
	Exclusive   bool
	Caution     bool // something other than a lease, such as a rule, calls for a warning
	Implicit    bool

	// Client names the agent's conversation, where that is known. Sessions of
	// one client never conflict with each other.
	Client string
	// Connection names the MCP connection that asks, if the session is to end with it.
	Connection string

	// Facts are those that its agent is told at the start; see [Told].
	Facts map[string]string
}

// Start opens a session, and returns it with the leases of others that it meets.
// Of any number of exclusive requests that overlap, exactly one is granted.
func Start(ctx context.Context, p *project.Project, request Request) (Session, []Conflict, error) {
	task, err := Clean("task", request.Task)
	if err := cmp.Or(err, CheckLeases(len(request.Elements))); err != nil {
		return Session{}, nil, err
	}
	s := Session{
		ID: store.NewID("s_"), Agent: text.Clip(text.Line(request.Agent), 80), Task: task,
		Status: Active, Gate: Allow, Exclusive: request.Exclusive, Implicit: request.Implicit,
		Owner: ownerOf(p), Client: request.Client, Connection: request.Connection,
	}
	s.Worktree, s.Head = p.Whereabouts(ctx)
	var conflicts []Conflict
	err = write(ctx, p, func(ctx context.Context, r rows) (err error) {
		s.StartedAt, s.HeartbeatAt, s.Told.At = r.now, r.now, r.now
		if conflicts, err = r.contenders(ctx, request.Elements, s.Self()); err != nil {
			return err
		}
		if len(conflicts) > 0 && request.Exclusive || AnyExclusive(conflicts) {
			s.Gate = Deny
			s.end(Denied, r.now)
			return r.insert(ctx, &s)
		}
		if len(conflicts) > 0 || request.Caution {
			s.Gate = Warn
		}
		gained := s.gain(request.Elements)
		s.Told.Facts = request.Facts
		s.Told.meet(conflicts)
		if err := r.insert(ctx, &s); err != nil {
			return err
		}
		return r.hold(ctx, &s, gained, request.Exclusive)
	})
	return s, conflicts, err
}

// Clean checks that a task or a summary says something and is within [MaxText].
func Clean(name, value string) (string, error) {
	switch value = strings.TrimSpace(value); {
	case value == "":
		return "", fault.Invalid.Errorf("the %s is empty: say it in a sentence or two", name)
	case len(value) > MaxText:
		return "", fault.Invalid.Errorf("the %s is longer than %d KB: say it in a few sentences", name, MaxText>>10)
	}
	return value, nil
}
