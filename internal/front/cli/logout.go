package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"abumi/internal/domain/login"
)

func logoutCommand(app *App) *cobra.Command {
	return &cobra.Command{
		Use:     "logout [URL]",
		Short:   "Forget the key for a team server, or for all of them",
		Example: "  abumi logout\n  abumi logout https://abumi.example.com",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			left, err := login.Out(app.Host, strings.Join(args, ""))
			if err != nil {
				return err
			}
			return app.Print(left)
		},
	}
}
