// Package runs measures what a team run costs: a durable step beside LangGraph's, and runs that wait.
package runs

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"abumi/bench/corpus"
)

// Command returns the suite.
func Command() *cobra.Command {
	var s suite
	cmd := &cobra.Command{
		Use:   "runs",
		Short: "Time a durable step beside LangGraph's on SQLite, and weigh runs that wait",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return s.run(cmd.Context(), cmd.OutOrStdout()) },
	}
	s.packages = corpus.Flag(cmd)
	cmd.Flags().IntVar(&s.steps, "steps", 2000, "how many durable steps to time")
	cmd.Flags().IntVar(&s.rounds, "rounds", 5, "how often to time them")
	cmd.Flags().IntVar(&s.waiting, "waiting", 1000, "how many runs to leave waiting")
	cmd.AddCommand(journalCommand())
	return cmd
}

type suite struct {
	packages               *corpus.Store
	steps, rounds, waiting int
	work                   string
}

func (s suite) run(ctx context.Context, out io.Writer) error {
	work, leave, err := corpus.Workplace("")
	defer leave()
	if s.work = work; err != nil {
		return err
	}
	if s.steps > 0 {
		if err := s.timeSteps(ctx, out); err != nil {
			return err
		}
	}
	if s.waiting == 0 {
		return nil
	}
	fmt.Fprintln(out)
	return s.weighWaits(ctx, out)
}
