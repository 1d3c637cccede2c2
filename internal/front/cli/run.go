package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"abumi/internal/base/fault"
	"abumi/internal/op"
)

func runCommand(app *App) *cobra.Command {
	var resume string
	cmd := &cobra.Command{
		Use:   "run TEAM TASK...",
		Short: "Have a team of agents work on a task, on a branch of its own",
		Long: "Have a team of agents work on a task, on a branch of its own, and follow it. Nothing is merged before you approve it.\n\n" +
			"It exits with 0 when the run is done, with 3 when it waits for a person, and with 1 otherwise.",
		Example: "  abumi run feature \"Add rate limiting to the gateway\"   # exits with 3 at a question\n" +
			"  abumi run --resume r_4c2ekq7mzx3a                      # exits with 3 too, until that is answered",
		Args: func(_ *cobra.Command, args []string) error {
			switch {
			case resume != "" && len(args) > 0:
				return fault.Invalid.Errorf("a run that is resumed has its team and its task already: leave them out")
			case resume == "" && len(args) < 2:
				return fault.Invalid.Errorf("give a team and a task; `abumi team list` shows the teams")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			if resume != "" {
				return app.resumeRun(ctx, resume)
			}
			started, err := run(ctx, app, op.StartRun(), op.StartRunInput{Team: args[0], Task: strings.Join(args[1:], " ")})
			if err != nil {
				return err
			}
			app.Say("Run %s has started.", started.ID)
			app.pointAt(ctx, "runs", started.ID)
			return (&follower{App: app, id: started.ID, leads: true}).follow(ctx)
		},
	}
	cmd.Flags().StringVar(&resume, "resume", "", "go on with the run `ID`, from where it stopped")
	return cmd
}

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
