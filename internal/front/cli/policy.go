package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"abumi/internal/base/text"
	"abumi/internal/domain/oversight/checkpoint"
	"abumi/internal/op"
)

func policyCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "policy",
		Short:   "Explain what is allowed, and check the policy's files",
		Example: "  abumi policy explain 'git push --force'\n  abumi policy check",
	}
	cmd.AddCommand(policyExplainCommand(app), policyCheckCommand(app))
	return cmd
}

func policyExplainCommand(app *App) *cobra.Command {
	var in checkpoint.Inquiry
	cmd := &cobra.Command{
		Use:   "explain ['COMMAND']",
		Short: "Show the verdict on an action and the layer that decides it, or else each check and its owner",
		Example: "  abumi policy explain\n" +
			"  abumi policy explain 'cd api && git push -f'\n" +
			"  abumi policy explain --agent claude --read secrets/prices.csv\n" +
			"  abumi policy explain --endpoint model --text 'for CUST-004211'",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := app.Project()
			if err != nil {
				return err
			}
			if in.Dir = p.Dir; len(args) > 0 {
				in.Command = args[0]
			}
			return show(cmd.Context(), app, op.ExplainPolicy, in)
		},
	}
	flags := cmd.Flags()
	flags.StringVar((*string)(&in.Checkpoint), "at", "", "the `CHECKPOINT`: "+strings.Join(in.Checkpoint.Choices(), ", ")+" (default: by the other flags)")
	flags.StringVar(&in.Agent, "agent", "", "the `NAME` of a client, or of an agent of the team")
	flags.StringVar(&in.Team, "team", "", "the `TEAM` whose agent it is")
	flags.StringVar(&in.Tool, "tool", "", "the `NAME` of the tool")
	flags.StringVar(&in.Command, "command", "", "a shell command `LINE`, which is not run")
	flags.StringArrayVar(&in.Reads, "read", nil, "a `PATH` that is read")
	flags.StringArrayVar(&in.Writes, "write", nil, "a `PATH` that is written")
	flags.StringVar(&in.Endpoint, "endpoint", "", "a `NAME` in your settings, model, embeddings, or an address")
	flags.StringVar(&in.Text, "text", "", "the `TEXT` that crosses")
	return cmd
}

func policyCheckCommand(app *App) *cobra.Command {
	return &cobra.Command{
		Use:     "check",
		Short:   "Report the mistakes in the project's policy and in your settings",
		Example: "  abumi policy check",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			p, err := app.Project()
			if err != nil {
				return err
			}
			if err := checkpoint.Check(p); err != nil {
				return err
			}
			x, err := checkpoint.Explain(p, checkpoint.Inquiry{})
			if err != nil {
				return err
			}
			return app.Print(soundPolicy{x.Layers})
		},
	}
}

type soundPolicy struct {
	Layers []checkpoint.LayerState `json:"layers"`
}

func (s soundPolicy) Markdown() string {
	var page text.Page
	page.Paragraph("The policy has no mistakes.")
	page.List("", text.Strings(s.Layers))
	return page.String()
}
