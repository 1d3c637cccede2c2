package cli

import (
	"os"

	"github.com/spf13/cobra"

	"abumi/internal/base/fault"
)

func hookCommand(app *App) *cobra.Command {
	return &cobra.Command{
		Use:   "hook CLIENT",
		Short: "Judge an event that an agent's client sends on standard input",
		Long: "Judge an event that an agent's client sends on standard input, and answer in its format.\n" +
			"CLIENT is claude, codex, gemini, cursor, copilot or opencode. `abumi setup` wires this.",
		Example: "  abumi hook claude < event.json",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := os.Chdir(app.Dir); err != nil {
				return fault.Invalid.Errorf("-C: %w", err)
			}
			return exitCode(app.Hook(args))
		},
	}
}
