package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"abumi/internal/base/fault"
	"abumi/internal/domain/interchange"
)

func exportCommand(app *App) *cobra.Command {
	var format, element string
	formats := strings.Join(interchange.Formats(), ", ")
	cmd := &cobra.Command{
		Use:     "export --format FORMAT",
		Short:   "Print the model as Structurizr DSL, a Mermaid chart, JSON or context for agents",
		Example: "  abumi export --format structurizr > workspace.dsl\n  abumi export --format mermaid --element shop.gateway\n  abumi export --format context > abumi.txt",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if format == "" && app.JSON {
				format = "json"
			} else if format == "" {
				return fault.Invalid.Errorf("give --format with one of %s", formats)
			}
			p, err := app.Project()
			if err != nil {
				return err
			}
			data, note, err := interchange.Export(p, format, element)
			if err != nil {
				return err
			}
			if note != "" {
				app.Say("%s", note)
			}
			_, err = app.Stdout.Write(data)
			return err
		},
	}
	cmd.Flags().StringVarP(&format, "format", "f", "", "one of "+formats)
	cmd.Flags().StringVar(&element, "element", "", "draw only this element and what it is related to (mermaid)")
	return cmd
}
