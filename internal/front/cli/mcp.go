package cli

import (
	"runtime/debug"

	"github.com/spf13/cobra"

	"abumi/internal/base/fault"
	"abumi/internal/op"
)

func mcpCommand(app *App) *cobra.Command {
	var profile string
	cmd := &cobra.Command{
		Use:     "mcp",
		Short:   "Serve the tools over MCP on standard input and output",
		Long:    "Serve the tools over MCP on standard input and output. An agent's client starts this; `abumi setup` tells it how.",
		Example: "  abumi mcp --profile full",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if p := op.Profile(profile); p != op.Coding && p != op.Full {
				return fault.Invalid.Errorf("--profile cannot be %q: use %s or %s", profile, op.Coding, op.Full)
			}
			collectAsUsual(app)
			return app.ServeMCP(cmd.Context(), app.Host, app.Dir, op.Profile(profile))
		},
	}
	cmd.Flags().StringVar(&profile, "profile", string(op.Coding), "the tools to offer: coding or full")
	return cmd
}

// collectAsUsual undoes the lazy garbage collection that suits a short run, and that would let a
// long-lived process grow to five times what it needs.
func collectAsUsual(app *App) {
	if app.Host.Getenv("GOGC") == "" {
		debug.SetGCPercent(100)
	}
}
