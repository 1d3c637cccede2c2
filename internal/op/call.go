package op

import (
	"context"

	"abumi/internal/domain/project"
)

// Call is who asks for an operation, and where.
type Call struct {
	Project *project.Project
	Caller  Caller
}

// Caller is set by the front end, never by the arguments.
type Caller struct {
	Name   string // an agent's client; empty for a person, who goes by git's user name
	Person bool
	// Connection names an MCP connection whose end releases the sessions that it started.
	Connection string
}

// Author returns the name to put on what the call writes.
func (c *Call) Author(ctx context.Context) string {
	if c.Caller.Name != "" {
		return c.Caller.Name
	}
	for _, name := range []string{c.Project.Git.Config(ctx, "user.name"), c.Project.Getenv("USER"), c.Project.Getenv("USERNAME")} {
		if name != "" {
			return name
		}
	}
	return "unknown"
}
