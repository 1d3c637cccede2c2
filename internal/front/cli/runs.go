package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	runs "abumi/internal/domain/teamwork/run"
	"abumi/internal/op"
)

func runsCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use: "runs", Short: "Follow, steer and answer team runs",
		Example: "  abumi runs list\n  abumi runs questions\n  abumi runs answer q_9f1c03be77d2 approve",
	}
	cmd.AddCommand(runsListCommand(app), runsFollowCommand(app), runsSteerCommand(app), runsAnswerCommand(app),
		ofOneRun("show", "Show a run's steps, gates, cost and open questions", func(ctx context.Context, id string) error {
			return showAt(ctx, app, op.GetRun, op.GetRunInput{ID: id}, "runs", id)
		}),
		ofOneRun("diff", "Print what a run has changed", app.printRunDiff),
		ofOneRun("retro", "Show what a run's gates caught, its loops, cost and escalations", func(ctx context.Context, id string) error {
			d, err := run(ctx, app, op.GetRun, op.GetRunInput{ID: id})
			if err != nil {
				return err
			}
			return app.Print(d.Retrospective)
		}),
		ofOneRun("cancel", "Stop a run for good; its work stays on its branch", func(ctx context.Context, id string) error {
			return show(ctx, app, op.CancelRun, op.RunInput{ID: id})
		}),
		&cobra.Command{
			Use: "questions", Short: "List what runs and policy have asked of a person", Example: "  abumi runs questions", Args: cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error {
				return showAt(cmd.Context(), app, op.ListQuestions, struct{}{}, "inbox")
			},
		},
		&cobra.Command{
			Use: "clean", Short: "Remove the worktrees of runs that are over; unmerged work stays on its branch", Example: "  abumi runs clean", Args: cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error { return show(cmd.Context(), app, op.CleanRuns, struct{}{}) },
		})
	return cmd
}

func ofOneRun(name, short string, do func(ctx context.Context, id string) error) *cobra.Command {
	return &cobra.Command{
		Use: name + " ID", Short: short, Example: "  abumi runs " + name + " r_4c2ekq7mzx3a", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return do(cmd.Context(), args[0]) },
	}
}

func runsFollowCommand(app *App) *cobra.Command {
	cmd := ofOneRun("follow", "Show a run's conversation, and stay until it waits or ends", func(ctx context.Context, id string) error {
		return (&follower{App: app, id: id}).follow(ctx)
	})
	cmd.Example += "   # exits with 3 if it waits for a person"
	return cmd
}

func runsListCommand(app *App) *cobra.Command {
	var in op.ListRunsInput
	cmd := &cobra.Command{
		Use: "list", Short: "List the latest runs", Example: "  abumi runs list --json", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return show(cmd.Context(), app, op.ListRuns, in) },
	}
	cmd.Flags().IntVar(&in.Limit, "limit", 0, "list at most `N` (by default, 50)")
	return cmd
}

func (a *App) printRunDiff(ctx context.Context, id string) error {
	d, err := run(ctx, a, op.GetRun, op.GetRunInput{ID: id, Diff: true})
	if err != nil {
		return err
	}
	if a.JSON {
		return a.PrintJSON(d.Diff)
	}
	patch := d.Diff.Patch
	if isTerminal(a.Stdout) {
		patch = text.Visible(patch)
	}
	if _, err = io.WriteString(a.Stdout, patch); d.Diff.Cut {
		a.Say("The patch is cut short. All of it: `git diff %s %s`.", d.Diff.Base, d.Diff.Commit)
	}
	return err
}

func runsSteerCommand(app *App) *cobra.Command {
	var in op.SteerRunInput
	cmd := &cobra.Command{
		Use: "steer ID MESSAGE...", Short: "Tell a run's agents something new", Args: cobra.MinimumNArgs(2),
		Example: `  abumi runs steer r_4c2ekq7mzx3a --to builder "Use the limiter that we already have."`,
		RunE: func(cmd *cobra.Command, args []string) error {
			in.ID, in.Message = args[0], strings.Join(args[1:], " ")
			return show(cmd.Context(), app, op.SteerRun, in)
		},
	}
	cmd.Flags().StringVar(&in.To, "to", "", "tell only the agent `NAME`")
	return cmd
}

func runsAnswerCommand(app *App) *cobra.Command {
	var later bool
	cmd := &cobra.Command{
		Use: "answer ID OPTION [NOTE...]", Short: "Answer a question, and go on with the run that waited for it", Args: cobra.MinimumNArgs(2),
		Long: "Answer a question, and go on with the run that waited for it, as `abumi run --resume` does and with its exit codes.\n" +
			"ID is the question's, or that of a run with one open question.",
		Example: "  abumi runs answer q_9f1c03be77d2 approve\n  abumi runs answer r_4c2ekq7mzx3a revise \"Keep the old flag working.\"   # exits with 3 at the next question",
		RunE: func(cmd *cobra.Command, args []string) error {
			return app.answer(cmd.Context(), op.AnswerInput{ID: args[0], Option: args[1], Note: strings.Join(args[2:], " ")}, later)
		},
	}
	cmd.Flags().BoolVar(&later, "later", false, "only record the answer")
	return cmd
}

func (a *App) answer(ctx context.Context, in op.AnswerInput, later bool) error {
	if strings.HasPrefix(in.ID, "r_") {
		d, err := run(ctx, a, op.GetRun, op.GetRunInput{ID: in.ID})
		if err != nil {
			return err
		}
		open := d.Open()
		if len(open) != 1 {
			return fault.Invalid.Errorf("run %s has %s: see `abumi runs questions`, and give a question's id", d.ID, text.Count(len(open), "open question"))
		}
		in.ID = open[0].ID
	}
	answered, err := run(ctx, a, op.AnswerQuestion, in)
	if err != nil {
		return err
	}
	if later || len(answered.Runs) != 1 || answered.Runs[0].Status == runs.Running {
		return a.Print(answered)
	}
	f, err := a.leadOn(ctx, answered.Runs[0].ID)
	if err != nil {
		return fmt.Errorf("the answer is recorded, but the run cannot be followed: %w", err)
	}
	return f.follow(ctx)
}
