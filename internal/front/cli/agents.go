package cli

import (
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"abumi/internal/adapter/client/roster"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/domain/oversight/checkpoint"
	"abumi/internal/op"
)

func mcpCommand(app *App) *cobra.Command {
	var profile string
	cmd := &cobra.Command{
		Use:     "mcp",
		Short:   "Serve the tools over MCP on standard input and output",
		Long:    "Serve the tools over MCP on standard input and output. An agent's client starts this; `abumi setup` tells it how.",
		Example: "  abumi mcp --profile full",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if p := op.Profile(profile); p != op.Coding && p != op.Full {
				return fault.Invalid.Errorf("--profile cannot be %q: use %s or %s", profile, op.Coding, op.Full)
			}
			app.settleIn()
			return app.ServeMCP(cmd.Context(), app.Host, app.Dir, op.Profile(profile))
		},
	}
	cmd.Flags().StringVar(&profile, "profile", string(op.Coding), "the tools to offer: coding or full")
	return cmd
}

func hookCommand(app *App) *cobra.Command {
	return &cobra.Command{
		Use:   "hook CLIENT",
		Short: "Judge an event that an agent's client sends on standard input",
		Long: "Judge an event that an agent's client sends on standard input, and answer in its format.\n" +
			"`abumi setup` wires this.\n\nClients: " + strings.Join(roster.Names(), ", "),
		Example: "  abumi hook claude < event.json",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			app.progress.end() // the terminal is the client's
			if err := os.Chdir(app.Dir); err != nil {
				return fault.Invalid.Errorf("-C: %w", err)
			}
			return exitCode(app.Hook(args))
		},
	}
}

func callCommand(app *App) *cobra.Command {
	return &cobra.Command{
		Use:   "call [TOOL [JSON]]",
		Short: "Call any tool that an agent can, and print its structured result",
		Long: "Call any tool of the full MCP profile and print its structured result. With no tool, list them.\n" +
			"Give - in place of the JSON to read it from standard input.",
		Example: `  abumi call start_work_session '{"task": "add rate limiting", "agentName": "ci"}'`,
		Args:    cobra.MaximumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return listTools(app)
			}
			tool, err := op.Tool(args[0])
			if err != nil {
				return err
			}
			var arguments []byte
			if len(args) == 2 {
				arguments = []byte(args[1])
			}
			if string(arguments) == "-" {
				if arguments, err = app.readInput(cmd.Context(), op.MaxArguments+1); err != nil {
					return err
				}
			}
			p, err := app.Project()
			if err != nil {
				return err
			}
			caller := op.Caller{Name: checkpoint.AnyAgent, Shell: checkpoint.AgentAround(p.Getenv)}
			result, err := tool.Invoke(cmd.Context(), &op.Call{Project: p, Caller: caller}, arguments)
			if err != nil {
				return err
			}
			return app.PrintJSON(result)
		},
	}
}

func listTools(app *App) error {
	table := tabwriter.NewWriter(app.Stdout, 0, 0, 2, ' ', 0)
	var tools []map[string]any
	for _, o := range op.Offered(op.Full) {
		tools = append(tools, map[string]any{"name": o.Name, "description": o.Summary, "inputSchema": o.Input()})
		fmt.Fprintf(table, "%s\t%s\n", o.Name, text.Clip(o.Summary, 90))
	}
	if app.JSON {
		return app.PrintJSON(map[string]any{"tools": tools})
	}
	return table.Flush()
}
