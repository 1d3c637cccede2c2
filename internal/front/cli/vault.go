package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/knowledge/vault"
)

func vaultCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{Use: "vault", Short: "Share memory with an Obsidian vault", Example: "  abumi vault sync ~/vaults/shop"}
	cmd.AddCommand(vaultSyncCommand(app))
	return cmd
}

func vaultSyncCommand(app *App) *cobra.Command {
	var watch bool
	cmd := &cobra.Command{
		Use:   "sync DIR",
		Short: "Keep a folder of Markdown notes and memory in step, both ways",
		Long: "Keep a folder of Markdown notes and memory in step, both ways. Every note in the folder becomes a memory.\n" +
			"Deleting a note erases nothing. " + vault.Warning,
		Example: "  abumi vault sync ~/vaults/shop --watch",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			call, err := app.Call()
			if err != nil {
				return err
			}
			ctx := cmd.Context()
			by := memory.Actor{Name: call.Author(ctx), Person: call.Caller.Person}
			app.Say(vault.Warning)
			if watch {
				app.settleIn()
				return vault.Watch(ctx, call.Project, args[0], by, time.Tick(time.Second), tellOfSyncs(app))
			}
			app.progress.begin("Syncing")
			report, err := vault.Sync(ctx, call.Project, args[0], by)
			if err != nil {
				return err
			}
			return app.printOutcome(report, len(report.Skipped) > 0)
		},
	}
	cmd.Flags().BoolVarP(&watch, "watch", "w", false, "go on syncing until interrupted")
	return cmd
}

// tellOfSyncs prints the first sync, and then those that have something new to say.
func tellOfSyncs(app *App) func(vault.Report, error) {
	var told string
	return func(report vault.Report, err error) {
		trouble := fmt.Sprint(report.Skipped, err)
		if report.Quiet() && trouble == told {
			return
		}
		if told = trouble; err == nil {
			err = app.Print(report)
		}
		if err != nil {
			app.Say("%s", describe(err))
		}
	}
}
