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
