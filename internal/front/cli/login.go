package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"abumi/internal/base/fault"
	"abumi/internal/domain/server/login"
	"abumi/internal/domain/server/upload"
)

func loginCommand(app *App) *cobra.Command {
	var request login.Request
	cmd := &cobra.Command{
		Use:   "login [URL]",
		Short: "Join a team server, to share sessions, memory, alerts and changes",
		Long: "Join a team server. The key is read from a prompt or from standard input, and kept for your eyes only.\n" +
			"The server's projects use it from then on, and your others stay local. With no URL, check the latest login and learn of new projects.",
		Example: "  abumi login https://abumi.example.com\n  abumi login https://abumi.example.com < key.txt\n  abumi login --project p_4c2eab7xq3mf",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 { // the usual message would repeat the key
				return fault.Invalid.Errorf("give the address alone: the key is asked for, so that it stays out of your shell's history")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := app.Project()
			if err != nil {
				return err
			}
			if len(args) == 1 {
				request.Address = args[0]
			}
			request.Key = func() (string, error) { return app.askSecret(cmd.Context(), "Key: ") }
			joined, err := login.In(cmd.Context(), p, request)
			if err != nil {
				return err
			}
			return app.Print(joined)
		},
	}
	cmd.Flags().StringVar(&request.Project, "project", "", "the server's `ID` for this clone, if its record has none")
	cmd.Flags().BoolVar(&request.AllowHTTP, "allow-http", false, "send the key unencrypted, on a network that you trust")
	return cmd
}

func logoutCommand(app *App) *cobra.Command {
	return &cobra.Command{
		Use:     "logout [URL]",
		Short:   "Forget the key for a team server, or for all of them",
		Example: "  abumi logout\n  abumi logout https://abumi.example.com",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			left, err := login.Out(app.Host, strings.Join(args, ""))
			if err != nil {
				return err
			}
			return app.Print(left)
		},
	}
}

func uploadCommand(app *App) *cobra.Command {
	return &cobra.Command{
		Use:   "upload",
		Short: "Send the team server what this machine stored before it logged in",
		Long: "Send up the project's memories with their history, its open change requests and its alerts.\n" +
			"Nothing on the server is overwritten, so it is harmless to repeat. The exit code is 1 if the server refused something.",
		Example: "  abumi upload",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			call, err := app.Call()
			if err != nil {
				return err
			}
			report, err := upload.Send(cmd.Context(), call.Project, call.Caller.Name)
			if err != nil {
				return err
			}
			return app.printOutcome(report, len(report.Refused) > 0)
		},
	}
}
