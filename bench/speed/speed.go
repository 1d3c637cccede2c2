// Package speed times abumi check as a whole process: beside its peers, and as its input grows.
package speed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"abumi/bench/corpus"
	"abumi/bench/measure"
)

// Command returns the suite that compares abumi with its peers.
func Command() *cobra.Command {
	cmd := &cobra.Command{Use: "speed [CORPUS...]", Short: "Time abumi check beside its peers, with and without caches"}
	var s suite
	cmd.Flags().StringSliceVar(&s.peers, "peers", nil, "time only these peers")
	s.bind(cmd, subjects(), s.compare)
	return cmd
}

// suite is one run of either command.
type suite struct {
	store *corpus.Store
	runs  int
	peers []string
	abumi string // the executable
	out   io.Writer
}

// bind makes cmd call each on the corpora that its arguments name, or else on the
// usual ones. It goes on past one that fails, and gives each an empty folder to work in.
func (s *suite) bind(cmd *cobra.Command, usual []subject, each func(ctx context.Context, sub subject, work string) error) {
	s.store = corpus.Flag(cmd)
	cmd.Flags().IntVar(&s.runs, "runs", 7, "report the median of this many runs")
	cmd.Args = cobra.OnlyValidArgs
	for _, sub := range subjects() {
		cmd.ValidArgs = append(cmd.ValidArgs, sub.name)
	}
	cmd.Long = fmt.Sprintf("%s.\n\nThe corpora are %v.", cmd.Short, cmd.ValidArgs)
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		chosen := usual
		if len(names) > 0 {
			chosen = slices.DeleteFunc(subjects(), func(sub subject) bool { return !slices.Contains(names, sub.name) })
		}
		scratch, leave, err := corpus.Workplace("")
		if err != nil {
			return err
		}
		defer leave()
		s.out = cmd.OutOrStdout()
		if s.abumi, err = corpus.Build(cmd.Context(), "abumi/cmd/abumi", scratch); err != nil {
			return err
		}
		var failures []error
		for _, sub := range chosen {
			if err := each(cmd.Context(), sub, filepath.Join(scratch, sub.name)); err != nil {
				failures = append(failures, fmt.Errorf("%s: %w", sub.name, err))
			}
		}
		return errors.Join(failures...)
	}
}

// compare times abumi and the peers on one copy of a corpus, with the record that init writes for it.
func (s *suite) compare(ctx context.Context, sub subject, work string) error {
	root := filepath.Join(work, "project")
	if err := sub.copyTo(ctx, s.store, root); err != nil {
		return err
	}
	if _, err := corpus.Run(ctx, root, []string{"ABUMI_HOME=" + filepath.Join(work, "home")}, s.abumi, "init"); err != nil {
		return err
	}
	goRoot, err := corpus.GoRoot(ctx)
	if err != nil {
		return err
	}
	for _, state := range []cacheState{cold, warm} {
		cases := []measure.Case{s.check("abumi check", root, state)}
		for _, p := range sub.peers {
			if len(s.peers) > 0 && !slices.Contains(s.peers, p.name) {
				continue
			}
			c, err := p.prepare(ctx, s.store, setting{root: root, folder: sub.folder, work: work, goRoot: goRoot, state: state})
			if err != nil {
				return err
			}
			cases = append(cases, c)
		}
		results, err := measure.Run(ctx, s.runs, cases...)
		if err != nil {
			return err
		}
		fmt.Fprintf(s.out, "%s\n%s\n\n", measure.Table(fmt.Sprintf("%s, %s", sub.source, state), results), verdict(results, state))
	}
	return nil
}

// check returns the case of abumi check in root. Its home is a folder beside root.
func (s *suite) check(name, root string, state cacheState) measure.Case {
	home := root + " " + string(state)
	return measure.Case{
		Name: name, Argv: []string{s.abumi, "check"}, Dir: root, Env: []string{"ABUMI_HOME=" + home},
		Before: state.reset(home), Exits: []int{1},
	}
}

// cacheState says whether a tool may keep what its last run worked out.
type cacheState string

const (
	cold cacheState = "no cache"
	warm cacheState = "warm"
)

// reset returns what to do to a cache folder ahead of each run.
func (c cacheState) reset(dir string) func() error {
	if c == warm {
		return nil
	}
	return func() error { return os.RemoveAll(dir) }
}

// target is how many times as fast as the fastest peer abumi is meant to be.
func (c cacheState) target() int {
	if c == warm {
		return 5
	}
	return 2
}

// verdict sets the first result, abumi's, against the fastest of the others.
func verdict(results []measure.Result, state cacheState) string {
	if len(results) == 1 {
		return "No peer was timed."
	}
	ours := results[0]
	best := slices.MinFunc(results[1:], func(a, b measure.Result) int { return cmp.Compare(a.Wall, b.Wall) })
	speed, outcome := float64(best.Wall)/float64(ours.Wall), "missed"
	if speed >= float64(state.target()) && ours.Memory <= best.Memory {
		outcome = "met"
	}
	return fmt.Sprintf("The fastest peer is %s: abumi is %.1fx as fast, in %.0f MB against %.0f. The target of %dx in less memory is %s.",
		best.Name, speed, float64(ours.Memory)/1e6, float64(best.Memory)/1e6, state.target(), outcome)
}
