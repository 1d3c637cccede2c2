package cli

import (
	"context"
	"net/url"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"abumi/internal/base/cachefile"
	"abumi/internal/base/digest"
	"abumi/internal/domain/project"
	"abumi/internal/domain/server/hosting"
	"abumi/internal/op"
)

// showAt is [show], followed by the address of the result's view in the console.
func showAt[In any, Out op.Result](ctx context.Context, a *App, operation op.Typed[In, Out], in In, path ...string) error {
	err := show(ctx, a, operation, in)
	if err == nil {
		a.pointAt(ctx, path...)
	}
	return err
}

// pointAt says where a view is, if the project has a console: its team server's, or one that is being served here.
func (a *App) pointAt(ctx context.Context, path ...string) {
	p, err := a.Project()
	if err != nil || a.JSON {
		return
	}
	if console, id := consoleOf(ctx, p); console != "" {
		for _, segment := range path {
			console += "/" + url.PathEscape(segment)
		}
		if id != "" {
			console += "?project=" + url.QueryEscape(id)
		}
		a.Say("In the console: %s", console)
	}
}

// consoleOf returns the address of the project's console, or "", and the project's id there.
func consoleOf(ctx context.Context, p *project.Project) (address, id string) {
	if server, _ := p.Server(ctx); server != nil { // the command itself has told of any trouble
		return server.Address, server.Project
	}
	file := consoleFile(p)
	noted, err := os.ReadFile(file)
	if err != nil {
		return "", ""
	}
	lock := flock.New(file + ".lock")
	defer lock.Close()
	if gone, err := lock.TryRLock(); gone || err != nil {
		return "", ""
	}
	id, _ = hosting.IDOf(ctx, p) // without it, the console opens its first project
	return string(noted), id
}

// noteConsole tells other commands where this process serves the folder's project, until ctx or the process ends.
// They can do without, so it reports no failure.
func noteConsole(ctx context.Context, app *App, address string) {
	p, err := app.Project()
	if err != nil || !p.HasRecord() || app.Host.Getenv("ABUMI_DATABASE_URL") != "" { // their data is not in that database
		return
	}
	file := consoleFile(p)
	lock := flock.New(file + ".lock")
	_ = os.MkdirAll(filepath.Dir(file), 0o700)
	if first, _ := lock.TryLock(); first {
		_ = cachefile.Write(file, []byte(address))
		context.AfterFunc(ctx, func() { _ = lock.Close() })
	}
}

// consoleFile holds the address of a local server, which counts for as long as the server holds the lock beside it.
func consoleFile(p *project.Project) string {
	home, _ := p.Home() // no store opens without one
	return filepath.Join(home, "consoles", digest.Hex(p.Checkout(), 8))
}
