package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"abumi/internal/adapter/llm"
	"abumi/internal/base/fault"
	"abumi/internal/core/model"
	"abumi/internal/core/rule"
	"abumi/internal/domain/architecture/discover"
	"abumi/internal/domain/architecture/discover/refine"
	"abumi/internal/domain/harness/setup"
	"abumi/internal/domain/oversight/checkpoint"
	"abumi/internal/domain/project"
)

type initFlags struct{ setup, here, print, ai bool }

func initCommand(app *App) *cobra.Command {
	var flags initFlags
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write the record from the code",
		Long: `Init derives a model from the project's modules, packages and imports, finds its
ADR folders, and writes starter rules that are true today and only warn.

It never overwrites a record, and changes no agent's behaviour without --setup.`,
		Example: "  abumi init --setup\n  abumi init --print\n  abumi init --here\n  abumi init --ai",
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
	cmd.Flags().BoolVar(&flags.ai, "ai", false, "have the language model of ABUMI_LLM_URL draft improvements, as a change request")
	cmd.MarkFlagsMutuallyExclusive("print", "setup")
	cmd.MarkFlagsMutuallyExclusive("print", "ai")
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
	Setup *setup.Report  `json:"setup,omitempty"`
	AI    *refine.Result `json:"ai,omitempty"`
}

func (r initResult) Markdown() string {
	page := r.Outcome.Markdown()
	if r.AI != nil {
		page += "\n\n" + strings.TrimSpace(r.AI.Markdown())
	}
	if r.Setup != nil {
		page += "\n\n" + r.Setup.Markdown()
	} else if len(r.Written) > 0 {
		page += "\n\nNext: read " + model.File + " and commit the record. `abumi setup` wires your coding agents."
	}
	return page
}

// initialise prints what was done even if a later step fails, since that stays done.
func initialise(ctx context.Context, app *App, p *project.Project, flags initFlags) (err error) {
	var client *llm.Client
	if flags.ai {
		if client, err = checkpoint.For(p, "", nil).Model(""); err != nil {
			return err
		}
	}
	var result initResult
	if result.Outcome, err = discover.Init(ctx, p); err != nil {
		return err
	}
	if flags.setup {
		result.Setup, err = wireFound(ctx, app, p.Reopen())
	}
	if flags.ai && err == nil {
		app.progress.begin("Asking the language model")
		var refined refine.Result
		if refined, err = refine.Draft(ctx, p.Reopen(), client); err == nil {
			result.AI = &refined
		}
	}
	if err := errors.Join(err, app.Print(result)); err != nil {
		return err
	}
	if result.Setup != nil && len(result.Setup.Changes) > 0 {
		offerModel(ctx, app)
	}
	return nil
}

// wireFound wires the clients that are in use. Where there is none it wires
// Claude Code, whose hook file Copilot CLI and Cursor run too.
func wireFound(ctx context.Context, app *App, p *project.Project) (*setup.Report, error) {
	report, err := wire(ctx, p, setup.Request{})
	if err != nil && fault.KindOf(err) == fault.NotFound {
		app.Say("Found no coding agent here, so Claude Code is wired. For another, run `abumi setup CLIENT`.")
		app.progress.begin("Wiring")
		report, err = wire(ctx, p, setup.Request{Clients: []string{"claude"}})
	}
	if err != nil {
		return nil, err
	}
	return &report, nil
}
