package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"abumi/internal/core/team"
	"abumi/internal/domain/teamwork/teams"
	"abumi/internal/op"
)

func teamCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use: "team", Aliases: []string{"teams"}, Short: "Design, check and explain agent teams",
		Example: "  abumi team list\n  abumi team new notes\n  abumi team explain feature",
	}
	cmd.AddCommand(teamNewCommand(app), teamCheckCommand(app), teamTrustCommand(app), &cobra.Command{
		Use: "list", Short: "List the project's teams and the built-in ones", Example: "  abumi team list", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return show(cmd.Context(), app, op.ListTeams, struct{}{}) },
	}, &cobra.Command{
		Use: "explain TEAM", Short: "Show which context reaches each agent and tool", Example: "  abumi team explain feature", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return show(cmd.Context(), app, op.ExplainTeam(), op.TeamInput{Team: args[0]})
		},
	})
	return cmd
}

func teamNewCommand(app *App) *cobra.Command {
	var from string
	cmd := &cobra.Command{
		Use:     "new NAME",
		Short:   "Write a team file, by answering questions on the nine steps of its design",
		Example: "  abumi team new notes\n  abumi team new feature --from feature   # a copy of the built-in team, to edit",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := app.Project()
			if err != nil {
				return err
			}
			file, err := teams.Create(p, args[0], func() ([]byte, error) {
				if from == "" {
					return interview(cmd.Context(), app)
				}
				source, err := team.Find(p.Tree, from)
				return []byte(source.Content), err
			})
			if err != nil {
				return err
			}
			if app.JSON {
				return app.PrintJSON(map[string]string{"path": file})
			}
			app.Say("Wrote %s. Next: `abumi team check %s`, then `abumi run %[2]s TASK`.", file, args[0])
			return nil
		},
	}
	cmd.Flags().StringVar(&from, "from", "", "copy `TEAM`, and ask nothing")
	return cmd
}

// interview asks on standard error and reads a line for each answer. Past the end of input, each is the usual one.
func interview(ctx context.Context, app *App) ([]byte, error) {
	var failure error // after which the rest is neither asked nor kept
	file, err := teams.Interview(teams.Person{
		Tell: func(heading string) {
			if failure == nil {
				app.Say("\n%s", heading)
			}
		},
		Ask: func(question, usual string) (answer string) {
			if failure != nil {
				return ""
			}
			if usual != "" {
				question += " [" + usual + "]"
			}
			if answer, failure = app.ask(ctx, "  "+question+"\n  > "); !isTerminal(app.Stdin) {
				app.Say("%s", answer)
			}
			return answer
		},
	})
	return file, cmp.Or(failure, err)
}

func teamCheckCommand(app *App) *cobra.Command {
	return &cobra.Command{
		Use: "check [TEAM]", Short: "Hold a team against the design checklist", Example: "  abumi team check notes", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return judge(cmd.Context(), app, op.CheckTeam(), op.CheckTeamInput{Team: strings.Join(args, "")}, teams.Reviews.Failed)
		},
	}
}

func teamTrustCommand(app *App) *cobra.Command {
	var revoke bool
	cmd := &cobra.Command{
		Use: "trust TEAM", Short: "Let the server run a team file as you have it here", Example: "  abumi team trust notes", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := app.Project()
			if err != nil {
				return err
			}
			source, err := team.Find(p.Tree, args[0])
			if err != nil {
				return err
			}
			return show(cmd.Context(), app, op.TrustTeam, op.TrustInput{Team: source.Name, Digest: source.Digest(), Revoke: revoke})
		},
	}
	cmd.Flags().BoolVar(&revoke, "revoke", false, "take the trust back")
	return cmd
}
