package doctor

import (
	"context"
	"time"

	"github.com/dustin/go-humanize"

	"abumi/internal/adapter/client"
	"abumi/internal/domain/harness/guard"
)

func (x *examination) client(ctx context.Context, c client.Client) []Check {
	checks := []Check{ok("plugin", "enabled")}
	if x.site.Wired(c) || !x.site.Plugged(c) {
		checks = []Check{x.part(c, client.Hooks), x.part(c, client.MCP), x.part(c, client.Skill)}
	}
	for _, off := range x.site.SwitchedOff(c) {
		checks = append(checks, failed("settings", off+" holds abumi back", "take that setting out"))
	}
	checks = append(checks, x.trust(c), x.testEvent(ctx, c), x.lastCall(c))
	for i := range checks {
		checks[i].Client = c.Name
	}
	return checks
}

func (x *examination) part(c client.Client, part client.Part) Check {
	file, problem := x.site.Lack(c, part)
	fix := "run `abumi setup " + c.Name + "`"
	switch {
	case problem == "":
		return ok(string(part), file)
	case part == client.Skill:
		return warning(string(part), file+" "+problem, fix)
	}
	return failed(string(part), file+" "+problem, fix)
}

// trust never fails: it can also be given by a flag, a policy or a variable that only the client sees.
func (x *examination) trust(c client.Client) Check {
	const name = "trust"
	switch w := c.Wiring(); {
	case w.TrustStep == "":
		return ok(name, c.Title+" asks for none")
	case w.Trusted == nil:
		return warning(name, "abumi cannot tell whether "+c.Title+" trusts the project", w.TrustStep)
	case !w.Trusted(x.site.Machine):
		return warning(name, "not found in your settings for "+c.Title, w.TrustStep)
	}
	return ok(name, "given")
}

func (x *examination) testEvent(ctx context.Context, c client.Client) Check {
	const name = "test event"
	if err := x.target.Refuses(ctx, c); err != nil {
		return failed(name, "`"+client.HookCommand(c.Name)+"` failed: "+err.Error(), "mend the failures above; if there are none, install abumi again")
	}
	return ok(name, "the hook refused a write to the rules")
}

// lastCall is the one check that shows the client itself at work.
func (x *examination) lastCall(c client.Client) Check {
	const name = "last call"
	if at, called := guard.LastCalls(x.project)[c.Name]; called {
		return ok(name, humanize.RelTime(at, x.project.Now(), "ago", "from now")+", at "+at.UTC().Format(time.RFC3339))
	}
	fix := "send " + c.Title + " a prompt in this project, and run doctor again"
	if caveat := c.Wiring().Caveat; caveat != "" {
		fix += "; " + caveat
	}
	return warning(name, "never, in this worktree", fix)
}
