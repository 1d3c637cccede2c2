package cli

import (
	"github.com/spf13/cobra"

	"abumi/internal/domain/upload"
)

func uploadCommand(app *App) *cobra.Command {
	return &cobra.Command{
		Use:   "upload",
		Short: "Send the team server what this machine stored before it logged in",
		Long: "Send up the project's memories with their history, its open change requests and its alerts.\n" +
			"Nothing on the server is overwritten, so it is harmless to repeat. The exit code is 1 if the server refused something.",
		Example: "  abumi upload",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			p, err := app.Project()
			if err != nil {
				return err
			}
			done := app.working("Uploading")
			report, err := upload.Send(cmd.Context(), p)
			done()
			if err != nil {
				return err
			}
			if err := app.Print(report); err != nil || len(report.Refused) == 0 {
				return err
			}
			return errFailed
		},
	}
}
