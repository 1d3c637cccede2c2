package hosting

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"abumi/internal/base/text"
	"abumi/internal/domain/server/access"
)

// Status is how a project stands.
type Status struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Source    string    `json:"source" jsonschema:"The remote, without credentials, or the working folder."`
	Folder    string    `json:"folder,omitempty" jsonschema:"Where the project is in the repository."`
	Hosted    bool      `json:"hosted" jsonschema:"False for the working folder that the server was started in."`
	Branch    string    `json:"branch,omitempty"`
	Commit    string    `json:"commit,omitempty" jsonschema:"The one whose record is in force."`
	ChangedAt time.Time `json:"changedAt,omitzero" jsonschema:"When that commit came into force."`
	Problem   string    `json:"problem,omitempty" jsonschema:"Why the record may be behind the remote's."`
}

// String describes the project in a line.
func (s Status) String() string {
	line := fmt.Sprintf("%s (%s): %s", s.ID, s.Name, s.Source)
	if s.Hosted {
		line += fmt.Sprintf(", %s at %.12s", s.Branch, s.Commit)
	}
	if s.Problem != "" {
		line += ". " + s.Problem
	}
	return line
}

// Markdown describes the project.
func (s Status) Markdown() string { return text.Line(s.String()) }

// Listing is a server's projects, in the order of their ids.
type Listing struct {
	Projects []Status `json:"projects"`
}

// Markdown lists the projects.
func (l Listing) Markdown() string {
	if len(l.Projects) == 0 {
		return "There are no projects. `abumi project add URL` adds one."
	}
	var page text.Page
	page.List("", text.Strings(l.Projects))
	return page.String()
}

// List returns the projects that a key is for.
func (s *Shelf) List(ctx context.Context, key *access.Key) (Listing, error) {
	entries, err := s.freshEntries(ctx)
	var l Listing
	for _, id := range s.idsFor(key, entries) {
		if e, hosted := entries[id]; hosted {
			e.Problem = cmp.Or(s.noticeOf(e), e.Problem)
			l.Projects = append(l.Projects, e.status())
		} else {
			l.Projects = append(l.Projects, s.folder.status(ctx))
		}
	}
	return l, err
}

// noticeOf returns what this replica alone has to say of a project.
func (s *Shelf) noticeOf(e entry) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if c := s.clones[e.Origin]; c != nil {
		if k := c.inForce(); k != nil {
			return k.notice
		}
	}
	return ""
}
