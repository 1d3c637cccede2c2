package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"abumi/internal/op"
)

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
