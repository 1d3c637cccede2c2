package cli

import (
	"github.com/spf13/cobra"

	"abumi/internal/op"
)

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
