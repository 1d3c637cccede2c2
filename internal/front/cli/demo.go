package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

func demoCommand(app *App) *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Watch the whole loop on a scratch repository",
		Long: "Watch the whole loop on a scratch repository: two scripted agents meet, one is stopped by the guard,\n" +
			"and a person approves its draft. It needs git, and leaves nothing behind.",
		Example: "  abumi demo",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			self, err := os.Executable()
			if err != nil {
				return fmt.Errorf("find this executable: %w", err)
			}
			return app.Demo(cmd.Context(), self, app.Stdout)
		},
	}
}
