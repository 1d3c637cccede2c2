package cli

import (
	"github.com/spf13/cobra"

	"abumi/internal/op"
)

func baselineCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "baseline",
		Short:   "Accept today's violations, so that only new ones fail",
		Example: "  abumi baseline create\n  abumi baseline prune",
	}
	cmd.AddCommand(&cobra.Command{
		Use:     "create [RULE...]",
		Short:   "Write the violations that there are now to .abumi/baseline.yaml",
		Long:    "Write the violations that there are now to .abumi/baseline.yaml. If rules are named, the entries of the others stay as they are.",
		Example: "  abumi baseline create\n  abumi baseline create no-cycles",
		Args:    cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, rules []string) error {
			return show(cmd.Context(), app, op.WriteBaseline, op.BaselineInput{Rules: rules})
		},
	}, &cobra.Command{
		Use:     "prune",
		Short:   "Drop the entries whose violations have been fixed",
		Example: "  abumi baseline prune",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return show(cmd.Context(), app, op.WriteBaseline, op.BaselineInput{PruneOnly: true})
		},
	})
	return cmd
}

func alertsCommand(app *App) *cobra.Command {
	var (
		in      op.AlertsInput
		propose bool
	)
	cmd := &cobra.Command{
		Use:     "alerts",
		Short:   "Sum up what the guard blocked and warned of, and what to tighten",
		Example: "  abumi alerts\n  abumi alerts --month 2027-01 --propose",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if propose {
				return show(cmd.Context(), app, op.ProposeFromAlerts, in)
			}
			return showAt(cmd.Context(), app, op.GetAlerts, in, "decisions", "alerts")
		},
	}
	cmd.Flags().StringVar(&in.Month, "month", "", "the month `YYYY-MM`, in UTC (default this one)")
	cmd.Flags().BoolVar(&propose, "propose", false, "draft a change request for each rule with recommendations")
	return cmd
}
