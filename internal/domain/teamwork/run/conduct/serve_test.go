package conduct_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"abumi/internal/base/fault"
	"abumi/internal/core/team"
	"abumi/internal/domain/project"
	"abumi/internal/domain/server/access"
	"abumi/internal/domain/teamwork/run"
	"abumi/internal/domain/teamwork/trust"
	"abumi/internal/op"
)

// startOnServer trusts the team, and starts it with a key.
func (r *rig) startOnServer(scope access.Scope) error {
	r.t.Helper()
	p := r.Open()
	p.Guest, p.Serving = &project.Guest{Owner: "ana"}, &project.Serving{ID: "shop"}
	source, err := team.Find(p.Tree, "crew")
	r.check(err)
	r.check(trust.Grant(r.t.Context(), p, source, "admin"))
	caller := op.Caller{Person: scope.Persons(), Key: &access.Key{Owner: "ana", Scope: scope}}
	started, err := op.StartRun().Run(r.t.Context(), &op.Call{Project: p, Caller: caller}, op.StartRunInput{Team: "crew", Task: "Write"})
	r.id = started.ID
	return err
}

func TestAWriteKeyStartsNoProgramOnAServer(t *testing.T) {
	r := newRig(t, plain)
	r.check(r.startOnServer(access.Write))
	r.check(os.WriteFile(filepath.Join(r.Env["ABUMI_HOME"], "settings.yaml"), []byte("agents: {codex: {command: [git]}}\ntoolServers: {docs: {command: [git]}}\n"), 0o600))
	writer := func(keys string) string { return strings.Replace(members, "Writes.", "Writes., "+keys, 1) + plain }
	for _, file := range []string{
		members + gated("{check: It works, run: make test}"), writer("tools: [run_command]"), writer("runner: codex"),
		writer("tools: [lookup]") + "tools: {lookup: {server: docs}}\n",
	} {
		r.Write("-- .abumi/teams/crew.yaml --" + file)
		if err := r.startOnServer(access.Write); fault.KindOf(err) != fault.Denied || !strings.Contains(err.Error(), "review scope") {
			t.Errorf("a write key gets %v for%s", err, file)
		}
		r.check(r.startOnServer(access.Review))
	}
}

// oneProject is a server's directory.
type oneProject struct{ *rig }

func (oneProject) IDs(context.Context) ([]string, error) { return []string{"shop"}, nil }

func (d oneProject) Open(context.Context, string) (*project.Project, error) { return d.rig.Open(), nil }

func TestAServerRemovesWhatARunHasLeft(t *testing.T) {
	r := newRig(t, plain)
	r.on("writer Do", write("a", "1"))
	r.check(r.startOnServer(access.Write))
	d := r.goOn()
	_, err := op.CancelRun.Run(t.Context(), r.call(), op.RunInput{ID: r.id})
	r.check(err)
	untidy := func() int {
		found, err := run.Untidy(t.Context(), r.Host)
		r.check(err)
		return len(found)
	}
	equal(t, "at once", untidy(), 0)
	r.Advance(time.Hour)
	equal(t, "later", untidy(), 1)

	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() { stopped <- op.WorkOnRuns(ctx, r.Host, oneProject{r}) }()
	for untidy() > 0 {
		time.Sleep(20 * time.Millisecond)
	}
	stop()
	r.check(<-stopped)
	equal(t, "its work", r.Git("show", d.Branch+":a"), "1")
}
