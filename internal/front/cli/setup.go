package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"abumi/internal/adapter/client/roster"
	"abumi/internal/adapter/embed"
	"abumi/internal/base/fault"
	"abumi/internal/domain/harness/setup"
	"abumi/internal/domain/loop/locate"
	"abumi/internal/domain/project"
	"abumi/internal/domain/status/doctor"
)

func setupCommand(app *App) *cobra.Command {
	var undo, git bool
	cmd := &cobra.Command{
		Use:   "setup [CLIENT...]",
		Short: "Wire coding agents to abumi, or undo that",
		Long: "Add abumi's MCP server, hooks and skill to the project's settings for each client, and keep all else in them.\n" +
			"With no name, wire the clients that are installed or in use here.\n\nClients: " + strings.Join(roster.Names(), ", "),
		Example:   "  abumi setup\n  abumi setup claude codex\n  abumi setup --git\n  abumi setup --undo",
		Args:      cobra.ArbitraryArgs,
		ValidArgs: roster.Names(),
		RunE: func(cmd *cobra.Command, clients []string) error {
			p, err := app.Project()
			if err != nil {
				return err
			}
			act := wire
			if undo {
				act = unwire
			}
			report, err := act(cmd.Context(), p, setup.Request{Clients: clients, Git: git})
			if err != nil {
				return err
			}
			if err := app.Print(report); err != nil {
				return err
			}
			if !undo && len(report.Clients) > 0 && len(report.Changes) > 0 {
				offerModel(cmd.Context(), app)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&undo, "undo", false, "take out what setup put in; with no name, all of it")
	cmd.Flags().BoolVar(&git, "git", false, "add a pre-commit check, and wire only the clients that are named")
	return cmd
}

func wire(ctx context.Context, p *project.Project, r setup.Request) (setup.Report, error) {
	site, err := setup.At(p)
	if err != nil {
		return setup.Report{}, err
	}
	report, err := site.Wire(ctx, r)
	if err == nil && len(report.Clients) > 0 {
		locate.Prepare(ctx, p)
	}
	return report, err
}

func unwire(ctx context.Context, p *project.Project, r setup.Request) (setup.Report, error) {
	site, err := setup.At(p)
	if err != nil {
		return setup.Report{}, err
	}
	return site.Unwire(ctx, r)
}

// offerModel asks a person at a terminal whether to download the embedding model. Whatever happens, the wiring stands.
func offerModel(ctx context.Context, app *App) {
	home, err := app.Host.Home()
	if err != nil || !app.attended() {
		return
	}
	if _, err := embed.Open(home, app.Host.Getenv); fault.KindOf(err) != fault.NotFound {
		return
	}
	offer := fmt.Sprintf("\nRecall can also find by meaning, with a model that runs on this machine. Download it now (%d MB)?", embed.DownloadSize/megabyte)
	if yes, _ := app.confirm(ctx, offer); !yes { // an interrupt is a no
		app.Say("`abumi model pull` gets it at any time.")
	} else if err := pullModel(ctx, app); err != nil {
		app.Say("%s\nRecall finds by words until `abumi model pull` succeeds.", describe(err))
	}
}

func doctorCommand(app *App) *cobra.Command {
	return &cobra.Command{
		Use:   "doctor [CLIENT...]",
		Short: "Prove that agents reach abumi, and say how to mend what is broken",
		Long: "Check the executable, the record, the store, the MCP server and each wired client's settings and trust,\n" +
			"and send a test event through the hook. The exit code is 1 if a link is broken.",
		Example:   "  abumi doctor\n  abumi doctor codex --json",
		Args:      cobra.ArbitraryArgs,
		ValidArgs: roster.Names(),
		RunE: func(cmd *cobra.Command, clients []string) error {
			p, err := app.Project()
			if err != nil {
				return err
			}
			report, err := doctor.Examine(cmd.Context(), p, clients)
			if err != nil {
				return err
			}
			return app.printOutcome(report, !report.OK)
		},
	}
}
