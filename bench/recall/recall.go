// Package recall measures how well and how fast the ranker finds notes.
package recall

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"abumi/internal/adapter/embed"
	"abumi/internal/domain/project"
)

type options struct {
	data, japanese, unrelated, reference, cache string
	paraphrases                                 []string
	sizes                                       []int
}

// Command returns the suite.
func Command() *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "recall --data DIR",
		Short: "Find paraphrases and duplicate bug reports, with the model and without",
		Long: "Find paraphrases and duplicate bug reports, with the model and without. Run `abumi model pull` first.\n" +
			"DIR holds hadoop-reports.jsonl (from GitBugs: id, title, text, duplicates) and paraphrases.json\n" +
			`({"english": [{"query", "note"}], "japanese": [the same pairs in Japanese]}).`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return o.run(cmd.Context(), cmd.OutOrStdout()) },
	}
	flags := cmd.Flags()
	flags.StringVar(&o.data, "data", "", "the folder of the data")
	flags.StringSliceVar(&o.paraphrases, "paraphrases", nil, "further sets of paraphrases")
	flags.StringVar(&o.japanese, "japanese", "", "real Japanese notes, one a line, to hide the Japanese paraphrases among")
	flags.StringVar(&o.unrelated, "unrelated", "", "queries, one a line, that no bug report answers")
	flags.StringVar(&o.reference, "reference", "", "the output of bench/recall/reference.py, to check the model against")
	flags.StringVar(&o.cache, "cache", "", "a file that keeps vectors between runs")
	flags.IntSliceVar(&o.sizes, "sizes", []int{10_000, 100_000}, "the numbers of notes to time")
	_ = cmd.MarkFlagRequired("data") // the flag exists
	return cmd
}

func (o options) run(ctx context.Context, out io.Writer) (err error) {
	home, err := (&project.Host{Getenv: os.Getenv}).Home()
	if err != nil {
		return err
	}
	embedder, err := embed.Open(home, os.Getenv)
	if err != nil {
		return err
	}
	c, err := openCorpus(embedder, o.cache)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.save()) }()
	if err := c.load(ctx, filepath.Join(o.data, "hadoop-reports.jsonl"), o.japanese); err != nil {
		return err
	}
	for _, path := range append([]string{filepath.Join(o.data, "paraphrases.json")}, o.paraphrases...) {
		if err := c.findParaphrases(ctx, out, path); err != nil {
			return err
		}
	}
	if err := c.findDuplicates(ctx, out); err != nil {
		return err
	}
	if err := c.findNothing(ctx, out, o.unrelated); err != nil {
		return err
	}
	if err := checkReference(ctx, out, embedder, o.reference); err != nil {
		return err
	}
	return c.time(ctx, out, o.sizes)
}
