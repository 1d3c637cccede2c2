package cli

import (
	"time"

	"github.com/spf13/cobra"

	"abumi/internal/domain/audit"
	"abumi/internal/op"
)

func auditCommand(app *App) *cobra.Command {
	var in audit.Query
	cmd := &cobra.Command{
		Use:     "audit",
		Short:   "Show who approved, cancelled, erased or changed access",
		Example: "  abumi audit --limit 200 --before 2030-01-31",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return administer(cmd.Context(), app, op.ListAudit, in) },
	}
	cmd.Flags().StringVar(&in.Project, "project", "", "show only the project with this `ID`")
	cmd.Flags().TimeVar(&in.Before, "before", time.Time{}, []string{time.DateOnly, time.RFC3339Nano}, "show only what is older than this date or `TIME`")
	cmd.Flags().IntVarP(&in.Limit, "limit", "n", 50, "show at most `N` entries, up to 1000")
	return cmd
}
