package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"abumi/internal/adapter/remote"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/domain/project"
	"abumi/internal/domain/server/access"
	"abumi/internal/domain/server/hosting"
	"abumi/internal/domain/server/login"
)

// serverPatience leaves the other checks their time when a server hangs.
const serverPatience = 10 * time.Second

// team proves the way to the team server. It has nothing to say of a project that has no use for one.
func (x *examination) team(ctx context.Context) []Check {
	ctx, cancel := context.WithTimeout(ctx, serverPatience)
	defer cancel()
	var checks []Check
	switch server, err := x.project.Server(ctx); {
	case fault.KindOf(err) == fault.Record: // which has its own check
	case err != nil:
		checks = []Check{failed("server", err.Error(), "until then, agents have no sessions or memory here")}
	case server == nil:
		checks = x.alone(ctx)
	default:
		checks = append(x.connected(ctx, server), x.variables(ctx, server)...)
	}
	return append(checks, x.split()...)
}

func (x *examination) alone(ctx context.Context) []Check {
	const name = "server"
	p := x.project
	if p.Apart(ctx) {
		return []Check{failed(name, "the project uses a team server, and this machine is not logged in to it",
			"run `abumi login URL`, and then `abumi upload` for what was stored meanwhile")}
	}
	if p.Getenv(remote.EnvKey) != "" {
		return []Check{warning(name, remote.EnvKey+" is set without "+remote.EnvURL+", so it is not used", "set both, or run `abumi login URL`")}
	}
	config, _ := p.Config() // a broken one has its own check, and so have the logins
	logins, _ := p.Logins(ctx)
	for _, l := range logins {
		if who, err := login.Ask(ctx, p.Connect(l.Address, l.Key)); err == nil && slices.Contains(who.IDs(), config.Project) {
			return []Check{warning(name, l.Address+" has had this project added since you logged in, and it is still local here", "run `abumi login "+l.Address+"` again")}
		}
	}
	return nil
}

func (x *examination) connected(ctx context.Context, server *project.Server) []Check {
	who, err := login.Ask(ctx, server)
	reached := ok("server", server.Address+" answers")
	switch {
	case fault.KindOf(err) == fault.Unknown:
		return []Check{reached, failed("key", "the server does not accept it: it may have ended or been revoked", "get another, for `abumi login` or "+remote.EnvKey)}
	case err != nil:
		detail, _, _ := strings.Cut(err.Error(), ": `abumi doctor`")
		return []Check{failed("server", detail, "check the address, the network and that `abumi serve` runs; meanwhile writes are still judged, and alerts wait")}
	}
	key := ok("key", fmt.Sprintf("of %s, with %s scope", who.Owner, who.Scope))
	if who.Scope == access.Read {
		key = failed("key", "it can only read, so agents cannot start sessions or remember", "get one with write scope")
	}
	return []Check{reached, key, hosted(server.Project, who)}
}

func hosted(id string, who login.Identity) Check {
	const name = "project"
	i := slices.IndexFunc(who.Projects, func(s hosting.Status) bool { return s.ID == id || id == "" && len(who.Projects) == 1 })
	switch {
	case i < 0 && id == "":
		return failed(name, "the record has no id, and the key reaches "+text.Count(len(who.Projects), "project"), "set "+remote.EnvProject)
	case i < 0:
		return failed(name, "the server has no project "+id+" that this key reaches", "ask whoever runs it for `abumi project add`, or for a key to the project")
	case who.Projects[i].Problem != "":
		return warning(name, "the server keeps an older record in force: "+who.Projects[i].Problem, "mend the default branch, or tell whoever runs the server")
	}
	return ok(name, who.Projects[i].String())
}

// variables warns where nothing but variables leads to the server.
func (x *examination) variables(ctx context.Context, server *project.Server) []Check {
	p := x.project
	if logins, _ := p.Logins(ctx); server.ByLogin || logins.At(server.Address) != nil || p.LastDestination(project.MCPDoor) == server.Address {
		return nil
	}
	return []Check{warning("variables", "only variables name the server, and some clients hide them from MCP servers but not from hooks",
		"run `abumi login "+server.Address+"`, which every process sees")}
}

// split compares where the hook and the MCP server last went.
func (x *examination) split() []Check {
	hook, mcp := x.project.LastDestination(project.HookDoor), x.project.LastDestination(project.MCPDoor)
	if hook == "" || mcp == "" || hook == mcp {
		return nil
	}
	return []Check{failed("split", "the hook last used "+hook+", and the MCP server "+mcp,
		"run `abumi login URL`, unset "+remote.EnvURL+" and start the client again, so that both go to one place")}
}
