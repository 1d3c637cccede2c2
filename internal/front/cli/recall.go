package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"abumi/internal/op"
)

func recallCommand(app *App) *cobra.Command {
	var in op.RecallInput
	cmd := &cobra.Command{
		Use:     "recall [QUERY…]",
		Short:   "Search what earlier work learned, by meaning, element or kind",
		Example: "  abumi recall rate limiting\n  abumi recall --element ApiGateway --kind pitfall",
		Args:    cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			in.Query = strings.Join(args, " ")
			return show(cmd.Context(), app, op.Recall, in)
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&in.Element, "element", "e", "", "only memories on this element, inside it or on what holds it")
	flags.StringVarP(&in.Kind, "kind", "k", "", "only this kind: note, convention, pitfall, outcome or decision")
	flags.IntVarP(&in.Limit, "limit", "n", 10, "the most memories to show")
	return cmd
}
