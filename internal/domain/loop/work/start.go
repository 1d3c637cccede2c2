// Package work is the loop as an agent walks it: start with a briefing, hear
// what changes, and finish with what was learned.
package work

import (
	"context"
	"fmt"
	"slices"

	"abumi/internal/base/text"
	"abumi/internal/core/model"
	"abumi/internal/core/record"
	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/loop/brief"
	"abumi/internal/domain/loop/locate"
	"abumi/internal/domain/loop/session"
	"abumi/internal/domain/project"
	"abumi/internal/domain/project/receipt"
)

// Intent is the work that an agent declares.
type Intent struct {
	Task      string   `json:"task" jsonschema:"What you are about to do, in a sentence or two. Other agents see it."`
	AgentName string   `json:"agentName,omitempty" jsonschema:"Who you are, such as claude-code/refactor. By default, your client's name."`
	Elements  []string `json:"elements,omitempty" jsonschema:"The elements to lease, by id or name. By default, those of files, or else those that the task points to."`
	Files     []string `json:"files,omitempty" jsonschema:"The files that you expect to change."`
	Exclusive bool     `json:"exclusive,omitempty" jsonschema:"Keep every other session out, as for a schema migration. Denied if one is there already."`
}

// Started is the verdict on an intent, with its briefing.
type Started struct {
	SessionID string             `json:"sessionId"`
	Gate      session.Gate       `json:"gate" enum:"allow,warn,deny"`
	Advice    string             `json:"advice" jsonschema:"What the gate means for you."`
	Reasons   []string           `json:"reasons"`
	Leases    []string           `json:"leases" jsonschema:"The ids of the elements that the session holds."`
	Conflicts []session.Conflict `json:"conflicts" jsonschema:"The first ten overlapping leases, exclusive ones first."`
	brief.Briefing
}

// mostReasons of each sort are worded; the rest are counted.
const mostReasons = 5

// Start opens a session and briefs it. connection is as in [session.Request].
func Start(ctx context.Context, p *project.Project, intent Intent, connection string) (Started, error) {
	return start(ctx, p, Declaration{intent, session.Announced(p, intent.Task), connection})
}

// Declaration is an intent, with whose it is.
type Declaration struct {
	Intent     Intent `json:"intent"`
	Client     string `json:"client,omitempty"` // see [session.Request]
	Connection string `json:"connection,omitempty"`
}

func start(ctx context.Context, p *project.Project, d Declaration) (Started, error) {
	intent := d.Intent
	task, err := session.Clean("task", intent.Task)
	if err != nil {
		return Started{}, err
	}
	rec, err := p.Record()
	if err != nil {
		return Started{}, err
	}
	ids, err := named(p, intent.Elements, intent.Files)
	if err != nil {
		return Started{}, err
	}
	memory.Preload(ctx, p)
	places, err := locate.Task(ctx, p, task)
	if err != nil {
		return Started{}, err
	}
	if len(ids) == 0 {
		ids = model.IDs(places.Clear())
	}
	briefing, err := brief.For(ctx, p, brief.Request{Task: task, Elements: inModel(rec.Model, ids), Places: places, Tokens: brief.Budget * 4 / 5})
	if err != nil {
		return Started{}, err
	}
	cautions := cautions(p, rec, ids, intent.Exclusive)
	opened, err := open(ctx, p, session.Request{
		Agent: intent.AgentName, Task: task, Elements: ids, Exclusive: intent.Exclusive,
		Caution: len(cautions) > 0, Connection: d.Connection, Client: d.Client, Facts: ruleFacts(p, rec, ids),
	})
	if err != nil {
		return Started{}, err
	}
	s, conflicts := opened.Session, opened.Conflicts
	if s.Gate != session.Deny {
		_ = memory.Served(ctx, p, s.ID, briefing.MemoryIDs()) // it only moves their rank, and the agent must hear of its leases
	}
	reasons := text.Few(text.Strings(conflicts), mostReasons, "lease")
	if s.Gate != session.Deny {
		reasons = append(reasons, cautions...)
	}
	return Started{
		SessionID: s.ID, Gate: s.Gate, Advice: advice(s.Gate), Reasons: reasons, Leases: s.Leases,
		Conflicts: conflicts[:min(len(conflicts), 2*mostReasons)], Briefing: briefing,
	}, nil
}

type opening struct {
	Session   session.Session
	Conflicts []session.Conflict
}

// open is the part of a start that holds the project's lock, and that a call sent again does not repeat.
func open(ctx context.Context, p *project.Project, request session.Request) (opening, error) {
	db, err := p.Store(ctx)
	if err != nil {
		return opening{}, err
	}
	return receipt.Once(ctx, db, func(ctx context.Context) (o opening, err error) {
		o.Session, o.Conflicts, err = session.Start(ctx, p, request)
		return o, err
	})
}

func advice(gate session.Gate) string {
	switch gate {
	case session.Deny:
		return "Do not start this work or go round the lease. Tell the user who holds it."
	case session.Warn:
		return "Go on, and heed each reason."
	default:
		return "Go on."
	}
}

// named returns the ids of the elements that refs name and of those that own the files, each once.
func named(p *project.Project, refs, files []string) ([]string, error) {
	rec, err := p.Record()
	if err != nil {
		return nil, err
	}
	if err := session.CheckLeases(len(refs)); err != nil {
		return nil, err
	}
	var ids []string
	add := func(id string) {
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	for _, ref := range refs {
		id, err := p.ElementID(ref)
		if err != nil {
			return nil, err
		}
		add(id)
	}
	for _, file := range files {
		path, err := p.Rel(file)
		if err != nil {
			return nil, err
		}
		if owner := rec.Model.OwnerOf(path); owner != nil {
			add(owner.ID)
		}
	}
	return ids, nil
}

// cautions words what calls for a warning, leases aside.
func cautions(p *project.Project, rec *record.Record, elements []string, exclusive bool) []string {
	if exclusive && len(elements) == 0 {
		return []string{"no element fits the task, so nothing is held exclusively: start again with elements or files"}
	}
	var grave []string
	for _, r := range rulesOn(p, rec, elements) {
		if r.Severity.IsError() {
			grave = append(grave, fmt.Sprintf("the %s rule %s applies", r.Severity, r.Name))
		}
	}
	return text.Few(grave, mostReasons, "error-level rule")
}

// Markdown words the verdict, and the briefing unless the work may not start.
func (s Started) Markdown() string {
	var page text.Page
	page.Title("Work session " + s.SessionID)
	leases := "none"
	if len(s.Leases) > 0 {
		leases = text.Some(s.Leases, 12)
	}
	page.List("", []string{"sessionId: " + s.SessionID, "Gate: " + string(s.Gate), "Leases: " + leases})
	page.List("Reasons", s.Reasons)
	page.Paragraph(s.Advice)
	if s.Gate != session.Deny {
		page.Append(s.Briefing.Markdown())
	}
	return page.String()
}
