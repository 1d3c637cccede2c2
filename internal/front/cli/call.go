package cli

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"abumi/internal/base/text"
	"abumi/internal/domain/checkpoint"
	"abumi/internal/op"
)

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
				if arguments, err = io.ReadAll(io.LimitReader(app.Stdin, op.MaxArguments+1)); err != nil {
					return fmt.Errorf("read the arguments: %w", err)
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
