package work

import (
	"context"
	"time"

	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/loop/session"
	"abumi/internal/domain/project"
)

// The errands that a team server does for its clients. What needs the caller's code is done before they are sent.
var (
	Starting  = project.Errand[Declaration, Started]{Name: "relay_start", OwnReceipt: true, Do: start}
	Looking   = project.Errand[Question, Past]{Name: "relay_session_past", Reads: true, Do: lookBack}
	Finishing = project.Errand[Closing, Finished]{Name: "relay_finish", Reads: true, Do: finishSent}
	Releasing = project.Errand[Leaver, struct{}]{Name: "relay_release", Reads: true, Do: release}
)

// StartOn is [Start] on a server. The briefing is of the server's record, and the leases are on this worktree's elements.
func StartOn(ctx context.Context, p *project.Project, server *project.Server, intent Intent, connection string) (Started, error) {
	d := Declaration{Intent: intent, Client: session.Announced(p, intent.Task), Connection: connection}
	d.Intent.Elements, d.Intent.Files = nil, nil
	for _, ref := range intent.Elements {
		d.Intent.Elements = append(d.Intent.Elements, p.Vouch(ref))
	}
	for _, file := range intent.Files {
		path, err := p.Rel(file)
		if err != nil {
			return Started{}, err
		}
		if owners, _ := named(p, nil, []string{file}); len(owners) > 0 { // a broken record leaves it to the server's
			d.Intent.Elements = append(d.Intent.Elements, p.Vouch(owners[0]))
		} else {
			d.Intent.Files = append(d.Intent.Files, path)
		}
	}
	started, err := Starting.Send(ctx, server, d)
	memory.Remark(ctx, p, server, started.Memories)
	return started, err
}

// FinishOn is [Finish] on a server, with what this worktree shows of the work.
func FinishOn(ctx context.Context, p *project.Project, server *project.Server, account Account) (Finished, error) {
	if err := account.clean(); err != nil {
		return Finished{}, err
	}
	asked := p.Now()
	past, err := Looking.Send(ctx, server, account.question())
	if err != nil {
		return Finished{}, err
	}
	past.Session.StartedAt = past.Session.StartedAt.Add(asked.Sub(past.Now)) // it is compared with the times of files here
	c := account.survey(ctx, p, &past)
	if c.Change != nil {
		c.Change.Rehearse(ctx, p)
	}
	return Finishing.Send(ctx, server, c)
}

func finishSent(ctx context.Context, p *project.Project, c Closing) (Finished, error) {
	if err := c.Account.clean(); err != nil {
		return Finished{}, err
	}
	past, err := lookBack(ctx, p, Question{SessionID: c.Account.SessionID})
	if err != nil {
		return Finished{}, err
	}
	return c.finish(ctx, p, &past)
}

// Leaver is an agent's client, or an MCP connection, that has gone.
type Leaver struct {
	Client     string `json:"client,omitempty"`
	Connection string `json:"connection,omitempty"`
}

// Release ends the sessions that an MCP connection left open, wherever they are kept, even if ctx has ended.
func Release(ctx context.Context, p *project.Project, connection string) error {
	const patience = 5 * time.Second // they expire by themselves
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	if server, _ := p.Server(ctx); server == nil && !p.HasRecord() && !p.StoreIsOpen() {
		return nil // where nothing has used the store, leaving makes none
	}
	_, err := Releasing.Run(ctx, p, Leaver{Connection: connection})
	return err
}

func release(ctx context.Context, p *project.Project, gone Leaver) (struct{}, error) {
	if gone.Connection != "" {
		return struct{}{}, session.ReleaseConnection(ctx, p, gone.Connection)
	}
	return struct{}{}, session.ReleaseClient(ctx, p, gone.Client)
}
