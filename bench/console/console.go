// Package console times the console's pages in Chromium, on a large project.
package console

import (
	"bufio"
	"context"
	_ "embed" // the browser's script
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/spf13/cobra"

	"abumi/bench/corpus"
)

//go:embed pages.js
var script string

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
			return s.run(cmd.Context(), cmd.OutOrStdout(), cmd.ErrOrStderr())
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

func (s suite) run(ctx context.Context, out, talk io.Writer) (err error) {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		return err
	}
	work, leave, err := corpus.Workplace(s.work)
	defer leave()
	if err != nil {
		return err
	}
	s.work = work
	abumi, err := corpus.Build(ctx, "abumi/cmd/abumi", s.work)
	if err != nil {
		return err
	}
	if err := s.seed(ctx); err != nil {
		return err
	}
	return s.serving(ctx, abumi, func(link string) error {
		fmt.Fprintf(out, "### The console\n\n%d elements, %d live sessions and %d memories. Times are in ms, until the content is painted.\n\n", s.elements, s.sessions, s.memories)
		browser := exec.CommandContext(ctx, "node", "--input-type=module", "--eval", script, chromium, link, strconv.Itoa(s.rounds), s.work)
		browser.Dir, browser.Stdout, browser.Stderr = filepath.Join("acceptance", "console"), out, talk
		return browser.Run()
	})
}

// serving runs the server for as long as visit does, which gets its link for signing in.
func (s suite) serving(ctx context.Context, abumi string, visit func(link string) error) error {
	server := exec.CommandContext(ctx, abumi, "serve", "--open", "--addr", "127.0.0.1:0")
	server.Dir, server.Env = s.root(), []string{"PATH=" + os.Getenv("PATH"), "ABUMI_HOME=" + s.home(), "BROWSER=true"}
	stdout, err := server.StdoutPipe()
	if err != nil {
		return err
	}
	if err := server.Start(); err != nil {
		return err
	}
	defer func() {
		_ = server.Process.Kill()
		_ = server.Wait() // it was killed
	}()
	lines := bufio.NewScanner(stdout)
	if !lines.Scan() {
		return errors.New("the server ended without giving a link")
	}
	return visit(lines.Text())
}

func (s suite) root() string { return filepath.Join(s.work, "large") }
func (s suite) home() string { return filepath.Join(s.work, "home") }
