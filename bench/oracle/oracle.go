// Package oracle compares abumi's edges with those of each language's own tools, both ways.
package oracle

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"abumi/bench/corpus"
	"abumi/internal/core/graph"
	"abumi/internal/core/tree"
)

// oracle is an independent source of one language's edges.
type oracle struct {
	language string // as abumi names it
	tool     string
	corpora  []corpus.Package
	// edges returns abumi's edges and the tool's, in a form in which they can be compared.
	edges func(ctx context.Context, in input) (ours, theirs edgeSet, err error)
	// recall is the share of the tool's edges that abumi must find; precision, of abumi's that the tool must confirm.
	recall, precision float64
}

// input is one corpus, as abumi has scanned it.
type input struct {
	store *corpus.Store
	root  string        // absolute
	files []*graph.File // those in the oracle's language
}

// Command returns the suite.
func Command() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "oracle [LANGUAGE...]",
		Short: "Compare abumi's edges with those of each language's own tools",
		Args:  cobra.OnlyValidArgs,
	}
	for _, o := range oracles() {
		cmd.ValidArgs = append(cmd.ValidArgs, o.language)
	}
	s := suite{store: corpus.Flag(cmd)}
	cmd.Flags().StringArrayVar(&s.roots, "root", nil, "compare on this folder in place of the pinned corpora; may be repeated")
	cmd.Flags().IntVar(&s.show, "show", 50, "print at most this many differences for each corpus and direction")
	cmd.RunE = func(cmd *cobra.Command, languages []string) error {
		if len(s.roots) > 0 && len(languages) == 0 {
			return errors.New("with --root, name the language to compare")
		}
		return s.run(cmd.Context(), cmd.OutOrStdout(), languages)
	}
	return cmd
}

type suite struct {
	store *corpus.Store
	roots []string
	show  int
}

// run goes on past a corpus that fails, so that one missing tool costs only its own rows.
func (s *suite) run(ctx context.Context, out io.Writer, languages []string) error {
	var comparisons []comparison
	var failures []error
	add := func(o oracle, name, root string, err error) {
		var c comparison
		if err == nil {
			c, err = s.compare(ctx, o, name, root)
		}
		if err == nil {
			comparisons, err = append(comparisons, c), c.shortfall(o)
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s on %s: %w", o.tool, name, err))
		}
	}
	for _, o := range oracles() {
		if len(languages) > 0 && !slices.Contains(languages, o.language) {
			continue
		}
		for _, root := range s.roots {
			abs, err := filepath.Abs(root)
			add(o, filepath.Base(abs), abs, err)
		}
		for _, p := range o.corpora {
			if len(s.roots) == 0 {
				root, err := s.store.Path(ctx, p)
				add(o, p.String(), root, err)
			}
		}
	}
	report(out, comparisons, s.show)
	return errors.Join(failures...)
}

func (s *suite) compare(ctx context.Context, o oracle, name, root string) (comparison, error) {
	g, err := graph.NewScanner(tree.Disk(root), "").All(ctx)
	if err != nil {
		return comparison{}, err
	}
	files := slices.DeleteFunc(g.Files, func(f *graph.File) bool { return f.Language.Name != o.language })
	ours, theirs, err := o.edges(ctx, input{store: s.store, root: root, files: files})
	if err != nil {
		return comparison{}, err
	}
	if len(theirs) == 0 {
		return comparison{}, errors.New("the oracle found no edge")
	}
	return comparison{corpus: name, tool: o.tool, ours: len(ours), theirs: len(theirs), missing: theirs.without(ours), extra: ours.without(theirs)}, nil
}
