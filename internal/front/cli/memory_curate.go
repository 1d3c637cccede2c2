package cli

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"abumi/internal/base/fault"
	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/op"
)

func memoryConfirmCommand(app *App) *cobra.Command {
	return &cobra.Command{
		Use: "confirm MEMORY", Short: "Say that a memory is still true, and clear its marks",
		Example: `  abumi memory confirm "Header limit"`, Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return show(cmd.Context(), app, op.ConfirmMemory, op.ConfirmInput{MemoryRef: op.MemoryRef{Memory: args[0]}})
		},
	}
}

func memorySupportCommand(app *App) *cobra.Command {
	return withGrounds(app, op.SupportMemory, &cobra.Command{
		Use: "support MEMORY", Short: "Add evidence or a doubt to a memory, or answer one",
		Example: `  abumi memory support "Header limit" --objection "Staging lets 16 KB through"`,
	})
}

func memoryVerifyCommand(app *App) *cobra.Command {
	return withGrounds(app, op.VerifyMemory, &cobra.Command{
		Use: "verify MEMORY", Short: "Mark a memory as verified",
		Long: "Mark a memory as verified. It needs evidence, the tool result or trace behind that, where it\n" +
			"applies, and an answer to each doubt. Give here what it lacks. It still does not bind: that takes an ADR.",
		Example: `  abumi memory verify "Header limit" --applies-to production --answer "1=Staging has no proxy"`,
	})
}

// withGrounds makes cmd run an operation that takes grounds and answers.
func withGrounds(app *App, operation op.Typed[op.SupportInput, memory.Changed], cmd *cobra.Command) *cobra.Command {
	var (
		in      op.SupportInput
		answers []string
	)
	groundsFlags(cmd, &in.GroundsInput)
	cmd.Flags().StringArrayVar(&answers, "answer", nil, "`N=TEXT` answers doubt N, as show numbers them; may be repeated")
	cmd.Args = cobra.ExactArgs(1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		in.Memory = args[0]
		for _, given := range answers {
			number, answer, found := strings.Cut(given, "=")
			doubt, err := strconv.Atoi(strings.TrimSpace(number))
			if !found || err != nil {
				return fault.Invalid.Errorf(`--answer %q names no doubt: write --answer "1=TEXT"`, given)
			}
			in.Answers = append(in.Answers, memory.Answer{Doubt: doubt, Answer: answer})
		}
		return show(cmd.Context(), app, operation, in)
	}
	return cmd
}

func memoryEditCommand(app *App) *cobra.Command {
	var (
		kind, title, content, element string
		keywords                      []string
	)
	cmd := &cobra.Command{
		Use: "edit MEMORY", Short: "Change a memory; the old text stays in its history",
		Example: `  abumi memory edit "Header limit" --content "Headers over 16 KB are dropped."`, Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if content, err = memoryText(cmd.Context(), app, content); err != nil {
				return err
			}
			return show(cmd.Context(), app, op.EditMemory, op.EditMemoryInput{
				MemoryRef: op.MemoryRef{Memory: args[0]},
				Kind:      ifGiven(cmd, "kind", memory.Kind(kind)),
				Title:     ifGiven(cmd, "title", title),
				Content:   ifGiven(cmd, "content", content),
				Keywords:  ifGiven(cmd, "keyword", keywords),
				Element:   ifGiven(cmd, "element", element),
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&kind, "kind", "k", "", "the new kind")
	flags.StringVarP(&title, "title", "t", "", "the new title")
	flags.StringVar(&content, "content", "", "the new `text`, or - to read it from standard input")
	flags.StringSliceVar(&keywords, "keyword", nil, "the new `keywords`")
	flags.StringVarP(&element, "element", "e", "", `the new element, or "" for the whole project`)
	cmd.MarkFlagsOneRequired("kind", "title", "content", "keyword", "element")
	return cmd
}

func ifGiven[T any](cmd *cobra.Command, flag string, value T) *T {
	if !cmd.Flags().Changed(flag) {
		return nil
	}
	return &value
}

func memoryRetireCommand(app *App) *cobra.Command {
	return onOneMemory(app, op.RetireMemory, &cobra.Command{
		Use: "retire MEMORY", Short: "Take a memory out of search; it stays in history",
		Example: `  abumi memory retire "Header limit"`,
	})
}

func memoryRestoreCommand(app *App) *cobra.Command {
	return onOneMemory(app, op.RestoreMemory, &cobra.Command{
		Use: "restore MEMORY", Short: "Bring a retired or superseded memory back into search",
		Example: `  abumi memory restore "Header limit"`,
	})
}

func memoryEraseCommand(app *App) *cobra.Command {
	var sure bool
	cmd := &cobra.Command{
		Use: "erase MEMORY", Short: "Destroy a memory's text, history and vector for good",
		Example: "  abumi memory erase m_4kstzanvatje", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ref := op.MemoryRef{Memory: args[0]}
			if !sure && isTerminal(app.Stdin) {
				found, err := run(cmd.Context(), app, op.ShowMemory, ref)
				if err != nil {
					return err
				}
				if yes, err := app.confirm(cmd.Context(), found.Memory.Line(200)+"\nErase it for good?"); !yes {
					return cmp.Or[error](err, errFailed)
				}
				app.progress.begin("Erasing")
				ref.Memory = found.Memory.ID
			}
			return show(cmd.Context(), app, op.EraseMemory, ref)
		},
	}
	cmd.Flags().BoolVarP(&sure, "yes", "y", false, "do not ask")
	return cmd
}

func memoryWithdrawCommand(app *App) *cobra.Command {
	return &cobra.Command{
		Use: "withdraw SESSION", Short: "Retire all that one session wrote, and bring back what it superseded",
		Example: "  abumi memory list --session s_7hq2m4xkw3ab\n  abumi memory withdraw s_7hq2m4xkw3ab", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return show(cmd.Context(), app, op.WithdrawMemories, op.WithdrawInput{SessionID: args[0]})
		},
	}
}
