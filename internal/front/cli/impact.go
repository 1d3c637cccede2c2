package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"abumi/internal/base/fault"
	"abumi/internal/core/tree"
	"abumi/internal/domain/loop/impact"
	"abumi/internal/domain/project"
	"abumi/internal/op"
)

func impactCommand(app *App) *cobra.Command {
	in := op.ImpactInput{Complete: true}
	cmd := &cobra.Command{
		Use:   "impact [ELEMENT | PATH...]",
		Short: "Show what depends on an element, files or a branch, and whom to tell",
		Example: "  abumi impact shop.store\n" +
			"  abumi impact store/users.go\n" +
			"  abumi impact --base origin/main   # what this branch changes\n" +
			"  abumi impact --branch feature     # what merging another would",
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			call, err := app.Call()
			if err != nil {
				return err
			}
			for _, arg := range args {
				if err := addSubject(&in.Request, call.Project, arg); err != nil {
					return err
				}
			}
			report, err := op.ImpactOf.Run(cmd.Context(), call, in)
			if err != nil {
				return err
			}
			return app.Print(report)
		},
	}
	cmd.Flags().StringVar(&in.Base, "base", "", "take the files changed since the work left `REF`; HEAD gives what is uncommitted")
	cmd.Flags().StringVar(&in.Branch, "branch", "", "take the files that merging `REF` would change")
	cmd.MarkFlagsMutuallyExclusive("base", "branch")
	return cmd
}

// addSubject takes a word for an element if the model has one of that name, and otherwise for a path.
// So store is the element, and store/ or ./store the folder.
func addSubject(request *impact.Request, p *project.Project, word string) error {
	rec, err := p.Record()
	if err != nil {
		return err
	}
	_, unknown := rec.Model.Find(word)
	if unknown == nil && request.Element != "" {
		return fault.Invalid.Errorf("%q and %q are both elements: ask about one at a time, or write ./%[2]s for a folder", request.Element, word)
	} else if unknown == nil {
		request.Element = word
		return nil
	}
	path, err := p.RelFromDir(word)
	if err != nil {
		return err
	}
	if p.Tree.Type(path) == tree.Missing && !strings.ContainsAny(word, `/\`) && p.HasRecord() {
		return unknown
	}
	request.Files = append(request.Files, path)
	return nil
}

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
