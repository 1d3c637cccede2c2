package op

import (
	"context"
	"os/user"

	"abumi/internal/domain/project"
	"abumi/internal/domain/server/access"
)

// Call is who asks for an operation, and where.
type Call struct {
	Project *project.Project // on a server, nil for an operation whose reach is [Global]
	Host    *project.Host    // needed only where Project is nil
	Caller  Caller
}

// Caller is set by the front end, never by the arguments.
type Caller struct {
	Name   string // an agent's client; empty for a person, who goes by git's user name
	Person bool
	// Shell names the agent in whose shell a command runs. Policy judges the call as that agent's.
	Shell string
	// Connection names an MCP connection whose end releases the sessions that it started.
	Connection string
	// Key is the one that a server was shown, with write scope at most for an agent. It is nil for a local caller.
	Key *access.Key
	// Repeat, if set, names the call, so that sending it again has one effect.
	Repeat string
}

func (c *Call) host() *project.Host {
	if c.Project != nil {
		return c.Project.Host
	}
	return c.Host
}

// Author returns the name to put on what the call writes. On a server it always
// ends with the key's owner, whatever an agent calls itself.
func (c *Call) Author(ctx context.Context) string {
	switch key := c.Caller.Key; {
	case key != nil && c.Caller.Name != "":
		return c.Caller.Name + " for " + key.Owner
	case key != nil:
		return key.Owner
	case c.Caller.Name != "":
		return c.Caller.Name
	}
	for _, name := range []string{c.Project.Git.Config(ctx, "user.name"), c.Project.Getenv("USER"), c.Project.Getenv("USERNAME")} {
		if name != "" {
			return name
		}
	}
	if account, err := user.Current(); err == nil {
		return account.Username
	}
	return "unknown"
}
