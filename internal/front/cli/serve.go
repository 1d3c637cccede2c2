package cli

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"abumi/internal/base/fault"
	"abumi/internal/base/gather"
	"abumi/internal/base/heap"
	"abumi/internal/domain/server/access"
	"abumi/internal/op"
)

func serveCommand(app *App) *cobra.Command {
	var o op.ServerOptions
	var open bool
	var level string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the console, the JSON API and MCP, for yourself or a team",
		Long: "Serve the console, the JSON API and MCP. The data is in the local store, or in PostgreSQL if ABUMI_DATABASE_URL is set.\n" +
			"It serves the projects of `abumi project add`, and that of the folder it is started in. Every call needs a key.",
		Example: "  abumi serve --open   # the console, signed in\n  abumi serve --addr :8443 --tls-cert cert.pem --tls-key key.pem",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if o.SyncEvery < time.Second {
				return fault.Invalid.Errorf("--sync-every must be 1s or more")
			}
			lines := gather.NewWriter(app.Stderr, 50*time.Millisecond)
			defer lines.Flush()
			if o.Log, err = newLog(app, lines, level); err != nil {
				return err
			}
			o.Dir, o.Hosts = app.Dir, append(o.Hosts, strings.Split(app.Host.Getenv("ABUMI_HOSTS"), ",")...)
			o.Ready = func(url string) error {
				noteConsole(cmd.Context(), app, url)
				if open {
					return openConsole(cmd.Context(), app, url)
				}
				return nil
			}
			app.settleIn()
			if app.Host.Getenv("GOGC") == "" {
				go heap.Pace(cmd.Context())
			}
			return app.Serve(cmd.Context(), app.Host, o)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&o.Addr, "addr", "127.0.0.1:7420", "listen on `HOST:PORT`")
	flags.StringSliceVar(&o.Hosts, "host", nil, "a `NAME` by which it is reached, beyond localhost and those of its certificate (also ABUMI_HOSTS)")
	flags.StringVar(&o.TLSCert, "tls-cert", "", "serve HTTPS with the certificate chain in this PEM `FILE`")
	flags.StringVar(&o.TLSKey, "tls-key", "", "the PEM `FILE` of its private key")
	flags.DurationVar(&o.SyncEvery, "sync-every", 30*time.Second, "how often to fetch each project's branch")
	flags.StringVar(&level, "log-level", "info", "log from this `LEVEL` up: debug, info, warn or error")
	flags.BoolVar(&open, "open", false, "open the console in a browser, signed in as you")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return cmd
}

// newLog writes JSON lines, unless a person is watching.
func newLog(app *App, lines io.Writer, name string) (*slog.Logger, error) {
	var level slog.Level
	if level.UnmarshalText([]byte(name)) != nil {
		return nil, fault.Invalid.Errorf("--log-level cannot be %q: use debug, info, warn or error", name)
	}
	options := &slog.HandlerOptions{Level: level}
	if isTerminal(app.Stderr) && !app.JSON {
		return slog.New(slog.NewTextHandler(app.Stderr, options)), nil
	}
	return slog.New(slog.NewJSONHandler(lines, options)), nil
}

// openConsole makes a key that nobody sees, and a link that signs in with it once.
func openConsole(ctx context.Context, app *App, url string) error {
	call, err := app.Call()
	if err != nil {
		return err
	}
	key, err := op.ConsoleKey(ctx, call)
	if err != nil {
		return err
	}
	token, err := access.NewLink(ctx, app.Host, key)
	if err != nil {
		return err
	}
	link := url + "/#signin=" + token
	app.Say("This link signs you in once, within %.0f minutes:", access.LinkLife.Minutes())
	if _, err := app.Stdout.Write([]byte(link + "\n")); err != nil {
		return err
	}
	browser := browserCommand(context.WithoutCancel(ctx), app.Host.Getenv("BROWSER"), link)
	if browser.Start() == nil { // without a browser, the link is enough
		go func() { _ = browser.Wait() }()
	}
	return nil
}

func browserCommand(ctx context.Context, chosen, link string) *exec.Cmd {
	switch {
	case chosen == "" && runtime.GOOS == "windows":
		return exec.CommandContext(ctx, "rundll32", "url.dll,FileProtocolHandler", link)
	case runtime.GOOS == "darwin":
		return exec.CommandContext(ctx, cmp.Or(chosen, "open"), link)
	}
	return exec.CommandContext(ctx, cmp.Or(chosen, "xdg-open"), link)
}
