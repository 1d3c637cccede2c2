// Package setup connects coding agents to abumi in one project, and takes out
// again exactly what it put in. It never grants a client's trust.
package setup

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"abumi/internal/adapter/client"
	"abumi/internal/adapter/client/roster"
	"abumi/internal/adapter/git"
	"abumi/internal/base/fault"
	"abumi/internal/base/ospath"
	"abumi/internal/core/record"
	"abumi/internal/domain/project"
)

// Site is one project on one machine.
type Site struct {
	client.Machine
	state string    // abumi's home folder
	repo  *git.Repo // nil outside a repository
}

// At gives the site of a project.
func At(p *project.Project) (Site, error) {
	state, err := p.Home()
	home := cmp.Or(p.Getenv("HOME"), p.Getenv("USERPROFILE"))
	return Site{Machine: client.Machine{Root: p.Root, Home: home, Getenv: p.Getenv}, state: state, repo: p.Git}, err
}

// Request says what to wire or unwire.
type Request struct {
	Clients []string // by name
	Git     bool     // the pre-commit check
}

// Wire adds abumi's entries. An empty request stands for the clients that are
// in use. If any file has a mistake, it reports them all and changes nothing.
func (s Site) Wire(ctx context.Context, r Request) (Report, error) {
	clients, err := roster.Select(r.Clients)
	if err != nil {
		return Report{}, err
	}
	if len(clients) == 0 && !r.Git {
		if clients = slices.DeleteFunc(roster.All(), func(c client.Client) bool { return !s.InUse(c) }); len(clients) == 0 {
			return Report{}, fault.NotFound.Errorf("found no coding agent here; name one, as in `abumi setup claude` (%s)", strings.Join(roster.Names(), ", "))
		}
	}
	p := newPlan(s)
	for _, c := range clients {
		for _, e := range c.Wiring().Entries {
			p.add(ctx, e)
		}
	}
	if r.Git {
		if err := p.addPreCommit(ctx); err != nil {
			return Report{}, err
		}
	}
	report, err := p.carryOut(clients)
	if err != nil {
		return report, err
	}
	report.Steps = slices.Concat([]string{}, s.stepsLeft(clients), report.Steps)
	return report, nil
}

// Unwire removes abumi's entries, but not those that a client still wired
// shares. An empty request stands for everything.
func (s Site) Unwire(ctx context.Context, r Request) (Report, error) {
	clients, err := roster.Select(r.Clients)
	if err != nil {
		return Report{}, err
	}
	everything := len(clients) == 0 && !r.Git
	if everything {
		clients = roster.All()
	}
	p := newPlan(s)
	needed := map[string]bool{}
	var wired []client.Client
	for _, c := range roster.All() {
		switch {
		case !s.Wired(c):
		case slices.ContainsFunc(clients, c.Is):
			wired = append(wired, c)
		default:
			for _, e := range c.Wiring().Entries {
				needed[s.realPath(s.fileOf(e))] = true
			}
		}
	}
	for _, c := range clients {
		for _, e := range c.Wiring().Entries {
			if !needed[s.realPath(s.fileOf(e))] {
				p.remove(ctx, e)
			}
		}
	}
	if r.Git || everything {
		p.removePreCommit(ctx)
	}
	report, err := p.carryOut(wired)
	report.Undo = true
	return report, err
}

// InUse reports whether the client is installed, or has left signs in the project or the home folder.
func (s Site) InUse(c client.Client) bool {
	w := c.Wiring()
	return slices.ContainsFunc(w.Programs, func(program string) bool {
		_, err := exec.LookPath(program)
		return err == nil
	}) || slices.ContainsFunc(w.Signs, func(sign string) bool {
		return ospath.Exists(s.path(sign)) || s.Home != "" && ospath.Exists(filepath.Join(s.Home, sign))
	})
}

func (s Site) stepsLeft(clients []client.Client) []string {
	var steps []string
	if _, err := exec.LookPath(client.Server); err != nil {
		steps = append(steps, "abumi is not on the PATH, so no agent can run it: "+PathFix())
	}
	if !ospath.Exists(s.path(record.Folder)) {
		steps = append(steps, "the project has no record, so there is nothing to guard yet: run `abumi init`")
	}
	for _, c := range clients {
		for _, off := range s.SwitchedOff(c) {
			steps = append(steps, c.Title+": "+off+" holds abumi back; take it out")
		}
		if w := c.Wiring(); w.TrustStep != "" && (w.Trusted == nil || !w.Trusted(s.Machine)) {
			steps = append(steps, c.Title+": "+w.TrustStep)
		}
	}
	return steps
}

// PathFix says how to put the running executable on the PATH.
func PathFix() string {
	self, err := os.Executable()
	if err != nil || strings.Contains(self, "go-build") {
		return "run `go install ./cmd/abumi` in abumi's source, and add the bin folder of `go env GOPATH` to the PATH"
	}
	return "add " + filepath.Dir(self) + " to the PATH, or copy the executable as abumi into a folder that is on it"
}

func (s Site) path(file string) string {
	if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(s.Root, filepath.FromSlash(file))
}

// fileOf gives the file that takes an entry: the one that has it, or else the one that the user prefers.
func (s Site) fileOf(e client.Entry) string {
	if e.Rather == "" || !ospath.Exists(s.path(e.Rather)) {
		return e.File
	}
	if content, _ := readFile(s.path(e.File)); len(marks(e, content)) > 0 {
		return e.File
	}
	return e.Rather
}
