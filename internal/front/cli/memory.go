package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/op"
)

func memoryCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "memory",
		Short:   "Review and curate what agents and people have written",
		Long:    "Review and curate memory. A MEMORY is an id or a title.",
		Example: "  abumi memory review\n  abumi memory retire m_4kstzanvatje",
	}
	cmd.AddCommand(
		memoryListCommand(app), memoryShowCommand(app), memoryReviewCommand(app), memoryMapCommand(app),
		memoryConfirmCommand(app), memorySupportCommand(app), memoryVerifyCommand(app), memoryEditCommand(app),
		memoryRetireCommand(app), memoryRestoreCommand(app), memoryEraseCommand(app), memoryWithdrawCommand(app),
		memoryReindexCommand(app),
	)
	return cmd
}

func memoryListCommand(app *App) *cobra.Command {
	var in op.ListMemoriesInput
	cmd := &cobra.Command{
		Use: "list", Short: "List memories, newest first", Example: "  abumi memory list --kind pitfall", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return show(cmd.Context(), app, op.ListMemories, in) },
	}
	flags := cmd.Flags()
	flags.StringVarP(&in.Element, "element", "e", "", "only memories on this element or inside it")
	flags.StringVarP(&in.Kind, "kind", "k", "", "only memories of this kind")
	flags.StringVar(&in.WrittenBy, "session", "", "only what the session with this `id` wrote")
	flags.BoolVarP(&in.All, "all", "a", false, "include the superseded and the retired")
	flags.IntVarP(&in.Limit, "limit", "n", 50, "the most memories to show")
	return cmd
}

func memoryShowCommand(app *App) *cobra.Command {
	return onOneMemory(app, op.ShowMemory, &cobra.Command{
		Use: "show MEMORY", Short: "Show a memory with its links, grounds and history",
		Example: `  abumi memory show "Header limit"`,
	})
}

// onOneMemory makes cmd run an operation on the memory that its argument names.
func onOneMemory[Out op.Result](app *App, operation op.Typed[op.MemoryRef, Out], cmd *cobra.Command) *cobra.Command {
	cmd.Args = cobra.ExactArgs(1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return show(cmd.Context(), app, operation, op.MemoryRef{Memory: args[0]})
	}
	return cmd
}

func memoryReviewCommand(app *App) *cobra.Command {
	var in op.ReviewInput
	cmd := &cobra.Command{
		Use: "review", Short: "List the memories that wait for a person", Example: "  abumi memory review", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return showAt(cmd.Context(), app, op.ReviewMemories, in, "memory")
		},
	}
	cmd.Flags().IntVarP(&in.Limit, "limit", "n", 50, "the most memories to show")
	return cmd
}

func memoryMapCommand(app *App) *cobra.Command {
	return &cobra.Command{
		Use: "map", Short: "Show what is known about each element, and where nothing is", Example: "  abumi memory map", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return showAt(cmd.Context(), app, op.KnowledgeMap, struct{}{}, "memory", "map")
		},
	}
}

func memoryReindexCommand(app *App) *cobra.Command {
	return &cobra.Command{
		Use: "reindex", Short: "Rebuild the index, and embed what the current model has not",
		Example: "  abumi memory reindex", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			p, err := app.Project()
			if err != nil {
				return err
			}
			if server, _ := p.Server(cmd.Context()); server != nil {
				app.Say("This is for the local store. The team server at %s keeps its own index up to date.", server.Address)
			}
			result, err := memory.Reindex(cmd.Context(), p, func(done, total int) {
				if isTerminal(app.Stderr) {
					fmt.Fprintf(app.Stderr, "Embedded %d of %d\r", done, total)
				}
			})
			if err != nil {
				return err
			}
			return app.Print(result)
		},
	}
}
