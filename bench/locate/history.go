package locate

import (
	"context"
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"abumi/bench/corpus"
	"abumi/internal/adapter/git"
	"abumi/internal/core/graph"
	"abumi/internal/domain/loop/locate/code"
)

// question is a commit's subject, and the source that the commit changed.
type question struct {
	task           string
	files, folders []string
}

// isAnswer reports whether a file is source that is no test.
func isAnswer(file string) bool { return graph.LanguageOf(file) != nil && !code.IsTest(file) }

func foldersOf(files []string) []string {
	folders := make([]string, len(files))
	for i, file := range files {
		folders[i] = path.Dir(file)
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

func answersOf(c git.LogEntry) []string {
	return slices.DeleteFunc(slices.Concat(c.Added, c.Modified, c.Removed), func(file string) bool { return !isAnswer(file) })
}

// taskReader returns the function that takes from a subject its prefixes, such as "pkg:",
// "fix(css):" or "[docs]", its pull request's number, and every word that looks like a path.
func taskReader() func(subject string) string {
	giveaway := regexp.MustCompile(`^(\s*(\[[^\]]*\]:?|[^\s:(]+(,\s*[^\s:(]+)*(\([^)]*\))?!?:\s))+|\(?#\d+\)?|\S*[/\\]\S*|\S+\.(go|py|[cm]?[jt]sx?|rs|java|kt|cs)\b\S*`)
	return func(subject string) string {
		return strings.Join(strings.Fields(giveaway.ReplaceAllString(subject, " ")), " ")
	}
}

// rewind clones a repository into dir as it was before the commits that it returns as questions:
// the last count that changed source and have a word left to ask, after skipping some.
func rewind(ctx context.Context, repository, dir string, skip, count int) ([]question, error) {
	if _, err := os.Stat(dir); err != nil {
		if _, err := corpus.Run(ctx, ".", nil, "git", "clone", "--quiet", "--shared", "--no-checkout", "--", repository, dir); err != nil {
			return nil, err
		}
	}
	repo := git.Find(dir)
	// In this order no commit stands before its child, so none that is asked is an ancestor of the base.
	order, err := repo.Run(ctx, "rev-list", "--topo-order", "origin/HEAD")
	if err != nil {
		return nil, err
	}
	mainline, err := repo.Run(ctx, "rev-list", "--first-parent", "origin/HEAD")
	if err != nil {
		return nil, err
	}
	var questions []question
	taskOf := taskReader()
	for ids := range slices.Chunk(strings.Fields(order), count) {
		commits, err := git.Past{Repo: repo, Dir: dir}.Commits(ctx, ids)
		if err != nil {
			return nil, err
		}
		for _, c := range commits { // a merge has no files
			if len(questions) == skip+count && strings.Contains(mainline, c.ID) {
				_, err := repo.Run(ctx, "checkout", "--quiet", "--detach", c.ID)
				return questions[skip:], err
			}
			if files, task := answersOf(c), taskOf(c.Subject); len(files) > 0 && strings.ContainsFunc(task, unicode.IsLetter) && len(questions) < skip+count {
				questions = append(questions, question{task, files, foldersOf(files)})
			}
		}
	}
	return nil, fmt.Errorf("%s has only %d commits that change source", repository, len(questions))
}
