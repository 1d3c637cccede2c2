package cli

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"abumi/internal/domain/server/hosting"
	"abumi/internal/op"
)

func projectCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use: "project", Aliases: []string{"projects"}, Short: "Choose the repositories that a server follows",
		Example: "  abumi project add https://git.example.com/shop.git\n  abumi project list",
	}
	cmd.AddCommand(projectAddCommand(app), projectSyncCommand(app), &cobra.Command{
		Use: "list", Short: "List the projects, each with the commit in force", Example: "  abumi project list", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return administer(cmd.Context(), app, op.ListProjects, struct{}{})
		},
	}, &cobra.Command{
		Use: "remove ID", Short: "Stop serving a project, and keep its data", Example: "  abumi project remove p_4c2eab7xq3mf", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			err := administer(cmd.Context(), app, op.RemoveProject, op.RemoveInput{ID: args[0]})
			if err == nil {
				app.Say("It is no longer served. Its memory and sessions are kept, and are found again if it is added again.")
			}
			return err
		},
	})
	return cmd
}

func projectAddCommand(app *App) *cobra.Command {
	var in hosting.Source
	cmd := &cobra.Command{
		Use:   "add URL|PATH",
		Short: "Clone a repository and follow its default branch",
		Long: "Clone a repository and follow its default branch. Credentials in the URL are sealed and never shown.\n" +
			"Adding it again changes its credentials or its branch.",
		Example: "  abumi project add git@git.example.com:team/shop.git\n  abumi project add . --branch release",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			in.Source = args[0]
			if path, err := filepath.Abs(filepath.Join(app.Dir, in.Source)); err == nil && !filepath.IsAbs(in.Source) {
				if _, err := os.Stat(path); err == nil {
					in.Source = path
				}
			}
			return administer(cmd.Context(), app, op.AddProject, in)
		},
	}
	cmd.Flags().StringVar(&in.Branch, "branch", "", "follow the branch `NAME`")
	cmd.Flags().StringVar(&in.Folder, "folder", "", "the project's `PATH`, if it is not the top of the repository")
	return cmd
}

func projectSyncCommand(app *App) *cobra.Command {
	return &cobra.Command{
		Use:     "sync [ID]",
		Short:   "Fetch a project's branch now; fail if its tip cannot be put in force",
		Example: "  abumi project sync p_4c2eab7xq3mf",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			app.asAdmin()
			in := op.ProjectInput{ID: strings.Join(args, "")}
			return judge(cmd.Context(), app, op.SyncProject, in, func(s hosting.Status) bool { return s.Problem != "" })
		},
	}
}
