package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"abumi/internal/base/fault"
)

func demoCommand(app *App) *cobra.Command {
	var open bool
	var addr string
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Watch the whole loop on a scratch repository",
		Long: "Watch the whole loop on a scratch repository: two scripted agents meet, one is stopped by the guard,\n" +
			"and a person approves its draft. It needs git, and leaves nothing behind.\n\n" +
			"With --open it adds a past and two team runs, whose model is a script, and serves the console until you interrupt it.",
		Example: "  abumi demo\n  abumi demo --open",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			self, err := os.Executable()
			if err != nil {
				return fmt.Errorf("find this executable: %w", err)
			}
			switch {
			case open:
				return app.OpenDemo(cmd.Context(), self, addr, app.Stdout, app.Stderr)
			case cmd.Flags().Changed("addr"):
				return fault.Invalid.Errorf("--addr is where the console is served: give --open too")
			}
			return app.Demo(cmd.Context(), self, app.Stdout)
		},
	}
	cmd.Flags().BoolVar(&open, "open", false, "fill every page of the console, and open it in a browser")
	cmd.Flags().StringVar(&addr, "addr", "127.0.0.1:0", "with --open, listen on `HOST:PORT`; port 0 is any that is free")
	return cmd
}
