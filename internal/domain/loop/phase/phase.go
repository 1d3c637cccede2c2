// Package phase keeps which phase a project or a run is in. Phases only move forward.
package phase

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/base/diag"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/base/yamlfile"
	"abumi/internal/core/record"
	"abumi/internal/domain/project"
)

// State is where a project or a run stands.
type State struct {
	Run     string   `json:"runId,omitempty"`
	Phase   string   `json:"phase" jsonschema:"Empty if no phases are declared."`
	Goal    string   `json:"goal,omitempty"`
	Later   []string `json:"later" jsonschema:"The phases still to come, in order."`
	History []Move   `json:"history"`

	documents []yamlfile.Word
}

// Move is the entry into a phase.
type Move struct {
	Phase string    `json:"phase"`
	By    string    `json:"by"`
	At    time.Time `json:"at"`
	Note  string    `json:"note,omitempty"`
}

// ledger is what is stored. A run keeps its own phases, and a project's are in its settings.
type ledger struct {
	Phases  yamlfile.Map[record.Phase] `json:"phases,omitempty"`
	History []Move                     `json:"history"`
}

// Begin puts a run in the first of its phases. A second call changes nothing.
func Begin(ctx context.Context, p *project.Project, run string, phases yamlfile.Map[record.Phase]) error {
	s, err := p.Store(ctx)
	if err != nil {
		return err
	}
	return save(ctx, s, run, ledger{Phases: phases}, `DO NOTHING`)
}

// Get returns the state of a run, or of the project if run is "".
func Get(ctx context.Context, p *project.Project, run string) (State, error) {
	l, err := load(ctx, p, run)
	return l.state(run), err
}

// Enter moves on to a phase, and returns the state. Entering the present phase changes nothing.
// An earlier one is a Conflict, and so is passing one over unless skip is set.
func Enter(ctx context.Context, p *project.Project, run string, move Move, skip bool) (state State, err error) {
	s, err := p.Store(ctx)
	if err != nil {
		return State{}, err
	}
	err = s.Write(ctx, func(ctx context.Context) error {
		l, err := load(ctx, p, run)
		if err != nil {
			return err
		}
		names, now := l.Phases.Keys(), l.position()
		to := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, strings.TrimSpace(move.Phase)) })
		switch state = l.state(run); {
		case len(names) == 0:
			return fault.NotFound.Errorf("%s", undeclared(run))
		case to < 0:
			return fault.NotFound.Errorf("no phase is called %q: %s", text.Clip(move.Phase, 80), diag.Suggest(move.Phase, names))
		case to < now:
			return fault.Conflict.Errorf("phase %s is over, and phases only move forward: the work is in %s", names[to], names[now])
		case to > now+1 && !skip:
			return fault.Conflict.Errorf("%s comes before %s, and only a person may pass over a phase", names[now+1], names[to])
		case to == now:
			return nil
		}
		move.Phase, move.At = names[to], p.Now().UTC()
		l.History = append(l.History, move)
		if state = l.state(run); run == "" {
			l.Phases = nil
		}
		return save(ctx, s, run, l, `DO UPDATE SET sealed = excluded.sealed`)
	})
	return state, err
}

func load(ctx context.Context, p *project.Project, run string) (l ledger, err error) {
	config, err := p.Config()
	if err != nil || run == "" && len(config.Phases) == 0 {
		return l, err
	}
	s, err := p.Store(ctx)
	if err != nil {
		return l, err
	}
	rows, err := store.Collect(ctx, s.Store, store.Column[[]byte], `SELECT sealed FROM phases WHERE project = $1 AND run = $2`, s.ID, run)
	switch {
	case len(rows) > 0 && err == nil:
		err = s.Unseal(rows[0], &l)
	case run != "" && err == nil:
		err = fault.NotFound.Errorf("no run has the id %q: leave it out for the project's phase", text.Clip(run, 80))
	}
	if run == "" {
		l.Phases = config.Phases
	}
	return l, err
}

func save(ctx context.Context, s store.Project, run string, l ledger, onConflict string) error {
	sealed, err := s.Seal(l)
	if err == nil {
		_, err = s.Exec(ctx, `INSERT INTO phases (project, run, sealed) VALUES ($1, $2, $3) ON CONFLICT (project, run) `+onConflict, s.ID, run, sealed)
	}
	return err
}

// position is that of the furthest phase that was entered and is still declared.
func (l ledger) position() int {
	names, furthest := l.Phases.Keys(), 0
	for _, move := range l.History {
		furthest = max(furthest, slices.Index(names, move.Phase))
	}
	return furthest
}

func (l ledger) state(run string) State {
	state := State{Run: run, History: l.History}
	if len(l.Phases) > 0 {
		now := l.Phases[l.position()]
		state.Phase, state.Goal, state.documents = now.Key.Text, now.Value.Goal, now.Value.Documents
		state.Later = l.Phases.Keys()[l.position()+1:]
	}
	return state
}

func undeclared(run string) string {
	if run != "" {
		return "this run's team has no phases"
	}
	return "the project has no phases: list them under phases in " + record.ConfigFile
}

// Markdown words the state.
func (s State) Markdown() string {
	var page text.Page
	if s.Phase == "" {
		page.Paragraph("No phase: " + undeclared(s.Run) + ".")
		return page.String()
	}
	page.Title("Phase " + s.Phase)
	page.Paragraph(s.Goal)
	page.List("Still to come", s.Later)
	page.List("So far", text.Strings(s.History))
	return page.String()
}

func (m Move) String() string {
	said := fmt.Sprintf("%s: %s entered %s", text.Date(m.At), text.Quote(m.By), m.Phase)
	if m.Note != "" {
		said += ", saying " + text.Quote(m.Note)
	}
	return said
}
