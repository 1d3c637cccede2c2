package cli

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"abumi/internal/base/diag"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/core/adr"
	"abumi/internal/core/record"
	"abumi/internal/domain/project"
)

func adrCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "adr",
		Short:   "List the architecture decisions, or start a new one",
		Example: "  abumi adr list\n  abumi adr new \"Keep sessions in Redis\"",
	}
	cmd.AddCommand(adrListCommand(app), adrNewCommand(app))
	return cmd
}

type listedDecision struct {
	ID        string     `json:"id"`
	Path      string     `json:"path"`
	Title     string     `json:"title"`
	Status    adr.Status `json:"status"`
	RawStatus string     `json:"rawStatus"`
	Date      string     `json:"date"`
	Summary   string     `json:"summary"`
}

func adrListCommand(app *App) *cobra.Command {
	var status string
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the decisions with their status; only accepted ones bind",
		Example: "  abumi adr list\n  abumi adr list --status proposed --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			wanted, err := statusFlag(status)
			if err != nil {
				return err
			}
			p, r, err := openRecord(app)
			if err != nil {
				return err
			}
			all, err := r.Decisions.All()
			if err != nil {
				return err
			}
			var listed []listedDecision
			for _, d := range all {
				if wanted == "" || d.Status == wanted {
					listed = append(listed, listedDecision{d.ID, d.Path, d.Title, d.Status, d.RawStatus, d.Date, d.Summary})
				}
			}
			if err := screen(cmd.Context(), p, &listed); err != nil {
				return err
			}
			if app.JSON {
				return app.PrintJSON(struct {
					Decisions []listedDecision `json:"decisions"`
				}{listed})
			}
			if len(all) == 0 {
				app.Say("No decisions found. Start one with `abumi adr new TITLE`, or list their folders under \"adr\" in %s.", record.ConfigFile)
			}
			table := tabwriter.NewWriter(app.Stdout, 0, 0, 2, ' ', 0)
			for _, d := range listed {
				fmt.Fprintf(table, "%s\t%s\t%s (%s)\n", text.Line(d.ID), d.Status, d.Title, text.Line(d.Path))
			}
			return table.Flush()
		},
	}
	cmd.Flags().StringVar(&status, "status", "", "list only those with this status")
	return cmd
}

func adrNewCommand(app *App) *cobra.Command {
	var proposal adr.Proposal
	var status string
	cmd := &cobra.Command{
		Use:     "new TITLE",
		Short:   "Write a new decision in its folder's own style, and print its path",
		Example: "  abumi adr new \"Keep sessions in Redis\"\n  abumi adr new \"Handlers use no SQL\" --element handlers --status accepted",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			proposal.Title = strings.Join(args, " ")
			if proposal.Status, err = statusFlag(status); err != nil {
				return err
			}
			file, err := writeDecision(app, proposal)
			if err != nil {
				return err
			}
			if app.JSON {
				return app.PrintJSON(map[string]string{"path": file})
			}
			_, err = fmt.Fprintln(app.Stdout, file)
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&status, "status", string(adr.Proposed), "its status; only an accepted decision binds")
	flags.StringVar(&proposal.Context, "context", "", "why a decision is needed")
	flags.StringVar(&proposal.Decision, "decision", "", "what was decided")
	flags.StringSliceVar(&proposal.Elements, "element", nil, "an element that it is about (repeatable)")
	flags.StringVar(&proposal.Folder, "folder", "", "where it goes (default: the folder with the most decisions)")
	return cmd
}

func writeDecision(app *App, proposal adr.Proposal) (string, error) {
	p, r, err := openRecord(app)
	if err != nil {
		return "", err
	}
	for i, ref := range proposal.Elements {
		e, err := r.Model.Find(ref)
		if err != nil {
			return "", err
		}
		proposal.Elements[i] = e.ID
	}
	if proposal.Date = p.Now(); proposal.Folder != "" {
		if proposal.Folder, err = p.RelFromDir(proposal.Folder); err != nil {
			return "", err
		}
	}
	file, content, err := r.Decisions.Draft(proposal)
	if err != nil {
		return "", err
	}
	if err := p.Create(file, content); err != nil {
		return "", err
	}
	if after, err := p.Reopen().Record(); err == nil {
		if _, err := after.Decisions.At(file); err != nil {
			app.Say("abumi does not read this folder yet: list it under \"adr\" in %s.", record.ConfigFile)
		}
	}
	return file, nil
}

// openRecord returns the project and its record, which is empty but for its decisions if there is none.
func openRecord(app *App) (*project.Project, *record.Record, error) {
	p, err := app.Project()
	if err != nil {
		return nil, nil, err
	}
	r, err := p.Record()
	return p, r, err
}

func statusFlag(value string) (adr.Status, error) {
	var known []string
	for _, s := range adr.Statuses() {
		known = append(known, string(s))
	}
	if value = strings.ToLower(value); value != "" && !slices.Contains(known, value) {
		return "", fault.Invalid.Errorf("%q is not a status: %s", value, diag.Suggest(value, known))
	}
	return adr.Status(value), nil
}
