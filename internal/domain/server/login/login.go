// Package login joins a machine to a team server, and takes it out again.
package login

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"abumi/internal/adapter/remote"
	"abumi/internal/base/diag"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/domain/project"
	"abumi/internal/domain/server/access"
	"abumi/internal/domain/server/hosting"
	"abumi/internal/domain/server/upload"
)

// Identity is what a server takes a key for.
type Identity struct {
	Owner    string           `json:"owner"`
	Scope    access.Scope     `json:"scope"`
	Projects []hosting.Status `json:"projects"`
}

// Ask has a server say whose its key is.
func Ask(ctx context.Context, server *project.Server) (who Identity, err error) {
	unbound := server.As("")
	unbound.Project = ""
	if err = unbound.Read(ctx, "whoami", struct{}{}, &who); err == nil && who.Scope == "" {
		err = fault.Invalid.Errorf("%s does not answer as an abumi server does: check the address", server.Address)
	}
	return who, err
}

// IDs returns the ids of the key's projects.
func (i Identity) IDs() []string {
	ids := make([]string, len(i.Projects))
	for n, p := range i.Projects {
		ids[n] = p.ID
	}
	return ids
}

// Request is a login that the user asks for.
type Request struct {
	Address   string                 // empty for the server of the latest login, with the key that it has
	Key       func() (string, error) // asked for only once the address is sound
	Project   string                 // the server's id for this checkout, where the record has none or another
	AllowHTTP bool
}

// Joined is a login that the server has accepted.
type Joined struct {
	Address string `json:"address"`
	Identity
	Project string   `json:"project,omitempty"` // the id under which the project here now uses the server
	Notices []string `json:"notices,omitempty"`
}

// In checks a key with its server, and keeps it.
func In(ctx context.Context, p *project.Project, r Request) (Joined, error) {
	home, err := p.Home()
	if err != nil {
		return Joined{}, err
	}
	logins, err := p.Logins(ctx)
	if err != nil {
		return Joined{}, err
	}
	login, err := r.login(logins)
	if err != nil {
		return Joined{}, err
	}
	j := Joined{Address: login.Address}
	if j.Identity, err = Ask(ctx, p.Connect(login.Address, login.Key)); err != nil {
		return Joined{}, err
	}
	if login.Projects = j.IDs(); r.Project != "" {
		if !slices.Contains(login.Projects, r.Project) {
			return Joined{}, fault.NotFound.Errorf("the key reaches no project %q there: %s", text.Clip(r.Project, 80), diag.Suggest(r.Project, login.Projects))
		}
		login.Checkouts[p.Checkout()] = r.Project
	}
	if err := append(remote.Logins{login}, logins.Without(login.Address)...).Save(home); err != nil {
		return Joined{}, err
	}
	j.advise(ctx, p)
	return j, nil
}

func (r Request) login(logins remote.Logins) (login remote.Login, err error) {
	login.Checkouts = map[string]string{}
	if r.Address == "" {
		if len(logins) == 0 {
			return login, fault.Invalid.Errorf("this machine is logged in nowhere: run `abumi login URL`")
		}
		maps.Copy(login.Checkouts, logins[0].Checkouts)
		login.Address, login.Key = logins[0].Address, logins[0].Key
		return login, nil
	}
	if login.Address, err = remote.Address(r.Address); err != nil {
		return login, err
	}
	if remote.Exposed(login.Address) && !r.AllowHTTP {
		return login, fault.Invalid.Errorf("%s would get the key unencrypted: use https, or on a network that you trust add --allow-http", login.Address)
	}
	if old := logins.At(login.Address); old != nil {
		maps.Copy(login.Checkouts, old.Checkouts)
	}
	if login.Key, err = r.Key(); err == nil {
		login.Key, err = remote.Key(login.Key)
	}
	return login, err
}

// advise says how the project here stands, now that the login is kept.
func (j *Joined) advise(ctx context.Context, p *project.Project) {
	say := func(format string, args ...any) { j.Notices = append(j.Notices, fmt.Sprintf(format, args...)) }
	switch server, err := p.Server(ctx); {
	case err != nil:
		say("The project here cannot use it yet: %v.", err)
	case server != nil && !server.ByLogin:
		say("%s is set, and comes before a login wherever it is seen. Unset it, so that hooks and MCP servers agree.", remote.EnvURL)
	case server != nil && server.Address == j.Address && slices.Contains(j.IDs(), server.Project):
		j.Project = server.Project
		say("The project here now shares its sessions, memory, alerts and changes there.")
		if upload.Waiting(ctx, p) {
			say("What this machine stored for it before is not seen any more: `abumi upload` sends it up.")
		}
	case p.HasRecord():
		say("The project here is not among them. If it is one of them under another id, run `abumi login --project ID` here.")
	}
	if j.Scope == access.Read {
		say("The key can only read, so agents cannot start sessions or remember with it.")
	}
}

// Markdown words the login.
func (j Joined) Markdown() string {
	var page text.Page
	page.Paragraph(fmt.Sprintf("Logged in to %s as %s, with %s scope on %s. All other projects stay on this machine.",
		j.Address, j.Owner, j.Scope, text.Count(len(j.Projects), "project")))
	page.List("", text.Strings(j.Projects))
	for _, notice := range j.Notices {
		page.Paragraph(notice)
	}
	return page.String()
}

// Left is the logins that were removed.
type Left struct {
	Addresses []string `json:"addresses"`
}

// Out forgets the key for an address, or all keys for "". The server still accepts them until they are revoked.
func Out(host *project.Host, address string) (Left, error) {
	home, err := host.Home()
	if err != nil {
		return Left{}, err
	}
	logins, unreadable := remote.LoadLogins(home)
	var kept remote.Logins
	if address != "" {
		if address, err = remote.Address(address); err != nil || unreadable != nil {
			return Left{}, cmp.Or(err, unreadable)
		}
		kept = logins.Without(address)
	}
	var left Left
	for _, login := range logins {
		if kept.At(login.Address) == nil {
			left.Addresses = append(left.Addresses, login.Address)
		}
	}
	return left, kept.Save(home)
}

// Markdown words what was forgotten.
func (l Left) Markdown() string {
	if len(l.Addresses) == 0 {
		return "There was no such login."
	}
	return "Logged out of " + strings.Join(l.Addresses, ", ") + ". The key stays valid there until it is revoked."
}
