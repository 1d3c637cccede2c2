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
