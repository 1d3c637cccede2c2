package project

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"abumi/internal/adapter/remote"
	"abumi/internal/base/fault"
)

// Server returns the team server that holds the project's sessions, memory, alerts and changes,
// or nil if they are in the local store. It asks nothing of the network.
//
// The variables send every project to their server. A login covers the projects that its key
// reached, and those that declare a server; the user's others stay local.
func (p *Project) Server(ctx context.Context) (*Server, error) {
	if p.served() {
		return nil, nil
	}
	server, err := p.route(ctx)
	if server != nil {
		head := p.Git.Head(ctx)
		server.caller.Worktree, server.caller.Branch, server.caller.Commit = p.Place(), head.Branch, head.Commit
	}
	return server, err
}

// AnyServer returns the server for what belongs to no project: this project's, or else that of the latest login.
func (p *Project) AnyServer(ctx context.Context) (*Server, error) {
	if p.served() {
		return nil, nil
	}
	server, err := p.named(ctx)
	if server != nil || err != nil {
		return server, err
	}
	if server, err = p.route(ctx); server != nil || err != nil {
		return server, err
	}
	logins, err := p.Logins(ctx)
	if len(logins) == 0 {
		return nil, err
	}
	return p.byLogin(&logins[0]), nil
}

// ApartNotice is for a user whose project is [Project.Apart].
const ApartNotice = "this project's team shares leases and memory on a server, and this machine is not logged in to it, so teammates' work is not seen here. " +
	"Run `abumi login URL`, and then `abumi upload` for what was stored meanwhile."

// Apart reports whether the project declares a team server and is working without one.
func (p *Project) Apart(ctx context.Context) bool {
	if config, _ := p.Config(); !config.Server || p.served() {
		return false
	}
	server, err := p.Server(ctx)
	return server == nil && err == nil
}

func (p *Project) served() bool { return p.Guest != nil || p.Serving != nil || p.serving().Load() }

// Serve marks the host as a server's, which calls no other whatever its variables and logins say.
func (h *Host) Serve() { h.serving().Store(true) }

func (h *Host) serving() *atomic.Bool {
	type key struct{}
	return Keep(h, key{}, func() *atomic.Bool { return new(atomic.Bool) })
}

func (p *Project) route(ctx context.Context) (*Server, error) {
	server, err := p.named(ctx)
	if err != nil {
		return nil, err
	}
	logins, err := p.ownLogins(ctx)
	if server == nil && len(logins) == 0 {
		return nil, err
	}
	config, err := p.Config()
	if err != nil {
		return nil, err
	}
	id := cmp.Or(config.Project, strings.TrimSpace(p.Getenv(remote.EnvProject)))
	if server != nil {
		if server.Project = id; id == "" && !p.HasRecord() {
			return nil, fault.Invalid.Errorf("%s has no record that names its project on the team server: set %s", p.Root, remote.EnvProject)
		}
		return server, nil
	}
	for i, login := range logins {
		if tied := login.Checkouts[p.Checkout()]; tied != "" || slices.Contains(login.Projects, id) {
			server = p.byLogin(&logins[i])
			server.Project = cmp.Or(tied, id)
			return p.trusted(ctx, server)
		}
	}
	if config.Server && id != "" && len(logins) == 1 { // it was added to the server after the login
		server = p.byLogin(&logins[0])
		server.Project = id
		return p.trusted(ctx, server)
	}
	return nil, nil
}

// trusted returns the server unless the repository has chosen whose certificates count.
func (p *Project) trusted(ctx context.Context, server *Server) (*Server, error) {
	if err := p.refusePlantedTrust(ctx); err != nil {
		return nil, err
	}
	return server, nil
}

// Checkout names the clone that the project is in, the same from all its worktrees.
func (p *Project) Checkout() string { return p.identity(context.Background(), "").Dir }

func (p *Project) byLogin(login *remote.Login) *Server {
	server := p.Connect(login.Address, login.Key)
	server.ByLogin = true
	return server
}

// named returns the server that the variables name, if they do.
func (p *Project) named(ctx context.Context) (*Server, error) {
	given := p.Getenv(remote.EnvURL)
	if strings.TrimSpace(given) == "" {
		return nil, nil
	}
	address, err := remote.Address(given)
	if err != nil {
		return nil, fault.Invalid.Errorf("%s: %w", remote.EnvURL, err)
	}
	key, planted := p.Getenv(remote.EnvKey), p.refusePlanted(ctx, remote.EnvURL, remote.EnvAllowHTTP)
	if planted != nil || strings.TrimSpace(key) == "" {
		// The variable adds nothing to a login for the very same address.
		if logins, _ := p.Logins(ctx); logins.At(address) != nil {
			return p.byLogin(logins.At(address)), nil
		}
		return nil, cmp.Or(planted, fault.Invalid.Errorf(
			"%s is set and %s is not, and a stored key goes only to the address of its login: set both, or unset the first and run `abumi login`", remote.EnvURL, remote.EnvKey))
	}
	if key, err = remote.Key(key); err != nil {
		return nil, fault.Invalid.Errorf("%s: %w", remote.EnvKey, err)
	}
	if allowed, _ := strconv.ParseBool(p.Getenv(remote.EnvAllowHTTP)); !allowed && remote.Exposed(address) {
		return nil, fault.Invalid.Errorf("%s would get the key unencrypted: use https, or on a network that you trust set %s=1", address, remote.EnvAllowHTTP)
	}
	return p.trusted(ctx, p.Connect(address, key))
}

// Logins returns the user's logins, if their keys may be sent from here.
func (p *Project) Logins(ctx context.Context) (remote.Logins, error) {
	if err := p.refusePlantedTrust(ctx); err != nil {
		return nil, err
	}
	return p.ownLogins(ctx)
}

// ownLogins reads the logins, unless the repository may have had a hand in them.
func (p *Project) ownLogins(ctx context.Context) (remote.Logins, error) {
	home, err := p.Home()
	if err != nil {
		return nil, nil //nolint:nilerr // without a home there is no login
	}
	logins, err := remote.LoadLogins(home)
	if len(logins) == 0 {
		return nil, err
	}
	if file := filepath.Join(RealPath(home), remote.LoginsFile); p.cameWithRepository(ctx, RealPath(file)) {
		return nil, fault.Denied.Errorf("%s came with the repository, which may not name a server: point ABUMI_HOME at a folder of your own", file)
	}
	return logins, nil
}
