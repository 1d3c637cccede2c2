// Package teams helps people design agent teams: it lists, checks, explains and drafts their files.
package teams

import (
	"context"
	"fmt"

	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/core/team"
	"abumi/internal/domain/project"
	"abumi/internal/domain/teamwork/trust"
)

// Listing is the teams that a project can run.
type Listing struct {
	Teams []Entry `json:"teams"`
}

// Entry describes one team.
type Entry struct {
	Name        string   `json:"name"`
	File        string   `json:"file,omitempty" jsonschema:"None for a built-in team."`
	Description string   `json:"description,omitempty"`
	Steps       []string `json:"steps"`
	Commands    []string `json:"commands" jsonschema:"What its gates run."`
	Programs    bool     `json:"startsPrograms,omitempty" jsonschema:"So on a server it takes review scope to start it."`
	Digest      string   `json:"digest" jsonschema:"The SHA-256 of its content."`
	Broken      bool     `json:"broken,omitempty"`
}

// Open returns a team by its name.
func Open(p *project.Project, name string) (*team.Team, error) {
	source, err := team.Find(p.Tree, name)
	if err != nil {
		return nil, err
	}
	return team.Parse(source)
}

// List returns the project's teams and the built-in ones.
func List(p *project.Project) (Listing, error) {
	all, err := team.All(p.Tree)
	var listing Listing
	for _, source := range all {
		listing.Teams = append(listing.Teams, describe(source))
	}
	return listing, err
}

func describe(source team.Source) Entry {
	entry := Entry{Name: source.Name, File: source.File, Digest: source.Digest()}
	t, err := team.Parse(source)
	if entry.Broken = err != nil; entry.Broken {
		return entry
	}
	entry.Description, entry.Programs = t.Description, t.StartsPrograms()
	for _, step := range t.Steps {
		entry.Steps = append(entry.Steps, step.ID)
		for _, check := range step.Gate {
			if check.Run != "" {
				entry.Commands = append(entry.Commands, check.Run)
			}
		}
	}
	return entry
}

// Markdown gives a line for each team.
func (l Listing) Markdown() string {
	var page text.Page
	page.List("", text.Strings(l.Teams))
	return page.String()
}

func (e Entry) String() string {
	where := e.File
	if where == "" {
		where = "built in"
	}
	if e.Broken {
		return fmt.Sprintf("%s (%s) has mistakes: see `abumi team check %s`", e.Name, where, e.Name)
	}
	return fmt.Sprintf("%s (%s): %s. %s", e.Name, where, text.Some(e.Steps, 6), e.Description)
}

// Trusted is a team that a server may now run, or no longer.
type Trusted struct {
	Team    Entry `json:"team"`
	Trusted bool  `json:"trusted"`
}

// Trust lets a server run a team, or takes that back. digest is that of the content which the admin has read.
func Trust(ctx context.Context, p *project.Project, name, digest, by string, revoke bool) (Trusted, error) {
	t, err := Open(p, name)
	switch {
	case err != nil:
		return Trusted{}, err
	case t.Source.File == "":
		return Trusted{}, fault.Invalid.Errorf("%s is built in, runs no command and needs no trust", t.Name)
	case revoke:
		err = trust.Revoke(ctx, p, t.Source)
	case digest != t.Source.Digest():
		err = fault.Conflict.Errorf("%s on the default branch is not the file that you have: merge or pull, read it, and trust it again", t.Source.File)
	default:
		err = trust.Grant(ctx, p, t.Source, by)
	}
	return Trusted{describe(t.Source), !revoke}, err
}

// Markdown says what has been allowed.
func (t Trusted) Markdown() string {
	var page text.Page
	if !t.Trusted {
		page.Paragraph("A server no longer runs " + t.Team.File + ".")
		return page.String()
	}
	page.Paragraph("A server may run " + t.Team.File + " until its content changes.")
	page.List("Its gates run", t.Team.Commands)
	if t.Team.Programs {
		page.Paragraph("It starts programs, which run what its agents write as the server's user, so it takes review scope to start it.")
	}
	return page.String()
}
