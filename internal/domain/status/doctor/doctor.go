// Package doctor proves that agents reach abumi, link by link, and says how to
// mend each link that is broken.
//
// The only program that it starts is the abumi on the PATH, with arguments of
// its own: a command line in a repository's settings is compared, never run.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"abumi/internal/adapter/client"
	"abumi/internal/adapter/client/probe"
	"abumi/internal/adapter/client/roster"
	"abumi/internal/base/cachefile"
	"abumi/internal/base/diag"
	"abumi/internal/base/text"
	"abumi/internal/base/version"
	"abumi/internal/core/record"
	"abumi/internal/domain/harness/setup"
	"abumi/internal/domain/oversight/checkpoint"
	"abumi/internal/domain/project"
)

// patience bounds all the processes that one examination starts.
const patience = time.Minute

type examination struct {
	project *project.Project
	site    setup.Site
	target  probe.Target
}

// Examine checks the project, and the named clients or else those that are wired.
func Examine(ctx context.Context, p *project.Project, names []string) (Report, error) {
	site, err := setup.At(p)
	if err != nil {
		return Report{}, err
	}
	clients, err := roster.Select(names)
	if err != nil {
		return Report{}, err
	}
	scratch, err := os.MkdirTemp("", "abumi-doctor")
	if err != nil {
		return Report{}, fmt.Errorf("make a folder for the test events: %w", err)
	}
	defer os.RemoveAll(scratch)
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()

	x := &examination{project: p, site: site, target: probe.Target{Dir: p.Root, Scratch: scratch}}
	checks := []Check{x.executable(ctx), x.record(), x.policy(), x.store(ctx), x.server(ctx)}
	checks = append(checks, x.team(ctx)...)
	if file := site.PreCommit(ctx); file != "" {
		checks = append(checks, ok("pre-commit", file))
	}
	if len(clients) == 0 {
		clients = slices.DeleteFunc(roster.All(), func(c client.Client) bool { return !site.Wired(c) && !site.Plugged(c) })
		checks = append(checks, x.wiring(clients))
	}
	for _, c := range clients {
		checks = append(checks, x.client(ctx, c)...)
	}
	return Report{Checks: checks, OK: !slices.ContainsFunc(checks, func(c Check) bool { return c.Status == Failed })}, nil
}

// executable also chooses what the other checks try: what agents would run, or else this very program.
func (x *examination) executable(ctx context.Context) Check {
	const name = "executable"
	path, err := exec.LookPath(client.Server)
	if err != nil {
		x.target.Executable, _ = os.Executable() // without one, the checks that need it say so
		return failed(name, "abumi is not on the PATH, so no agent can run it", setup.PathFix())
	}
	x.target.Executable = path
	switch found, err := x.target.Version(ctx); {
	case err != nil:
		return failed(name, fmt.Sprintf("%s does not run: %v", path, err), "install abumi again")
	case found != version.String():
		return warning(name, fmt.Sprintf("agents run %s, which is version %s and not %s", path, found, version.String()), "replace it with this executable")
	}
	return ok(name, path)
}

func (x *examination) record() Check {
	const name = "record"
	if !x.project.HasRecord() {
		return failed(name, x.project.Root+" has none, so the guard does nothing", "run `abumi init`")
	}
	r, err := x.project.Record()
	if mistakes, is := errors.AsType[diag.List](err); is {
		detail := fmt.Sprintf("%s; the first is %s: %s", text.Count(len(mistakes), "mistake"), mistakes[0].Place, mistakes[0].Message)
		return failed(name, detail, "run `abumi check` and mend what it lists; until then the guard goes by the last commit's rules, if it has sound ones")
	}
	if err != nil {
		return failed(name, err.Error(), "make .abumi readable")
	}
	if level, _ := r.Config.Level(x.project.Getenv); level == record.BlockOff { // the hook names a level that does not exist
		return warning(name, "blocking is off, so the guard only warns", "unset ABUMI_GUARD_BLOCK, or change guard in "+record.ConfigFile)
	}
	return ok(name, text.Count(len(r.Model.Elements()), "element")+", "+text.Count(len(r.Rules), "rule"))
}

func (x *examination) store(ctx context.Context) Check {
	const name = "store"
	db, err := x.project.Host.Store(ctx)
	if err == nil {
		err = db.Examine(ctx)
	}
	if err != nil {
		return failed(name, err.Error(), "do as that says; until then the rules are checked, but nothing is kept on this machine")
	}
	trial := filepath.Join(x.project.CacheDir(), "doctor")
	defer os.Remove(trial)
	if err := cachefile.Write(trial, []byte(name)); err != nil {
		return failed(name, "the guard cannot keep its notes: "+err.Error(), "see that the disk has room, and delete cache/ in abumi's home or make it writable")
	}
	home, _ := x.project.Home() // the store is in it
	return ok(name, home)
}

func (x *examination) server(ctx context.Context) Check {
	tools, err := x.target.Tools(ctx)
	if err != nil {
		return failed("MCP", "`abumi mcp` does not answer: "+err.Error(), "run `abumi mcp` to see why, or install abumi again")
	}
	return ok("MCP", "`abumi mcp` lists "+text.Count(len(tools), "tool"))
}

func (x *examination) wiring(wired []client.Client) Check {
	const name = "wiring"
	var names, unwired []string
	for _, c := range wired {
		names = append(names, c.Name)
	}
	for _, c := range roster.All() {
		if !slices.Contains(names, c.Name) && x.site.InUse(c) {
			unwired = append(unwired, c.Name)
		}
	}
	switch {
	case len(names) == 0:
		return failed(name, "no agent is wired in this project", "run `abumi setup`")
	case len(unwired) > 0:
		return warning(name, "in use here but not wired: "+strings.Join(unwired, ", "), "run `abumi setup "+strings.Join(unwired, " ")+"`")
	}
	return ok(name, strings.Join(names, ", "))
}

func (x *examination) policy() Check {
	const name = "policy"
	post := checkpoint.For(x.project, "", nil)
	if mistakes, is := errors.AsType[diag.List](post.Mistakes()); is {
		detail := fmt.Sprintf("%s, so nothing is sent to any endpoint; the first is %s: %s", text.Count(len(mistakes), "mistake"), mistakes[0].Place, mistakes[0].Message)
		return failed(name, detail, mistakes[0].Fix+"; `abumi policy check` lists all")
	}
	var layers []string
	for _, layer := range post.Policy() {
		layers = append(layers, fmt.Sprintf("%s of the %s", text.Count(layer.Rules(), "rule"), layer.Origin))
	}
	return ok(name, strings.Join(layers, ", "))
}
