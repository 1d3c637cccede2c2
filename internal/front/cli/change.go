package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"abumi/internal/base/fault"
	"abumi/internal/domain/architecture/change"
	"abumi/internal/domain/architecture/drift"
	"abumi/internal/op"
)

func changeCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use: "change", Aliases: []string{"changes"}, Short: "Review the changes that are proposed to the record",
		Example: "  abumi change list\n  abumi change show cr_4c2e\n  abumi change approve cr_4c2e",
	}
	cmd.AddCommand(changeListCommand(app), changeApproveCommand(app), changeRejectCommand(app), &cobra.Command{
		Use:     "show ID",
		Short:   "Show a request's diff, and what it would do to `abumi check`",
		Example: "  abumi change show cr_4c2e",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return showAt(cmd.Context(), app, op.GetChangeRequest, op.ChangeInput{ID: args[0]}, "inbox", "change", args[0])
		},
	})
	return cmd
}

func changeListCommand(app *App) *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the requests that wait for a person",
		Example: "  abumi change list --all",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			in := op.ListChangesInput{Status: change.Open}
			if all {
				in.Status = ""
			}
			return showAt(cmd.Context(), app, op.ListChangeRequests, in, "inbox")
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "list those that are closed too")
	return cmd
}

func changeApproveCommand(app *App) *cobra.Command {
	var in op.ApproveInput
	cmd := &cobra.Command{
		Use:     "approve ID",
		Short:   "Make a request's edits, in the work tree or on a branch",
		Example: "  abumi change approve cr_4c2e\n  abumi change approve cr_7hq2 --branch abumi/update-record",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			in.ID = args[0]
			return show(cmd.Context(), app, op.ApproveChangeRequest, in)
		},
	}
	cmd.Flags().StringVar(&in.Branch, "branch", "", "commit them to the branch `NAME`, and leave the work tree alone")
	return cmd
}

func changeRejectCommand(app *App) *cobra.Command {
	var reason string
	cmd := &cobra.Command{
		Use:     "reject ID [REASON...]",
		Short:   "Turn a request down, with a reason that later agents will see",
		Example: `  abumi change reject cr_4c2e --reason "Handlers must go through the service."`,
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return show(cmd.Context(), app, op.RejectChangeRequest, op.RejectInput{ID: args[0], Reason: reason + " " + strings.Join(args[1:], " ")})
		},
	}
	cmd.Flags().StringVarP(&reason, "reason", "m", "", "why, in `TEXT` for the next agent who thinks of it")
	return cmd
}

func driftCommand(app *App) *cobra.Command {
	var (
		ask     drift.Ask
		propose bool
		least   int
	)
	cmd := &cobra.Command{
		Use:     "drift",
		Short:   "See where the record and the code have come apart",
		Example: "  abumi drift\n  abumi drift --propose\n  abumi drift --propose --range v1.4.0..HEAD\n  abumi drift --fail-under 95   # exits with 1 below that score",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			var outcome drift.Outcome
			switch {
			case least < 0 || least > 100:
				err = fault.Invalid.Errorf("--fail-under cannot be %d: a score is from 0 to 100", least)
			case propose:
				outcome, err = run(cmd.Context(), app, op.ProposeDrift, ask)
			case ask != drift.Ask{}:
				err = fault.Invalid.Errorf("--range and --again say what to draft: add --propose")
			default:
				outcome.Report, err = run(cmd.Context(), app, op.GetDrift, struct{}{})
			}
			if err != nil {
				return err
			}
			return app.printOutcome(outcome, outcome.Score < least)
		},
	}
	cmd.Flags().BoolVar(&propose, "propose", false, "draft a change request that brings the record in line")
	cmd.Flags().StringVar(&ask.Range, "range", "", "draft only for what the merged commits `A..B` changed")
	cmd.Flags().BoolVar(&ask.Again, "again", false, "draft also the edits that have been rejected")
	cmd.Flags().IntVar(&least, "fail-under", 0, "exit with 1 if the score is below `N`")
	return cmd
}
