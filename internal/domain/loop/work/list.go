package work

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"abumi/internal/base/text"
	"abumi/internal/domain/loop/session"
	"abumi/internal/domain/project"
)

// Fleet is some of a project's sessions.
type Fleet struct {
	Sessions []session.Session `json:"sessions" jsonschema:"The live ones first, each group newest first."`
	Now      time.Time         `json:"now" jsonschema:"The time of the list, by the clock that ends the leases."`
}

// List returns the live sessions, and then up to ended of the others.
func List(ctx context.Context, p *project.Project, ended int) (Fleet, error) {
	live, err := session.Live(ctx, p)
	if err != nil {
		return Fleet{}, err
	}
	recent, err := session.Recent(ctx, p, ended)
	return Fleet{Sessions: append(live, recent...), Now: p.Now().UTC()}, err
}

// Cancel ends a session at once, and returns it.
func Cancel(ctx context.Context, p *project.Project, id string) (Fleet, error) {
	s, err := session.Cancel(ctx, p, id)
	return Fleet{Sessions: []session.Session{s}, Now: p.Now().UTC()}, err
}

// Markdown gives a line for each session.
func (f Fleet) Markdown() string {
	if len(f.Sessions) == 0 {
		return "No sessions."
	}
	var live, ended []string
	for _, s := range f.Sessions {
		line := fmt.Sprintf("%s %s: %s", s.ID, text.Quote(s.Agent)+keyOf(s), text.Quote(text.Clip(s.Task, 160)))
		if s.Live() {
			live = append(live, fmt.Sprintf("%s, %s, heard from %s", line, holdings(s), f.ago(s.HeartbeatAt)))
			continue
		}
		if line += fmt.Sprintf(", %s %s", s.Status, f.ago(s.EndedAt)); s.Report != nil {
			line += ": " + text.Quote(text.Clip(s.Report.Summary, 200))
		}
		ended = append(ended, line)
	}
	var page text.Page
	page.List("Live", live)
	page.List("Ended", ended)
	return page.String()
}

func (f Fleet) ago(t time.Time) string {
	return humanize.RelTime(t, f.Now, "ago", "from now")
}

// keyOf names the owner of a session's key, unless its agent's name does.
func keyOf(s session.Session) string {
	if s.Owner == "" || strings.HasSuffix(s.Agent, " for "+s.Owner) {
		return ""
	}
	return " of " + text.Quote(s.Owner)
}

func holdings(s session.Session) string {
	held := "holds nothing"
	if len(s.Leases) > 0 {
		held = "holds " + text.Some(s.Leases, 6)
	}
	if s.Exclusive {
		held += " (exclusive)"
	}
	if s.Branch != "" {
		held += " on " + s.Branch
	}
	return held
}
