package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"abumi/internal/base/fault"
	"abumi/internal/core/model"
	"abumi/internal/core/rule"
	"abumi/internal/domain/discover"
	"abumi/internal/domain/project"
	"abumi/internal/domain/setup"
)

type initFlags struct{ setup, here, print bool }

func initCommand(app *App) *cobra.Command {
	var flags initFlags
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write the record from the code",
		Long: `Init derives a model from the project's modules, packages and imports, finds its
ADR folders, and writes starter rules that are true today and only warn.

It never overwrites a record, and changes no agent's behaviour without --setup.`,
		Example: "  abumi init --setup\n  abumi init --print\n  abumi init --here",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			open := app.Host.Open
			if flags.here {
				open = app.Host.OpenAt
			}
			p, err := open(app.Dir)
			if err != nil {
				return err
			}
			if flags.print {
				return printDerived(cmd.Context(), app, p)
			}
			return initialise(cmd.Context(), app, p, flags)
		},
	}
	cmd.Flags().BoolVar(&flags.setup, "setup", false, "also wire the coding agents that are installed or in use here")
	cmd.Flags().BoolVar(&flags.here, "here", false, "make this folder a project of its own inside a larger repository")
	cmd.Flags().BoolVar(&flags.print, "print", false, "print the model and the rules, and write nothing")
	cmd.MarkFlagsMutuallyExclusive("print", "setup")
	return cmd
}

func printDerived(ctx context.Context, app *App, p *project.Project) error {
	derived, err := discover.Derive(ctx, p)
	if err != nil {
		return err
	}
	if app.JSON {
		return app.PrintJSON(map[string]string{"model": string(derived.Model), "rules": string(derived.Rules)})
	}
	_, err = fmt.Fprintf(app.Stdout, "# %s\n%s---\n# %s\n%s", model.File, derived.Model, rule.File, derived.Rules)
	return err
}

// initResult is all that one run of init did.
type initResult struct {
	discover.Outcome
	Setup *setup.Report `json:"setup,omitempty"`
}

func (r initResult) Markdown() string {
	page := r.Outcome.Markdown()
	if r.Setup != nil {
		page += "\n\n" + r.Setup.Markdown()
	} else if len(r.Written) > 0 {
		page += "\n\nNext: read " + model.File + " and commit the record. `abumi setup` wires your coding agents."
	}
	return page
}

// initialise prints what was done even if a later step fails, since that stays done.
func initialise(ctx context.Context, app *App, p *project.Project, flags initFlags) error {
	outcome, err := discover.Init(ctx, p)
	if err != nil {
		return err
	}
	result := initResult{Outcome: outcome}
	if flags.setup {
		var report setup.Report
		if report, err = wire(ctx, p.Reopen(), setup.Request{}); err == nil {
			result.Setup = &report
		} else if fault.KindOf(err) == fault.NotFound {
			app.Say("%s", describe(err))
			err = nil
		}
	}
	if printErr := app.Print(result); printErr != nil {
		return printErr
	}
	if result.Setup != nil && len(result.Setup.Changes) > 0 {
		offerModel(ctx, app)
	}
	return err
}
