// Package hook times the guard as a whole process, with sessions on.
package hook

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"abumi/bench/agent"
	"abumi/bench/corpus"
	"abumi/bench/measure"
	"abumi/bench/speed"
)

type suite struct {
	store          *corpus.Store
	runs, peerRuns int
	growth         int
	abumi, empty   string // executables
	out            io.Writer
}

// Command returns the suite.
func Command() *cobra.Command {
	cmd := &cobra.Command{Use: "hook [CORPUS...]", Short: "Time the hook on one write and after a shell command", Args: cobra.OnlyValidArgs}
	s := suite{store: corpus.Flag(cmd)}
	cmd.Flags().IntVar(&s.runs, "runs", 101, "report the median of this many runs")
	cmd.Flags().IntVar(&s.peerRuns, "peer-runs", 3, "the same for the slow peers; 0 leaves them out")
	cmd.Flags().IntVar(&s.growth, "growth", 10, "how many copies of the corpus the large project has; 1 leaves it out")
	for _, sub := range subjects() {
		cmd.ValidArgs = append(cmd.ValidArgs, sub.name)
	}
	cmd.Long = fmt.Sprintf("%s.\n\nThe corpora are %v, and by default the first two.", cmd.Short, cmd.ValidArgs)
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		if s.out = cmd.OutOrStdout(); len(names) == 0 {
			names = cmd.ValidArgs[:2]
		}
		return s.run(cmd.Context(), slices.DeleteFunc(subjects(), func(sub subject) bool { return !slices.Contains(names, sub.name) }))
	}
	return cmd
}

func (s *suite) run(ctx context.Context, chosen []subject) error {
	scratch, err := os.MkdirTemp("", "abumi-hook")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if s.abumi, err = corpus.Build(ctx, "abumi/cmd/abumi", scratch); err != nil {
		return err
	}
	if s.empty, err = corpus.Build(ctx, "abumi/bench/hook/empty", scratch); err != nil {
		return err
	}
	for _, sub := range chosen {
		if err := s.compare(ctx, sub, filepath.Join(scratch, sub.name)); err != nil {
			return fmt.Errorf("%s: %w", sub.name, err)
		}
	}
	return nil
}

// compare prints a table for a write, and one for a shell command in each project.
func (s *suite) compare(ctx context.Context, sub subject, work string) error {
	var projects []*project
	for _, copies := range slices.Compact([]int{1, s.growth}) {
		dir := filepath.Join(work, fmt.Sprint(copies))
		p := &project{subject: sub, Agent: agent.Agent{Abumi: s.abumi, Root: filepath.Join(dir, "project"), Home: filepath.Join(dir, "home")}}
		if err := p.prepare(ctx, s.store, copies); err != nil {
			return err
		}
		projects = append(projects, p)
	}
	if err := s.timeWrite(ctx, projects, work); err != nil {
		return err
	}
	for _, p := range projects {
		results, err := measure.Run(ctx, max(s.runs/4, 1), p.shell(ctx)...)
		if err != nil {
			return err
		}
		fmt.Fprintln(s.out, measure.Table(fmt.Sprintf("%s, a shell command that changes a file (%s)", sub.source, p.size), results))
		s.target("the check after it, against git status", ratio(results[0], results[2]), "at most", 2)
		fmt.Fprintln(s.out)
	}
	return nil
}

func (s *suite) timeWrite(ctx context.Context, projects []*project, work string) error {
	ruff, err := s.store.Path(ctx, corpus.Ruff())
	if err != nil {
		return err
	}
	small := projects[0]
	cases := append(small.writes(), measure.Case{Name: "an empty Go program", Argv: []string{s.empty}})
	linted := filepath.Ext(small.file) == ".py"
	if linted {
		cases = append(cases, measure.Case{Name: "ruff check", Argv: []string{filepath.Join(ruff, "ruff"), "check", "--isolated", small.path()}, Dir: small.Root, Before: small.change, Exits: []int{1}})
	}
	large := len(cases)
	if len(projects) > 1 {
		cases = append(cases, projects[1].writes()...)
	}
	results, err := measure.Run(ctx, s.runs, cases...)
	if err != nil {
		return err
	}
	peers, err := s.timePeers(ctx, small, work)
	if err != nil {
		return err
	}
	fmt.Fprintln(s.out, measure.Table(fmt.Sprintf("%s, one changed file", small.source), slices.Concat(results, peers)))
	ours := slower(results[:2])
	s.target("milliseconds over the empty program", (ours.Wall-results[2].Wall).Seconds()*1000, "at most", 10)
	if linted {
		s.target("against ruff check", ratio(ours, results[3]), "at most", 1)
	}
	for _, peer := range peers {
		s.target("times as fast as "+peer.Name, ratio(peer, ours), "at least", 10)
	}
	if len(projects) > 1 {
		s.target("the large project against the small one", ratio(slower(results[large:]), ours), "at most", 1.5)
	}
	fmt.Fprintln(s.out)
	return nil
}

// timePeers runs each peer after one file has changed.
func (s *suite) timePeers(ctx context.Context, p *project, work string) ([]measure.Result, error) {
	if s.peerRuns == 0 {
		return nil, nil
	}
	cases, err := speed.OneFile(ctx, s.store, p.peers, p.Root, p.folder, p.file, work)
	if err != nil {
		return nil, err
	}
	for i := range cases {
		cases[i].Before = p.change
	}
	return measure.Run(ctx, s.peerRuns, cases...)
}

func slower(pair []measure.Result) measure.Result {
	if pair[1].Wall > pair[0].Wall {
		return pair[1]
	}
	return pair[0]
}

func ratio(a, b measure.Result) float64 { return float64(a.Wall) / float64(b.Wall) }

func (s *suite) target(what string, value float64, bound string, limit float64) {
	outcome := "missed"
	if value == limit || (value < limit) == (bound == "at most") {
		outcome = "met"
	}
	fmt.Fprintf(s.out, "- %s: %.2f. The target of %s %g is %s.\n", what, value, bound, limit, outcome)
}
