package cli

import (
	"github.com/spf13/cobra"

	"abumi/internal/adapter/client/roster"
	"abumi/internal/domain/doctor"
)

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
			done := app.working("Examining")
			report, err := doctor.Examine(cmd.Context(), p, clients)
			done()
			if err != nil {
				return err
			}
			if err := app.Print(report); err != nil || report.OK {
				return err
			}
			return errFailed
		},
	}
}
