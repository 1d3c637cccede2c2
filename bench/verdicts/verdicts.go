// Package verdicts sets abumi beside the tools that three real repositories use.
// Each repository's rules are rewritten for abumi, and both tools judge it as it
// is, and then with random imports planted in it.
package verdicts

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/spf13/cobra"

	"abumi/bench/corpus"
	"abumi/internal/core/conformance"
	"abumi/internal/core/conformance/baseline"
	"abumi/internal/core/graph"
	"abumi/internal/core/record"
	"abumi/internal/core/tree"
)

//go:embed records
var records embed.FS

// Command returns the suite.
func Command() *cobra.Command {
	var s suite
	cmd := &cobra.Command{
		Use:   "verdicts --repos DIR [REPOSITORY...]",
		Short: "Compare verdicts with import-linter, dependency-cruiser and go-arch-lint on repositories that use them",
		Long:  "DIR holds clones of kedro-org/kedro, sverweij/dependency-cruiser and fe3dback/go-arch-lint, each under its own name.",
		RunE: func(cmd *cobra.Command, names []string) error {
			s.out = cmd.OutOrStdout()
			fmt.Fprint(s.out, "| Repository | Peer | Verdicts before | Imports planted | Verdicts after | Differences |\n|---|---|--:|--:|--:|--:|\n")
			var errs []error
			for _, sub := range subjects() {
				if len(names) == 0 || slices.Contains(names, sub.name) {
					errs = append(errs, s.compare(cmd.Context(), sub))
				}
			}
			return errors.Join(errs...)
		},
	}
	s.store = corpus.Flag(cmd)
	cmd.Flags().StringVar(&s.repos, "repos", "", "the folder of the clones")
	cmd.Flags().Uint64Var(&s.seed, "seed", 1, "chooses the imports that are planted")
	_ = cmd.MarkFlagRequired("repos") // it fails only for a flag that does not exist
	return cmd
}

type suite struct {
	store *corpus.Store
	repos string
	seed  uint64
	out   io.Writer
}

// verdicts is what a tool finds broken, in words that both tools can give.
type verdicts map[string]bool

// subject is a repository with the tool that it uses.
type subject struct {
	name, commit string
	paths        []string // what is checked out
	peer         string
	tool         corpus.Package
	// prepare makes the checkout ready for the peer, whose folder is tool.
	prepare func(dir, tool string) error
	judge   func(ctx context.Context, dir, tool string) (verdicts, error)
	// word gives a violation as judge would.
	word func(baseline.Key) string
	// plant picks an import, and returns the file to append it to and the text.
	plant            func(random *rand.Rand, files []*graph.File) (file, text string)
	rounds, perRound int
}

func (s *suite) compare(ctx context.Context, sub subject) error {
	tool, err := s.store.Path(ctx, sub.tool)
	if err != nil {
		return err
	}
	work, leave, err := corpus.Workplace("")
	if err != nil {
		return err
	}
	defer leave()
	random := rand.New(rand.NewPCG(s.seed, 0))
	var counts [2]int // before and after
	var differences []string
	for round := range 1 + sub.rounds {
		dir := filepath.Join(work, fmt.Sprint(round))
		if err := s.checkOut(ctx, sub, dir, tool); err != nil {
			return err
		}
		if err := sow(ctx, sub, dir, random, min(round, 1)*sub.perRound); err != nil {
			return err
		}
		theirs, err := sub.judge(ctx, dir, tool)
		if err != nil {
			return err
		}
		ours, err := judge(ctx, sub, dir, theirs)
		if err != nil {
			return err
		}
		counts[min(round, 1)] += len(theirs)
		differences = slices.Concat(differences, only(sub.peer, round, theirs, ours), only("abumi", round, ours, theirs))
	}
	fmt.Fprintf(s.out, "| %s %.8s | %s %s | %d | %d | %d | %d |\n",
		sub.name, sub.commit, sub.peer, sub.tool.Version, counts[0], sub.rounds*sub.perRound, counts[1], len(differences))
	if differences != nil {
		return fmt.Errorf("%s:\n%s", sub.name, strings.Join(differences, "\n"))
	}
	return nil
}

func only(who string, round int, have, lack verdicts) (lines []string) {
	for _, v := range slices.Sorted(maps.Keys(have)) {
		if !lack[v] {
			lines = append(lines, fmt.Sprintf("round %d, only %s: %s", round, who, v))
		}
	}
	return lines
}

// checkOut puts the pinned commit in dir, with abumi's record.
func (s *suite) checkOut(ctx context.Context, sub subject, dir, tool string) error {
	written, err := records.ReadFile("records/" + sub.name + ".txtar")
	if err != nil {
		return err
	}
	if err := txtar.Write(txtar.Parse(written), dir); err != nil {
		return err
	}
	// With an index of its own, this leaves the clone as it is.
	argv := append([]string{"git", "--work-tree", dir, "restore", "--source", sub.commit, "--"}, sub.paths...)
	if _, err := corpus.Run(ctx, filepath.Join(s.repos, sub.name), []string{"GIT_INDEX_FILE=" + dir + ".index"}, argv...); err != nil || sub.prepare == nil {
		return err
	}
	return sub.prepare(dir, tool)
}

func open(dir string) (*record.Record, *graph.Scanner, error) {
	rec, err := record.Load(tree.Disk(dir))
	if err != nil {
		return nil, nil, err
	}
	return rec, graph.NewScanner(rec.Tree, ""), nil
}

func sow(ctx context.Context, sub subject, dir string, random *rand.Rand, n int) error {
	_, scanner, err := open(dir)
	if err != nil {
		return err
	}
	g, err := scanner.All(ctx)
	for i := 0; i < n && err == nil; i++ {
		file, text := sub.plant(random, g.Files)
		old, _ := os.ReadFile(filepath.Join(dir, file)) // it may be a new file
		err = os.WriteFile(filepath.Join(dir, file), append(old, text...), 0o644)
	}
	return err
}

// judge gives abumi's verdicts, and drops those of the peer for rules that were not rewritten.
func judge(ctx context.Context, sub subject, dir string, theirs verdicts) (verdicts, error) {
	rec, scanner, err := open(dir)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(theirs, func(v string, _ bool) bool {
		name, _, _ := strings.Cut(v, " ")
		return rec.Rules.Named(name) == nil
	})
	// A survey has every import on a cycle, where a check shows each cycle once.
	debt, err := conformance.Survey(ctx, rec, scanner, conformance.Options{})
	if err != nil {
		return nil, err
	}
	ours := verdicts{}
	for _, key := range debt.Unlisted {
		ours[sub.word(key)] = true
	}
	return ours, nil
}
