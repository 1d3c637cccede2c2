// Package operations times every operation through each interface that offers it, on projects of three sizes.
package operations

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"abumi/bench/corpus"
	"abumi/bench/measure"
	"abumi/bench/seed"
	"abumi/internal/domain/project"
)

type suite struct {
	packages          *corpus.Store
	interfaces, sizes []string
	rounds            int
	still, byWords    bool
	work, abumi       string
	chosen            *regexp.Regexp
	talk              io.Writer
	table             table
}

// Command returns the suite.
func Command() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "operations [PATTERN]",
		Short: "Time every operation through each interface that offers it, at three sizes",
		Long: "Time every operation, command, event of the hook and page, or those whose names match a regular expression.\n" +
			"A source file changes before each call, as it does while an agent works. The embedding model is the user's, if there is one.\n" +
			"Run it on Linux from the repository's root. Pages need chromium and node on PATH, and `npm ci` in acceptance/console.",
		Args: cobra.MaximumNArgs(1),
	}
	s := suite{packages: corpus.Flag(cmd)}
	flags := cmd.Flags()
	flags.StringSliceVar(&s.interfaces, "interfaces", []string{viaCLI, viaHook, viaMCP, viaHTTP, viaPage}, "the interfaces")
	flags.StringSliceVar(&s.sizes, "sizes", []string{small, usual, large}, "the sizes")
	flags.IntVar(&s.rounds, "rounds", 5, "time this many calls after the first, or as many as begin within a second")
	flags.BoolVar(&s.still, "still", false, "change no file between calls")
	flags.BoolVar(&s.byWords, "by-words", false, "do without the embedding model")
	flags.StringVar(&s.work, "keep", "", "a `folder` in which to keep the seeded projects from run to run")
	flags.StringVar(&s.abumi, "abumi", "", "the `FILE` to run; by default it is built")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if s.chosen, err = regexp.Compile(append(args, "")[0]); err != nil {
			return err
		}
		s.talk = cmd.ErrOrStderr()
		err = s.run(cmd.Context())
		s.table.write(cmd.OutOrStdout())
		return err
	}
	return cmd
}

func (s *suite) run(ctx context.Context) error {
	samples, err := readSamples()
	if err != nil {
		return err
	}
	samples = slices.DeleteFunc(samples, func(x sample) bool { return !s.chosen.MatchString(x.Name) })
	work, leave, err := corpus.Workplace(s.work)
	defer leave()
	if err != nil {
		return err
	}
	if s.abumi == "" {
		s.abumi, err = corpus.Build(ctx, "abumi/cmd/abumi", work)
	} else {
		s.abumi, err = filepath.Abs(s.abumi)
	}
	models := ""
	if err == nil && !s.byWords {
		models, err = seed.UsersModels()
	}
	if err != nil {
		return err
	}
	model := newModel()
	defer model.Close()
	for _, z := range sizes() {
		if slices.Contains(s.sizes, z.name) && ctx.Err() == nil {
			dir := filepath.Join(work, z.name)
			at := &site{size: z, abumi: s.abumi, Site: seed.Site{
				Root: filepath.Join(dir, z.folder(0)), Home: filepath.Join(dir, "home"), Models: models, LLM: model.URL + "/v1",
			}}
			err = errors.Join(err, s.timeAt(ctx, at, samples))
		}
	}
	return err
}

// timeAt goes on after a call that fails, so that one run tells of all.
func (s *suite) timeAt(ctx context.Context, at *site, samples []sample) error {
	fmt.Fprintf(s.talk, "preparing the %s project\n", at.name)
	if err := at.prepare(ctx, s.packages); err != nil {
		return fmt.Errorf("seed the %s project: %w", at.name, err)
	}
	return at.With(func(p *project.Project) (failures error) {
		w, err := at.open(ctx, p)
		defer w.close()
		if err != nil {
			return err
		}
		s.table.describe(at.name, w.description)
		fmt.Fprintf(s.talk, "timing the %s project\n", at.name)
		if slices.Contains(s.interfaces, viaPage) {
			failures = s.timePages(ctx, w)
		}
		for _, x := range samples {
			for _, via := range x.interfaces() {
				if !slices.Contains(s.interfaces, via) || ctx.Err() != nil {
					continue
				}
				if err := s.time(ctx, w, x, via); err != nil {
					failures = errors.Join(failures, fmt.Errorf("%s, by %s, in the %s project: %w", x.Name, via, at.name, err))
				}
			}
		}
		return failures
	})
}

// time leaves the first call out of the median, unless the work is too long to do twice.
func (s *suite) time(ctx context.Context, w *workshop, x sample, via string) error {
	first, err := w.try(ctx, x, via, !s.still)
	var runs []measure.Result
	if x.Long != "" {
		runs = append(runs, first)
	}
	for start := time.Now(); err == nil && (runs == nil || x.Long == "" && len(runs) < s.rounds && time.Since(start) < time.Second); {
		var r measure.Result
		r, err = w.try(ctx, x, via, !s.still)
		runs = append(runs, r)
	}
	if err == nil {
		s.table.add(row{x.Name, via, x.Long}, w.name, cell{measure.Median(x.Name, runs), first.Wall})
	}
	return err
}
