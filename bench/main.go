// Bench measures abumi beside its peers and against oracles: go run ./bench SUITE.
package main

import (
	"context"
	"os"
	"os/signal"

	"github.com/spf13/cobra"

	"abumi/bench/console"
	"abumi/bench/hook"
	"abumi/bench/load"
	"abumi/bench/local"
	"abumi/bench/locate"
	"abumi/bench/memory"
	"abumi/bench/operations"
	"abumi/bench/oracle"
	"abumi/bench/overhead"
	"abumi/bench/recall"
	"abumi/bench/replay"
	"abumi/bench/runs"
	"abumi/bench/secrets"
	"abumi/bench/speed"
	"abumi/bench/verdicts"
	"abumi/internal/domain/oversight/checkpoint"
)

func suites() []*cobra.Command {
	return []*cobra.Command{
		oracle.Command(),
		speed.Command(),
		speed.Scale(),
		verdicts.Command(),
		hook.Command(),
		replay.Command(),
		recall.Command(),
		memory.Command(),
		locate.Command(),
		local.Command(),
		load.Command(),
		secrets.Command(),
		runs.Command(),
		overhead.Command(),
		console.Command(),
		operations.Command(),
	}
}

func main() {
	for _, name := range checkpoint.AgentMarks() { // the suites act as a person, whoever starts them
		os.Unsetenv(name)
	}
	root := &cobra.Command{Use: "bench", Short: "Measure abumi beside its peers and against oracles", SilenceUsage: true}
	root.CompletionOptions.DisableDefaultCmd = true
	root.AddCommand(suites()...)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := root.ExecuteContext(ctx)
	stop()
	if err != nil {
		os.Exit(1)
	}
}
