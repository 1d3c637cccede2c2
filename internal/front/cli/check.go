package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"abumi/internal/base/diag"
	"abumi/internal/base/fault"
	"abumi/internal/base/version"
	"abumi/internal/core/conformance"
	"abumi/internal/core/conformance/report"
	"abumi/internal/core/rule"
	"abumi/internal/domain/project"
	"abumi/internal/op"
)

type checkFlags struct {
	op.CheckInput
	format string
	failOn []string
}

func checkFormats() []string {
	return []string{"text", "json", "sarif", "github", "gitlab", "markdown"}
}

func checkCommand(app *App) *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Check the code against the rules",
		Long:  "Check the code against the rules. It exits with 1 if a critical or high rule is broken, and with 2 if the record cannot be read.",
		Example: "  abumi check\n" +
			"  abumi check api/ --json\n" +
			"  abumi check --base origin/main --format github   # in CI: only what the branch adds\n" +
			"  abumi check --staged                             # before a commit",
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := flags.settle(cmd, app.JSON); err != nil {
				return err
			}
			call, err := app.Call()
			if err != nil {
				return err
			}
			if flags.Paths, err = fromRoot(call.Project, paths); err != nil {
				return err
			}
			result, err := op.Check.Run(cmd.Context(), call, flags.CheckInput)
			if err != nil {
				return err
			}
			if err := printFindings(app, call.Project, &result.Report, flags.format); err != nil || !flags.fails(&result.Report) {
				return err
			}
			return errFailed
		},
	}
	cmd.Flags().StringVar(&flags.Base, "base", "", "report only what was added since the work left `REF`, judged by its record")
	cmd.Flags().BoolVar(&flags.Staged, "staged", false, "report only what the staged changes add")
	cmd.Flags().BoolVar(&flags.NoNewWaivers, "no-new-waivers", false, "with --base or --staged, let no waiver excuse the change that adds it")
	cmd.Flags().StringVar(&flags.format, "format", "text", "print as `FORMAT`: "+strings.Join(checkFormats(), ", "))
	cmd.Flags().StringSliceVar(&flags.failOn, "fail-on", nil, "also fail on these `WORDS`: medium, low, or a kind of notice such as stale-baseline")
	cmd.MarkFlagsMutuallyExclusive("base", "staged")
	return cmd
}

// settle checks the flags, and folds --json into the format.
func (f *checkFlags) settle(cmd *cobra.Command, json bool) error {
	switch f.format = strings.ToLower(f.format); {
	case !slices.Contains(checkFormats(), f.format):
		return fault.Invalid.Errorf("--format cannot be %q: %s", f.format, diag.Suggest(f.format, checkFormats()))
	case json && cmd.Flags().Changed("format") && f.format != "json":
		return fault.Invalid.Errorf("--json and --format %s disagree: leave one out", f.format)
	case json:
		f.format = "json"
	}
	if cmd.Flags().Changed("base") && strings.TrimSpace(f.Base) == "" {
		return fault.Invalid.Errorf("--base is empty: give a branch or commit, such as origin/main")
	}
	known := append(rule.Severity("").Choices(), conformance.NoticeKind("").Choices()...)
	for _, word := range f.failOn {
		if !slices.Contains(known, word) {
			return fault.Invalid.Errorf("--fail-on cannot be %q: %s", word, diag.Suggest(word, known))
		}
	}
	return nil
}

func (f *checkFlags) fails(r *conformance.Report) bool {
	return r.Errors() > 0 || slices.ContainsFunc(f.failOn, func(word string) bool {
		level := rule.Severity(word)
		return level.Rank() > 0 && slices.ContainsFunc(r.Findings, func(f conformance.Finding) bool { return f.Severity.AtLeast(level) }) ||
			slices.ContainsFunc(r.Notices, func(n conformance.Notice) bool { return string(n.Kind) == word })
	})
}

// fromRoot turns the paths that a person typed into those of the project's files and folders.
func fromRoot(p *project.Project, typed []string) ([]string, error) {
	var paths []string
	for _, path := range typed {
		rel, err := p.RelFromDir(path)
		if err == nil {
			rel, err = p.Existing(rel)
		}
		if err != nil {
			return nil, err
		}
		paths = append(paths, rel)
	}
	return paths, nil
}

func printFindings(app *App, p *project.Project, r *conformance.Report, format string) error {
	prefix := p.Prefix() // CI services want paths from the top of the repository
	switch format {
	case "json":
		return app.PrintJSON(r)
	case "sarif":
		return app.PrintJSON(report.SARIF(r, prefix, version.String()))
	case "gitlab":
		return app.PrintJSON(report.GitLab(r, prefix))
	case "markdown":
		_, err := fmt.Fprint(app.Stdout, report.Markdown(r))
		return err
	}
	defer app.Say("%s", report.Summary(r))
	if format == "github" {
		return report.GitHub(app.Stdout, r, prefix)
	}
	return report.Text(app.Stdout, r, isTerminal(app.Stdout) && p.Getenv("NO_COLOR") == "" && p.Getenv("TERM") != "dumb")
}
