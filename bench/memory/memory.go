// Package memory times memory and context over real stdio MCP, beside the reference memory server.
package memory

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"abumi/bench/corpus"
)

// Command returns the suite.
func Command() *cobra.Command {
	var s suite
	cmd := &cobra.Command{
		Use:   "memory",
		Short: "Time recall, remember and context over MCP, with many memories",
		Long: "Time recall, remember and context over MCP. The project is Go's src/cmd, and the memories are its comments.\n" +
			"The model is the one that `abumi model pull` installed, or that is in ABUMI_MODEL_DIR.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return s.run(cmd.Context(), cmd.OutOrStdout()) },
	}
	s.packages = corpus.Flag(cmd)
	cmd.Flags().IntSliceVar(&s.sizes, "sizes", []int{10_000, 100_000}, "the numbers of memories")
	cmd.Flags().IntVar(&s.calls, "calls", 100, "how often to call each tool")
	cmd.Flags().StringVar(&s.work, "keep", "", "a `folder` in which to keep the project and its store, for profiling")
	return cmd
}

type suite struct {
	packages *corpus.Store
	sizes    []int
	calls    int
	work     string
}

func (s suite) run(ctx context.Context, out io.Writer) (err error) {
	work, leave, err := corpus.Workplace(s.work)
	defer leave()
	if err != nil {
		return err
	}
	s.work = work
	site, err := s.newSite(ctx)
	if err != nil {
		return err
	}
	abumi, err := corpus.Build(ctx, "abumi/cmd/abumi", s.work)
	if err != nil {
		return err
	}
	peer, err := s.packages.Path(ctx, corpus.NodeTool(peerPackage, "2026.8.31").In(peerPackage+"/dist"))
	if err != nil {
		return err
	}
	fmt.Fprint(out, "### Memory over stdio MCP\n\nTimes are in ms; a pair is the median and the 95th percentile.\n\n",
		"| | Memories | Start to tools/list | First search | Search | Context | Write | CPU in all | Peak MB |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|\n")
	for _, size := range slices.Sorted(slices.Values(s.sizes)) {
		if err := site.seed(ctx, size); err != nil {
			return err
		}
		theirs, err := site.peer(ctx, peer, size)
		if err != nil {
			return err
		}
		for _, server := range []server{site.abumi(ctx, abumi), theirs} {
			times, err := server.time(ctx, site.unseen[:min(s.calls, len(site.unseen))])
			if err != nil {
				return fmt.Errorf("time %s: %w", server.name, err)
			}
			fmt.Fprintf(out, "| %s | %d | %s |\n", server.name, size, times)
		}
	}
	return nil
}
