package guard

import (
	"cmp"
	"context"
	"slices"

	"abumi/internal/base/fault"
	"abumi/internal/core/model"
	"abumi/internal/domain/harness/alert"
	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/loop/session"
	"abumi/internal/domain/project"
)

// What the guard needs of the shared state. Each is one round trip to a team server, and sending it again does no harm.
var (
	Visiting = project.Errand[Visit, Seen]{Name: "relay_visit", Reads: true, Do: visit}
	Tying    = project.Errand[Tie, struct{}]{Name: "relay_tie", Reads: true, Do: tie}
)

// Visit is all that one write asks of the shared state. It names files, and holds none of their text.
type Visit struct {
	Client   string   `json:"client"`             // see [session.Request]
	Elements []string `json:"elements,omitempty"` // that the write goes into
	Entering []string `json:"entering,omitempty"` // that the agent is to be told about
	alert.Batch

	Files   []string `json:"files,omitempty"`   // if any, the write counts for the client's session
	Respect bool     `json:"respect,omitempty"` // unless another's exclusive lease is about to stop it
	Opening *Opening `json:"opening,omitempty"` // without it, a client that has no session gets none
}

// Opening is what it takes to start a session for an agent.
type Opening struct {
	Agent      string `json:"agentName"`
	Task       string `json:"task"`
	Connection string `json:"connection,omitempty"`
}

// Seen is the answer to a visit.
type Seen struct {
	Session  string             `json:"sessionId,omitempty"` // that the write counted for
	Others   []session.Conflict `json:"others"`              // on the elements of the visit, or around them
	Pitfalls []memory.Brief     `json:"pitfalls"`            // of those that it enters
	// Closed tells a guest of all that others hold exclusively, for while the server cannot be asked.
	Closed []session.Closure `json:"closed"`
}

// Hush leaves out the words of other agents, for when policy holds some of them back.
func (s *Seen) Hush() {
	s.Pitfalls = nil
	for i := range s.Others {
		c := &s.Others[i]
		c.Agent, c.Task, c.Branch = "another agent", "withheld by policy", ""
	}
}

const pitfallLength = 400

func visit(ctx context.Context, p *project.Project, v Visit) (seen Seen, err error) {
	elements := slices.Concat(v.Elements, v.Entering)
	if err := cmp.Or(v.check(elements), v.Store(ctx, p)); err != nil {
		return Seen{}, err
	}
	if len(elements) > 0 {
		if seen.Others, err = session.Conflicts(ctx, p, elements, session.Self{Client: v.Client}); err != nil {
			return Seen{}, err
		}
		seen.Others = covering(seen.Others, elements)
	}
	if p.Guest != nil {
		if seen.Closed, err = session.Closures(ctx, p, v.Client); err != nil {
			return Seen{}, err
		}
	}
	if v.stopped(seen) {
		return seen, nil
	}
	if seen.Session, err = v.count(ctx, p); err != nil {
		return Seen{}, err
	}
	seen.Pitfalls, err = pitfalls(ctx, p, v.Entering)
	return seen, err
}

func (v *Visit) check(elements []string) (err error) {
	const longestClient = 100
	if v.Client == "" || len(v.Client) > longestClient {
		return fault.Invalid.Errorf("a visit names its client, in at most %d bytes", longestClient)
	}
	for _, id := range elements {
		err = cmp.Or(err, project.CheckElementID(id))
	}
	return err
}

func (v *Visit) stopped(seen Seen) bool {
	return v.Respect && session.AnyExclusive(covering(seen.Others, v.Elements))
}

// covering keeps the leases on the elements themselves or around them.
// A lease on something inside an element does not cover the element's own files.
func covering(conflicts []session.Conflict, elements []string) []session.Conflict {
	return slices.DeleteFunc(slices.Clone(conflicts), func(c session.Conflict) bool {
		return !slices.ContainsFunc(elements, func(e string) bool { return model.Within(e, c.Element) })
	})
}

// count adds the write to the client's session, and returns its id.
func (v *Visit) count(ctx context.Context, p *project.Project) (id string, err error) {
	if len(v.Files) == 0 {
		return "", nil
	}
	if p.Guest != nil { // on a server, many writes come at once
		if id, err = session.Stay(ctx, p, v.Client, v.Files, v.Elements); id != "" || err != nil {
			return id, err
		}
	}
	db, err := p.Store(ctx)
	if err != nil {
		return "", err
	}
	err = db.Write(ctx, func(ctx context.Context) (err error) {
		if id, err = session.TouchClient(ctx, p, v.Client, v.Files, v.Elements); id != "" || err != nil || v.Opening == nil {
			return err
		}
		opened, _, err := session.Start(ctx, p, session.Request{
			Agent: v.Opening.Agent, Task: v.Opening.Task, Implicit: true, Client: v.Client, Connection: v.Opening.Connection,
		})
		if id = opened.ID; err != nil {
			return err
		}
		return session.Touch(ctx, p, id, v.Files, v.Elements)
	})
	return id, err
}

func pitfalls(ctx context.Context, p *project.Project, elements []string) ([]memory.Brief, error) {
	const most = 50
	var all []memory.Brief
	for _, e := range elements {
		known, err := memory.Pitfalls(ctx, p, e)
		if err != nil {
			return nil, err
		}
		for _, m := range known {
			if len(all) < most && !slices.ContainsFunc(all, func(b memory.Brief) bool { return b.ID == m.ID }) {
				all = append(all, m.Brief(pitfallLength))
			}
		}
	}
	return all, nil
}

// Tie names a session, and the client whose agent has started it.
type Tie struct {
	SessionID string `json:"sessionId"`
	Client    string `json:"client"`
}

func tie(ctx context.Context, p *project.Project, t Tie) (struct{}, error) {
	return struct{}{}, session.Tie(ctx, p, t.SessionID, t.Client)
}
