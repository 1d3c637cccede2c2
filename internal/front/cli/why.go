package cli

import (
	"github.com/spf13/cobra"

	"abumi/internal/op"
)

func whyCommand(app *App) *cobra.Command {
	return &cobra.Command{
		Use:     "why FILE",
		Short:   "Explain which element, owners, decisions and rules govern a file",
		Example: "  abumi why api/handlers/users.go\n  abumi why store/orders.go   # it need not exist yet",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := app.Project()
			if err != nil {
				return err
			}
			file, err := p.RelFromDir(args[0])
			if err != nil {
				return err
			}
			return show(cmd.Context(), app, op.ExplainFile, op.FileInput{File: file})
		},
	}
}
