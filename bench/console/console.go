// Package console times the console's pages in Chromium, on a large project.
package console

import (
	"context"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"abumi/bench/corpus"
	"abumi/bench/seed"
)

// Command returns the suite.
func Command() *cobra.Command {
	var s suite
	cmd := &cobra.Command{
		Use:   "console",
		Short: "Time each page of the console in Chromium, on a large project",
		Long: "Time each page of the console in Chromium, on a generated project. Run it from the repository's root,\n" +
			"with chromium and node on PATH, after `npm ci` in acceptance/console.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return s.run(cmd.Context(), cmd.OutOrStdout())
		},
	}
	cmd.Flags().IntVar(&s.elements, "elements", 2000, "the number of elements")
	cmd.Flags().IntVar(&s.sessions, "sessions", 500, "the number of live sessions")
	cmd.Flags().IntVar(&s.memories, "memories", 50_000, "the number of memories")
	cmd.Flags().IntVar(&s.rounds, "rounds", 5, "how often to load each page")
	cmd.Flags().StringVar(&s.work, "keep", "", "a `folder` in which to keep the project, its store and a screenshot of each page")
	return cmd
}

type suite struct {
	elements, sessions, memories, rounds int
	work                                 string
}

func (s suite) run(ctx context.Context, out io.Writer) error {
	work, leave, err := corpus.Workplace(s.work)
	defer leave()
	if err != nil {
		return err
	}
	abumi, err := corpus.Build(ctx, "abumi/cmd/abumi", work)
	if err != nil {
		return err
	}
	at := seed.Site{Root: filepath.Join(work, "large"), Home: filepath.Join(work, "home")}
	if err := s.seed(ctx, at); err != nil {
		return err
	}
	server, err := Serve(ctx, abumi, at)
	if err != nil {
		return err
	}
	defer server.Stop()
	visits, err := server.Browse(ctx, Pages(s.memories, "stale invoice cursor", "large.service00"), s.rounds, work)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "### The console\n\n%d elements, %d live sessions and %d memories. Times are in ms, until the content is painted.\n\n", s.elements, s.sessions, s.memories)
	fmt.Fprintln(out, "| Page | First visit to a new server | Median of later loads | Median of moves within the console |\n|---|--:|--:|--:|")
	for _, v := range visits {
		fmt.Fprintf(out, "| %s | %.0f | %.0f | %.0f |\n", v.Name, v.First, v.Load, v.Move)
	}
	return nil
}
