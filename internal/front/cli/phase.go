package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"abumi/internal/op"
)

func phaseCommand(app *App) *cobra.Command {
	var in op.PhaseInput
	cmd := &cobra.Command{Use: "phase", Short: "See the project's phase, and move it forward", Example: "  abumi phase show\n  abumi phase set build"}
	cmd.PersistentFlags().StringVar(&in.RunID, "run", "", "that of the run `ID`, not of the project")
	cmd.AddCommand(&cobra.Command{
		Use: "show", Short: "Show the phase, and those to come", Example: "  abumi phase show", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return show(cmd.Context(), app, op.GetPhaseState, in) },
	}, &cobra.Command{
		Use: "context", Short: "Print the phase's documents", Example: "  abumi phase context", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return show(cmd.Context(), app, op.GetContextForPhase, in) },
	}, &cobra.Command{
		Use: "set PHASE [NOTE...]", Short: "Enter a later phase; there is no way back", Example: `  abumi phase set build "The design is agreed."`, Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return show(cmd.Context(), app, op.SetPhaseState, op.SetPhaseInput{PhaseInput: in, Phase: args[0], Note: strings.Join(args[1:], " ")})
		},
	})
	return cmd
}
