package locate

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"abumi/internal/adapter/git"
	"abumi/internal/domain/project"
	"abumi/internal/domain/project/search"
)

// method answers a task with folders, best first.
type method func(task string) []string

// baselines returns three simpler methods: the busiest folders, BM25 over each folder's code, and
// files and past commits scored singly and then summed by folder. They share abumi's BM25 and stemming.
func baselines(ctx context.Context, p *project.Project, files []string) ([]method, error) {
	const mostCommits, summed = 4000, 20
	past := git.Past{Repo: p.Git, Dir: p.Root}
	ids, err := past.Latest(ctx, "HEAD", mostCommits)
	if err != nil {
		return nil, err
	}
	commits, err := past.Commits(ctx, ids)
	if err != nil {
		return nil, err
	}
	var (
		analyzer                   search.Analyzer
		byFolder, byFile, byCommit search.Index[int]
		folders                    = foldersOf(files)
		texts                      = map[string][]string{}
		changed                    = make([][]string, len(commits))
		busy                       = map[string]float64{}
	)
	for i, file := range files {
		src, err := p.Tree.Read(file)
		if err != nil {
			return nil, err
		}
		text := file + "\n" + string(src)
		texts[path.Dir(file)] = append(texts[path.Dir(file)], text)
		byFile.Put(i, search.Document{Words: analyzer.AnalyzeCode(text)})
	}
	for i, folder := range folders {
		byFolder.Put(i, search.Document{Words: analyzer.AnalyzeCode(strings.Join(texts[folder], "\n"))})
	}
	for i, c := range commits {
		changed[i] = slices.DeleteFunc(foldersOf(answersOf(c)), func(folder string) bool { return texts[folder] == nil })
		for _, folder := range changed[i] {
			busy[folder]++
		}
		if len(changed[i]) > 0 {
			byCommit.Put(i, search.Document{Words: analyzer.AnalyzeCode(c.Subject)})
		}
	}
	// sum adds the best documents of an index to the scores of their folders.
	sum := func(scores map[string]float64, index *search.Index[int], task string, foldersOf func(int) []string) map[string]float64 {
		words := map[int]float64{}
		for i, m := range index.Matches(analyzer.AnalyzeCode(task)) {
			words[i] = m.Words
		}
		for _, i := range ranked(words)[:min(len(words), summed)] {
			for _, folder := range foldersOf(i) {
				scores[folder] += words[i] / float64(len(foldersOf(i)))
			}
		}
		return scores
	}
	return []method{
		func(string) []string { return ranked(busy) },
		func(task string) []string {
			return ranked(sum(map[string]float64{}, &byFolder, task, func(i int) []string { return folders[i : i+1] }))
		},
		func(task string) []string {
			scores := sum(map[string]float64{}, &byFile, task, func(i int) []string { return []string{path.Dir(files[i])} })
			return ranked(sum(scores, &byCommit, task, func(i int) []string { return changed[i] }))
		},
	}, nil
}

func ranked[K cmp.Ordered](scores map[K]float64) []K {
	return slices.SortedFunc(maps.Keys(scores), func(a, b K) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b)) })
}
