package cli

import (
	"github.com/spf13/cobra"

	"abumi/internal/base/fault"
	"abumi/internal/domain/drift"
	"abumi/internal/op"
)

func driftCommand(app *App) *cobra.Command {
	var (
		ask     drift.Ask
		propose bool
		least   int
	)
	cmd := &cobra.Command{
		Use:     "drift",
		Short:   "See where the record and the code have come apart",
		Example: "  abumi drift\n  abumi drift --propose\n  abumi drift --propose --range v1.4.0..HEAD\n  abumi drift --fail-under 95",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			var outcome drift.Outcome
			switch {
			case propose:
				outcome, err = run(cmd.Context(), app, op.ProposeDrift, ask)
			case ask != drift.Ask{}:
				err = fault.Invalid.Errorf("--range and --again say what to draft: add --propose")
			default:
				outcome.Report, err = run(cmd.Context(), app, op.GetDrift, struct{}{})
			}
			if err == nil {
				err = app.Print(outcome)
			}
			if err == nil && outcome.Score < least {
				return errFailed
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&propose, "propose", false, "draft a change request that brings the record in line")
	cmd.Flags().StringVar(&ask.Range, "range", "", "draft only for what the merged commits `A..B` changed")
	cmd.Flags().BoolVar(&ask.Again, "again", false, "draft also the edits that have been rejected")
	cmd.Flags().IntVar(&least, "fail-under", 0, "exit with 1 if the score is below `N`")
	return cmd
}
