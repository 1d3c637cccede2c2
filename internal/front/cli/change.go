package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"abumi/internal/domain/change"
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
		Example: "  abumi change approve cr_4c2e\n  abumi change approve cr_4c2e --branch abumi/update-record",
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
