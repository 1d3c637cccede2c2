package cli

import (
	"bufio"
	"fmt"

	"github.com/spf13/cobra"

	"abumi/internal/base/text"
	"abumi/internal/core/graph"
	"abumi/internal/core/scan"
	"abumi/internal/core/tree"
)

type graphResult struct {
	Edges   []*scan.Edge `json:"edges"`
	Skipped []graph.Skip `json:"skipped"`
	Flaws   []graph.Flaw `json:"badSettings"`
}

func graphCommand(app *App) *cobra.Command {
	return &cobra.Command{
		Use:     "graph [PATH...]",
		Short:   "List every import, and where it leads",
		Long:    "List every import, and where it leads: to a file of the project, to an outside package, or nowhere that can be found. It needs no record.",
		Example: "  abumi graph api/\n  abumi graph --json",
		Args:    cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, typed []string) error {
			p, err := app.Project()
			if err != nil {
				return err
			}
			paths, err := fromRoot(p, typed)
			if err != nil {
				return err
			}
			if _, err := p.Config(); err != nil { // it says what to leave out
				return err
			}
			g, err := p.Graph(cmd.Context())
			if err != nil {
				return err
			}
			result := graphUnder(g, paths)
			result.Flaws = p.Scanner().Flaws()
			if app.JSON {
				return app.PrintJSON(result)
			}
			return printGraph(app, result)
		},
	}
}

func graphUnder(g *graph.Graph, paths []string) (result graphResult) {
	for _, f := range g.Files {
		if tree.Under(f.Path, paths) {
			for i := range f.Edges {
				result.Edges = append(result.Edges, &f.Edges[i])
			}
		}
	}
	for _, skip := range g.Skipped {
		if tree.Under(skip.Path, paths) {
			result.Skipped = append(result.Skipped, skip)
		}
	}
	return result
}

func printGraph(app *App, result graphResult) error {
	out := bufio.NewWriter(app.Stdout)
	for _, e := range result.Edges {
		line := fmt.Sprintf("%s:%d: %s -> %s", e.File, e.Line, e.Import, e.Target)
		if e.Unresolved {
			line += "(unresolved)"
		} else if e.External != "" {
			line += "package:" + e.External
		}
		if e.Kind != scan.Static {
			line += " (" + string(e.Kind) + ")"
		}
		fmt.Fprintln(out, text.Line(line))
	}
	err := out.Flush()
	for _, skip := range result.Skipped {
		app.Say("%s", text.Line(skip.Error()))
	}
	for _, flaw := range result.Flaws {
		app.Say("%s", text.Line(flaw.String()))
	}
	return err
}
