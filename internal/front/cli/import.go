package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"abumi/internal/base/text"
	"abumi/internal/core/model"
	"abumi/internal/domain/architecture/change"
	"abumi/internal/domain/architecture/interchange"
	"abumi/internal/domain/project"
	"abumi/internal/op"
)

func importCommand(app *App) *cobra.Command {
	var printOnly bool
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Write the model from Structurizr, LikeC4 or Backstage",
		Long: `Import reads Structurizr DSL or JSON, LikeC4's JSON export, a Backstage catalogue
(a file, or a folder to search) or abumi's own JSON, and writes ` + model.File + `.

It proposes code paths and lists what it skipped. Where there is a model already,
it drafts what that lacks as a change request. It follows no script, plugin or URL.`,
		Example: "  abumi import workspace.dsl\n  abumi import . --print   # every catalog-info.yaml\n  abumi import likec4.json --print",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := app.Project()
			if err != nil {
				return err
			}
			imported, err := interchange.Import(p, args[0])
			if err == nil && !printOnly {
				if len(model.Files(p.Tree)) > 0 {
					return mergeImport(cmd.Context(), app, p, imported)
				}
				err = imported.Save(p)
			}
			switch {
			case err != nil:
				return err
			case app.JSON:
				return app.PrintJSON(imported)
			case printOnly:
				app.Say("%s", describeImport(imported))
				_, err = io.WriteString(app.Stdout, imported.YAML)
			default:
				_, err = fmt.Fprintf(app.Stdout, "%s\n\nWrote %s. Next: `abumi drift` compares it with the code.\n", describeImport(imported), model.File)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&printOnly, "print", false, "print the model and write nothing")
	return cmd
}

// mergedImport is an import with the draft that brings it into the model.
type mergedImport struct {
	*interchange.Imported
	change.Proposed
}

func (m mergedImport) Markdown() string {
	read := *m.Imported
	read.Proposed, read.WithoutCode = nil, nil // the draft has them, under the model's own ids
	return describeImport(&read) + "\n\n" + cmp.Or(m.Proposed.Markdown(), "The model has all of it already.")
}

func mergeImport(ctx context.Context, app *App, p *project.Project, imported *interchange.Imported) error {
	rec, err := p.RequireRecord()
	if err != nil {
		return err
	}
	result := mergedImport{Imported: imported}
	if operations := imported.Merge(rec.Model); len(operations) > 0 {
		result.Proposed, err = run(ctx, app, op.ProposeChange, op.ProposeInput{
			Title: "Import from " + imported.Format, Reason: "The imported model says this, and the record does not.", Operations: operations,
		})
		if err != nil {
			return err
		}
	}
	return app.Print(result)
}

func describeImport(im *interchange.Imported) string {
	lines := []string{fmt.Sprintf("Read %s and %s from %s.", text.Count(im.Elements, "element"), text.Count(im.Relationships, "relationship"), im.Format)}
	if len(im.Proposed) > 0 {
		lines = append(lines, "\nProposed code, to be checked:")
	}
	for _, p := range im.Proposed {
		lines = append(lines, fmt.Sprintf("  %s: %s (%s)", p.Element, text.Line(p.Code), p.Reason))
	}
	if len(im.WithoutCode) > 0 {
		lines = append(lines, "\nNo code found; add `code` to those that have some here:\n  "+strings.Join(im.WithoutCode, "\n  "))
	}
	if len(im.Skipped) > 0 {
		lines = append(lines, "\nSkipped:")
	}
	for _, skip := range im.Skipped {
		line := fmt.Sprintf("  %s: %s", text.Line(skip.String()), skip.What)
		if skip.Count > 1 {
			line += fmt.Sprintf(" (%d times)", skip.Count)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}
