package cli

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"abumi/internal/base/diag"
	"abumi/internal/base/fault"
	"abumi/internal/domain/architecture/diagram"
	"abumi/internal/domain/architecture/interchange"
	"abumi/internal/op"
)

func exportCommand(app *App) *cobra.Command {
	var format, element string
	var page int
	known := append(interchange.Formats(), "svg")
	formats := strings.Join(known, ", ")
	cmd := &cobra.Command{
		Use:     "export --format FORMAT",
		Short:   "Print the model as Structurizr DSL, a Mermaid chart, an SVG picture, JSON or context for agents",
		Example: "  abumi export --format structurizr > workspace.dsl\n  abumi export --format mermaid --element shop.gateway\n  abumi export --format svg --element shop > shop.svg\n  abumi export --format context > abumi.txt",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch format = strings.ToLower(format); {
			case format == "" && app.JSON:
				format = "json"
			case format == "":
				return fault.Invalid.Errorf("give --format with one of %s", formats)
			case !slices.Contains(known, format):
				return fault.Invalid.Errorf("%q is not a format: %s", format, diag.Suggest(format, known))
			case page < 1:
				return fault.Invalid.Errorf("--page cannot be %d: the first is 1", page)
			case format == "svg":
				return exportPicture(cmd.Context(), app, diagram.Request{Inside: element, Page: page - 1})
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
			exported := string(data)
			if err := screen(cmd.Context(), p, &exported); err != nil {
				return err
			}
			_, err = io.WriteString(app.Stdout, exported)
			return err
		},
	}
	cmd.Flags().StringVarP(&format, "format", "f", "", "one of "+formats)
	cmd.Flags().StringVar(&element, "element", "", "draw only this element and what it is related to (mermaid, svg; . is the system context)")
	cmd.Flags().IntVar(&page, "page", 1, "the page `N` of a crowded view (svg)")
	return cmd
}

func exportPicture(ctx context.Context, app *App, view diagram.Request) error {
	call, err := app.Call()
	if err != nil {
		return err
	}
	if _, err := call.Project.RequireRecord(); err != nil {
		return err
	}
	picture, err := op.ExportDiagram.Run(ctx, call, view)
	if err != nil {
		return err
	}
	if picture.Folded+picture.Undrawn > 0 {
		app.Say("To stay readable, the picture leaves out boxes (%d) and relations (%d). See more with --element or --page.", picture.Folded, picture.Undrawn)
	}
	_, err = io.WriteString(app.Stdout, picture.SVG)
	return err
}
