package cli

import (
	"github.com/spf13/cobra"

	"abumi/internal/base/version"
)

// rootCommand builds the command tree. It calls started once the command line has been accepted.
func rootCommand(app *App, started func()) *cobra.Command {
	root := &cobra.Command{
		Use:           "abumi",
		Short:         "Keep coding agents on your team's architecture",
		Example:       "  abumi demo           # watch the whole loop on a scratch repository\n  abumi init --setup   # start on your own",
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			if err := cmd.ValidateRequiredFlags(); err != nil {
				return err
			}
			if err := cmd.ValidateFlagGroups(); err != nil {
				return err
			}
			started()
			return nil
		},
	}
	root.SetIn(app.Stdin)
	root.SetOut(app.Stdout)
	root.SetErr(app.Stderr)
	root.PersistentFlags().StringVarP(&app.Dir, "directory", "C", ".", "run as if started in `DIR`")
	root.PersistentFlags().BoolVar(&app.JSON, "json", false, "print data as JSON")

	group := func(title string, commands ...func(*App) *cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, build := range commands {
			cmd := build(app)
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	group("Start", demoCommand, initCommand, setupCommand, doctorCommand)
	group("Check the code", checkCommand, baselineCommand, graphCommand, alertsCommand)
	group("Work", contextCommand, planCommand, impactCommand, whyCommand, sessionCommand)
	group("Keep the record true", driftCommand, changeCommand, adrCommand, importCommand, exportCommand)
	group("Memory", rememberCommand, recallCommand, memoryCommand, vaultCommand, modelCommand)
	group("Agent teams", runCommand, runsCommand, teamCommand, phaseCommand)
	group("Account for it", policyCommand, traceCommand, auditCommand)
	group("Team server", serveCommand, keyCommand, projectCommand, loginCommand, logoutCommand, uploadCommand)
	group("Keep the data", backupCommand, restoreCommand, storeCommand)
	group("For agents", mcpCommand, hookCommand, callCommand)
	root.AddCommand(versionCommand(app))
	mendHelp(root)
	return root
}

func versionCommand(app *App) *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Example: "  abumi version", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if app.JSON {
				return app.PrintJSON(map[string]string{"version": version.String()})
			}
			cmd.Println("abumi", version.String())
			return nil
		},
	}
}
