package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"abumi/internal/op"
)

func contextCommand(app *App) *cobra.Command {
	var in op.ContextInput
	cmd := &cobra.Command{
		Use:     "context TASK",
		Short:   "Show the briefing that an agent would get for a task",
		Example: `  abumi context "add rate limiting to the public API"`,
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			in.Task = strings.Join(args, " ")
			return show(cmd.Context(), app, op.FindRelevantContext, in)
		},
	}
	cmd.Flags().IntVar(&in.Limit, "limit", 5, "the most elements to show")
	return cmd
}

func planCommand(app *App) *cobra.Command {
	return &cobra.Command{
		Use:     "plan TASK",
		Short:   "Turn a request into steps by element, with constraints and risks",
		Example: `  abumi plan "let users close their account"`,
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return show(cmd.Context(), app, op.PlanWork, op.PlanInput{Task: strings.Join(args, " ")})
		},
	}
}

func sessionCommand(app *App) *cobra.Command {
	var in op.ListSessionsInput
	list := &cobra.Command{
		Use:     "list",
		Short:   "List the live sessions and the latest that ended",
		Example: "  abumi session list --active",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return showAt(cmd.Context(), app, op.ListWorkSessions, in, "fleet")
		},
	}
	list.Flags().BoolVar(&in.ActiveOnly, "active", false, "list only the live ones")
	cancel := &cobra.Command{
		Use:     "cancel ID",
		Short:   "End a session at once and release its leases",
		Example: "  abumi session cancel s_4c2e7hq3mzta",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return show(cmd.Context(), app, op.CancelWorkSession, op.SessionInput{SessionID: args[0]})
		},
	}
	cmd := &cobra.Command{Use: "session", Aliases: []string{"sessions"}, Short: "See who is at work, and free their leases", Example: list.Example}
	cmd.AddCommand(list, cancel)
	return cmd
}
