// Package secrets counts what the detector of secrets finds in published code, where nearly every find is a false alarm.
package secrets

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"abumi/bench/corpus"
	"abumi/internal/base/parallel"
	"abumi/internal/base/secret"
	"abumi/internal/base/text"
	"abumi/internal/core/graph"
	"abumi/internal/core/tree"
)

// Command returns the suite.
func Command() *cobra.Command {
	var list bool
	cmd := &cobra.Command{
		Use:   "secrets [FOLDER...]",
		Short: "Count the alarms of the detector of secrets on the scanning corpora, or on the source files in some folders",
	}
	store := corpus.Flag(cmd)
	cmd.Flags().BoolVar(&list, "list", false, "print each alarm with its line")
	cmd.RunE = func(cmd *cobra.Command, folders []string) error {
		if len(folders) == 0 {
			for _, p := range []corpus.Package{corpus.GoCommands(), corpus.Django(), corpus.Sympy(), corpus.Effect(), corpus.Monaco(), corpus.JavaBase()} {
				folder, err := store.Path(cmd.Context(), p)
				if err != nil {
					return err
				}
				folders = append(folders, folder)
			}
		}
		listing := io.Discard
		if list {
			listing = cmd.ErrOrStderr()
		}
		return report(cmd.OutOrStdout(), listing, folders)
	}
	return cmd
}

type tally struct {
	lines  int
	alarms []string
}

func (t *tally) add(other tally) {
	t.lines, t.alarms = t.lines+other.lines, append(t.alarms, other.alarms...)
}

func (t tally) row(name string) string {
	return fmt.Sprintf("| %s | %d | %d | %.2f |\n", name, t.lines, len(t.alarms), 1e5*float64(len(t.alarms))/float64(max(t.lines, 1)))
}

func report(out, listing io.Writer, folders []string) error {
	fmt.Fprint(out, "| Corpus | Lines | Alarms | In 100,000 lines |\n|---|--:|--:|--:|\n")
	var all tally
	for _, folder := range folders {
		t, err := scan(tree.Disk(folder))
		if err != nil {
			return err
		}
		all.add(t)
		fmt.Fprint(out, t.row(filepath.Base(folder)))
		fmt.Fprint(listing, strings.Join(t.alarms, ""))
	}
	_, err := fmt.Fprint(out, all.row("all"))
	return err
}

func scan(t tree.Tree) (all tally, err error) {
	files, err := t.Files()
	tallies := make([]tally, len(files))
	parallel.Each(len(files), func(i int) {
		if graph.LanguageOf(files[i]) == nil {
			return
		}
		data, _ := t.Read(files[i]) // one that cannot be read adds neither lines nor alarms
		tallies[i].lines = bytes.Count(data, []byte("\n"))
		content := string(data)
		for _, m := range secret.Find(content) {
			line, _, _ := strings.Cut(content[max(strings.LastIndexByte(content[:m.Start], '\n')+1, m.Start-60):], "\n")
			tallies[i].alarms = append(tallies[i].alarms, fmt.Sprintf("%s: %s: %s\n", files[i], m.Kind, text.Clip(text.Line(line), 140)))
		}
	})
	for _, one := range tallies {
		all.add(one)
	}
	return all, err
}
