// Package locate measures how well a commit's subject leads to the folders that the commit changed.
package locate

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"abumi/bench/corpus"
	"abumi/internal/base/glob"
	"abumi/internal/core/model"
	"abumi/internal/domain/loop/locate"
	"abumi/internal/domain/project"
)

// Command returns the suite.
func Command() *cobra.Command {
	var s suite
	cmd := &cobra.Command{
		Use:   "locate --repos FOLDER [NAME...]",
		Short: "Find the folders that a commit changed from its subject, beside three baselines",
		Long: "The task is a commit's subject, less its prefix and the words that look like paths. The answer is any folder\n" +
			"whose source it changed, tests aside. Each method sees only the tree and history from before the commits asked.\n" +
			"The model has one element for each folder, with no description. An answer of \"nothing fits\" counts as a miss.",
		RunE: func(cmd *cobra.Command, names []string) error { return s.run(cmd.Context(), cmd.OutOrStdout(), names) },
	}
	cmd.Flags().StringVar(&s.repos, "repos", "", "a `folder` of clones with their history; without names, all are used")
	cmd.Flags().IntVar(&s.count, "commits", 200, "how many commits to ask")
	cmd.Flags().IntVar(&s.skip, "skip", 0, "how many later commits to pass over, for an earlier window")
	cmd.Flags().StringVar(&s.work, "keep", "", "a `folder` in which to keep the checkouts and indexes")
	cmd.Flags().StringVar(&s.signs, "signs", "", "a `folder` to write each file's signs to, for fit.py, in place of measuring")
	_ = cmd.MarkFlagRequired("repos") // the flag exists
	return cmd
}

type suite struct {
	repos, work, signs string
	count, skip        int
}

func (s suite) run(ctx context.Context, out io.Writer, names []string) (err error) {
	if s.count < 1 || s.skip < 0 {
		return errors.New("--commits must be 1 or more, and --skip 0 or more")
	}
	work, leave, err := corpus.Workplace(s.work)
	defer leave()
	if err != nil {
		return err
	}
	s.work = work
	if len(names) == 0 {
		entries, err := os.ReadDir(s.repos)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
	}
	if s.signs == "" {
		fmt.Fprint(out, "### From a commit's subject to its folders\n\nA pair is hit@1 / hit@3.\n\n",
			"| Repository (folders) | Busiest folders | BM25 by folder | Files and commits, summed | abumi | Nothing fits | Clear, and right | Chat taken for a task |\n",
			"|---|--:|--:|--:|--:|--:|--:|--:|\n")
	}
	for _, name := range names {
		if err := s.measure(ctx, out, name); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func (s suite) measure(ctx context.Context, out io.Writer, name string) error {
	window := fmt.Sprintf("%s-%d", name, s.skip)
	dir := filepath.Join(s.work, window)
	questions, err := rewind(ctx, filepath.Join(s.repos, name), dir, s.skip, s.count)
	if err != nil {
		return err
	}
	env := map[string]string{"ABUMI_HOME": filepath.Join(s.work, "home")}
	host := &project.Host{Getenv: func(name string) string { return env[name] }, Now: time.Now}
	defer host.Close()
	p, err := host.Open(dir)
	if err != nil {
		return err
	}
	files, err := p.Tree.Files()
	if err != nil {
		return err
	}
	files = slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !isAnswer(file) })
	folders := foldersOf(files)
	if err := writeModel(dir, folders); err != nil {
		return err
	}
	if p = p.Reopen(); s.signs != "" {
		return writeSigns(ctx, p, questions, folders, filepath.Join(s.signs, window))
	}
	methods, err := baselines(ctx, p, files)
	if err != nil {
		return err
	}
	row := []string{fmt.Sprintf("%s (%d)", name, len(folders))}
	for _, m := range methods {
		var t tally
		for _, q := range questions {
			t.add(m(q.task), q)
		}
		row = append(row, t.hits())
	}
	ours, err := measureAbumi(ctx, p, questions, folders)
	fmt.Fprintf(out, "| %s |\n", strings.Join(append(row, ours...), " | "))
	return err
}

// writeModel makes each folder an element that is named as the folder is.
func writeModel(root string, folders []string) error {
	var elements []*model.Element
	for i, folder := range folders {
		elements = append(elements, &model.Element{
			Key: fmt.Sprintf("f%d", i), Name: path.Base(folder), Kind: model.Container, Code: []string{path.Join(glob.Escape(folder), "*")},
		})
	}
	data, err := model.Format([]*model.Element{{Key: "s0", Kind: model.System, Children: elements}})
	file := filepath.Join(root, model.File)
	return errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, data, 0o644))
}

func measureAbumi(ctx context.Context, p *project.Project, questions []question, folders []string) ([]string, error) {
	rec, err := p.Record()
	if err != nil {
		return nil, err
	}
	folderOf := map[*model.Element]string{}
	for i, e := range rec.Model.Roots()[0].Children {
		folderOf[e] = folders[i]
	}
	var all, sure tally
	for _, q := range questions {
		places, err := locate.Task(ctx, p, q.task)
		if err != nil {
			return nil, err
		}
		var answer []string
		for _, place := range places.Elements {
			answer = append(answer, folderOf[place.Element])
		}
		if all.add(answer, q); len(places.Clear()) > 0 {
			sure.add(answer[:len(places.Clear())], q)
		}
	}
	fitting, taken := 0, 0
	for _, prompt := range chat() {
		places, err := locate.Task(ctx, p, prompt)
		if err != nil {
			return nil, err
		}
		fitting, taken = fitting+min(1, len(places.Elements)), taken+min(1, len(places.Clear()))
	}
	return []string{
		all.hits(), share(all.empty, all.asked), share(sure.asked, all.asked) + ", " + share(sure.inThree, sure.asked),
		fmt.Sprintf("%d of %d (%d clear)", fitting, len(chat()), taken),
	}, nil
}

// tally counts the questions by how they were answered.
type tally struct{ asked, first, inThree, empty int }

func (t *tally) add(answer []string, q question) {
	t.asked++
	at := slices.IndexFunc(answer, func(folder string) bool { return slices.Contains(q.folders, folder) })
	if at == 0 {
		t.first++
	}
	if at >= 0 && at < 3 {
		t.inThree++
	}
	if len(answer) == 0 {
		t.empty++
	}
}

func (t *tally) hits() string { return share(t.first, t.asked) + " / " + share(t.inThree, t.asked) }

func share(n, of int) string { return fmt.Sprintf("%.3f", float64(n)/float64(max(of, 1))) }
