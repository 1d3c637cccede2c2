package cli

import (
	"time"

	"github.com/spf13/cobra"

	"abumi/internal/domain/server/access"
	"abumi/internal/domain/server/audit"
	"abumi/internal/op"
)

func keyCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use: "key", Aliases: []string{"keys"}, Short: "Make, list and revoke the keys of a server",
		Example: "  abumi key create --scope write --owner ci\n  abumi key list",
	}
	cmd.AddCommand(keyCreateCommand(app), &cobra.Command{
		Use: "list", Short: "List the keys, without their secrets", Example: "  abumi key list", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return administer(cmd.Context(), app, op.ListKeys, struct{}{})
		},
	}, &cobra.Command{
		Use: "revoke ID", Short: "End a key at once, on every replica", Example: "  abumi key revoke k_4c2eab7xq3mf", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return administer(cmd.Context(), app, op.RevokeKey, op.KeyInput{ID: args[0]})
		},
	})
	return cmd
}

func keyCreateCommand(app *App) *cobra.Command {
	var in access.Grant
	cmd := &cobra.Command{
		Use:   "create --scope SCOPE",
		Short: "Make a key, and print it this once",
		Long: "Make a key, and print it this once. Give agents and CI write scope. Review scope adds what is a person's alone,\n" +
			"such as approving a change, and admin scope adds keys and projects.",
		Example: "  abumi key create --scope write --owner ci --project p_4c2eab7xq3mf --expires 90d",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			app.asAdmin()
			issued, err := run(cmd.Context(), app, op.CreateKey, in)
			if err != nil {
				return err
			}
			if isTerminal(app.Stderr) {
				app.Say("%s. It is not shown again:", issued.Key.Markdown())
			}
			return app.Print(issued)
		},
	}
	flags := cmd.Flags()
	flags.StringVar((*string)(&in.Scope), "scope", "", "its `SCOPE`: read, write, review or admin")
	flags.StringVar(&in.Owner, "owner", "", "the `NAME` of who answers for it (default: you)")
	flags.StringVar(&in.Name, "name", "", "what it is for, in `TEXT`")
	flags.StringSliceVar(&in.Projects, "project", nil, "the `ID` of a project that it is for (default: all)")
	flags.StringVar(&in.Expires, "expires", "", "`WHEN` it ends: a date, or a span such as 90d or 12h (default: never)")
	_ = cmd.MarkFlagRequired("scope") // fails only for a flag that does not exist
	return cmd
}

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
