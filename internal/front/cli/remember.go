package cli

import (
	"context"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"abumi/internal/base/text"
	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/op"
)

func rememberCommand(app *App) *cobra.Command {
	var in op.RememberInput
	cmd := &cobra.Command{
		Use:   "remember TEXT…",
		Short: "Keep a fact for agents and teammates",
		Long: "Keep a fact that neither the code nor the model shows. Saying a known fact again confirms it.\n" +
			"Give - in place of the text to read it from standard input.",
		Example: `  abumi remember --kind pitfall --element ApiGateway "Headers over 8 KB are dropped."`,
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			call, err := app.Call()
			if err != nil {
				return err
			}
			if in.Content, err = memoryText(cmd.Context(), app, strings.Join(args, " ")); err != nil {
				return err
			}
			for i, file := range in.Files {
				if !filepath.IsAbs(file) {
					in.Files[i] = filepath.Join(call.Project.Dir, file)
				}
			}
			result, err := op.Remember.Run(cmd.Context(), call, in)
			if err != nil {
				return err
			}
			return app.Print(result)
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&in.Kind, "kind", "k", "", "note (the default), convention, pitfall, outcome or decision")
	flags.StringVarP(&in.Title, "title", "t", "", "a short name, by which other memories can [[link]] to it")
	flags.StringVarP(&in.Element, "element", "e", "", "the element that it is about; the whole project if none")
	flags.StringVar(&in.Supersedes, "supersedes", "", "the id or title of the `memory` that it replaces")
	flags.StringSliceVar(&in.Keywords, "keyword", nil, "other `words` that somebody might search for")
	flags.StringArrayVar(&in.Files, "file", nil, "a `file` that it is about; may be repeated")
	groundsFlags(cmd, &in.GroundsInput)
	return cmd
}

func groundsFlags(cmd *cobra.Command, in *op.GroundsInput) {
	flags := cmd.Flags()
	flags.StringArrayVar(&in.Evidence, "evidence", nil, "`text` that shows that it is true; may be repeated")
	flags.StringArrayVar(&in.Sources, "source", nil, "the tool `result` or trace behind the evidence; may be repeated")
	flags.StringArrayVar(&in.Objections, "objection", nil, "`text` that speaks against it; may be repeated")
	flags.StringArrayVar(&in.Unverified, "unverified", nil, "a `point` that has not been checked; may be repeated")
	flags.StringVar(&in.AppliesTo, "applies-to", "", "`where` it holds: versions, environments")
}

// memoryText returns given, or for "-" standard input, of which it reads enough to tell that it is too long.
func memoryText(ctx context.Context, app *App, given string) (string, error) {
	if given != "-" {
		return given, nil
	}
	data, err := app.readInput(ctx, 2*utf8.UTFMax*memory.MaxContent)
	return string(text.Decode(data)), err
}

func recallCommand(app *App) *cobra.Command {
	var in op.RecallInput
	cmd := &cobra.Command{
		Use:     "recall [QUERY…]",
		Short:   "Search what earlier work learned, by meaning, element or kind",
		Example: "  abumi recall rate limiting\n  abumi recall --element ApiGateway --kind pitfall",
		Args:    cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			in.Query = strings.Join(args, " ")
			return show(cmd.Context(), app, op.Recall, in)
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&in.Element, "element", "e", "", "only memories on this element, inside it or on what holds it")
	flags.StringVarP(&in.Kind, "kind", "k", "", "only this kind: note, convention, pitfall, outcome or decision")
	flags.IntVarP(&in.Limit, "limit", "n", 10, "the most memories to show")
	return cmd
}
