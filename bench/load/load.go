// Package load holds a team server on PostgreSQL under a steady load, and reports its latency and memory.
package load

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"abumi/bench/corpus"
	"abumi/bench/replica"
	"abumi/internal/adapter/store/storetest"
)

type suite struct {
	sessions, rate, memories int
	warmUp, duration         time.Duration
	executable, models       string
	out                      io.Writer
}

// Command returns the suite.
func Command() *cobra.Command {
	var s suite
	cmd := &cobra.Command{
		Use: "load", Short: "Hold a server on PostgreSQL under a steady load", Args: cobra.NoArgs,
		Long: "Calls leave on a schedule whether or not earlier ones have been answered, and each is timed from when it was due.\n" +
			"The server, PostgreSQL with its default settings and this process share the machine. It needs Linux.",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if s.out = cmd.OutOrStdout(); s.sessions < 1 || s.rate < 1 || s.duration < time.Second {
				return fmt.Errorf("give at least 1 session, 1 call a second and 1s")
			}
			return s.run(cmd.Context())
		},
	}
	cmd.Flags().IntVar(&s.sessions, "sessions", 2000, "how many sessions are live")
	cmd.Flags().IntVar(&s.rate, "rate", 1000, "calls a second")
	cmd.Flags().IntVar(&s.memories, "memories", 1000, "how many memories the project has at the start")
	cmd.Flags().DurationVar(&s.warmUp, "warm-up", 10*time.Second, "run this long before measuring")
	cmd.Flags().DurationVar(&s.duration, "for", 10*time.Minute, "measure for this long")
	cmd.Flags().StringVar(&s.executable, "abumi", "", "the `FILE` to run; by default it is built")
	cmd.Flags().StringVar(&s.models, "models", "", "search by meaning too, with the embedding model in `DIR`; by default, by words alone")
	return cmd
}

func (s *suite) run(ctx context.Context) error {
	if s.models != "" {
		var err error
		if s.models, err = filepath.Abs(s.models); err != nil {
			return err
		}
	}
	scratch, err := os.MkdirTemp("", "abumi-load")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	database, err := storetest.Start()
	if err != nil {
		return err
	}
	defer database.Close()
	machine, err := s.install(ctx, scratch, database)
	if err != nil {
		return err
	}
	server, err := machine.Serve(ctx)
	if err != nil {
		return err
	}
	defer func() { fmt.Fprintf(s.out, "%.2000s", server.Kill()) }()

	const connections = 256
	t := &team{server: server, client: &http.Client{Timeout: time.Minute, Transport: &http.Transport{MaxIdleConnsPerHost: connections, MaxConnsPerHost: connections}}}
	if err := t.assemble(ctx, machine, s.sessions, s.memories); err != nil {
		return err
	}
	search, err := t.howItSearches(ctx)
	if err != nil {
		return err
	}
	t.work(ctx, s.rate, s.warmUp)
	watch := watchServer(ctx, server.Process.Pid, database, s.duration)
	calls := t.work(ctx, s.rate, s.duration)
	used := watch()
	fmt.Fprintf(s.out, "### %d live sessions, %d calls a second, for %s, %s\n\n%s\n%s", s.sessions, s.rate, s.duration, search, calls.table(), used.summary(calls.count()))
	return ctx.Err()
}

// install makes a project, and a machine that hosts it.
func (s *suite) install(ctx context.Context, scratch string, database *storetest.Server) (m replica.Machine, err error) {
	m = replica.Machine{Home: scratch, Key: storetest.Key, Env: []string{"ABUMI_MODEL_DIR=" + s.models}}
	if s.executable == "" {
		m.Executable, err = corpus.Build(ctx, "abumi/cmd/abumi", scratch)
	} else {
		m.Executable, err = filepath.Abs(s.executable)
	}
	if err != nil {
		return m, err
	}
	if m.Database, err = database.NewDatabase(ctx); err != nil {
		return m, err
	}
	root := filepath.Join(scratch, "shop")
	if err := writeProject(ctx, root); err != nil {
		return m, err
	}
	_, err = m.Run(ctx, "project", "add", root)
	return m, err
}
