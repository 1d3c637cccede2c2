package drift

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"abumi/internal/adapter/git"
	"abumi/internal/base/glob"
	"abumi/internal/core/tree"
	"abumi/internal/domain/project"
)

// tracker finds where the code of a glob that matches nothing has gone.
type tracker struct {
	past   git.Past
	now    *survey
	byName map[string][]string
	trees  map[string][]string // the files of each commit that was asked for
}

func newTracker(p *project.Project, now *survey) *tracker {
	return &tracker{git.Past{Repo: p.Git, Dir: p.Root}, now, now.byName(), map[string][]string{}}
}

// follow returns the glob for the place to which most of a glob's files have moved, or "" if they have not.
func (t *tracker) follow(ctx context.Context, pattern string) string {
	g, err := glob.Compile(pattern)
	if err != nil || g.Base() == "" {
		return ""
	}
	_, rest, found := strings.Cut(pattern, g.Base())
	place := cmp.Or(t.byHistory(ctx, g), t.byOwnName(g.Base()))
	if moved := glob.Escape(place) + rest; found && place != "" && t.now.matches(moved) {
		return moved
	}
	return ""
}

// byOwnName returns the only folder or file of the same name that has code without an owner.
func (t *tracker) byOwnName(base string) string {
	unowned := t.now.unowned()
	places := slices.DeleteFunc(slices.Clone(t.byName[path.Base(base)]), func(place string) bool {
		return !slices.ContainsFunc(unowned, func(file string) bool { return tree.Under(file, []string{place}) })
	})
	if len(places) != 1 {
		return ""
	}
	return places[0]
}

// byHistory lets each file that the glob last matched vote for the places that have gained one of its name.
// History that cannot be read only means that a move is taken for a removal and an addition.
func (t *tracker) byHistory(ctx context.Context, g glob.Glob) string {
	if t.past.Repo == nil {
		return ""
	}
	commit, err := t.past.LastWith(ctx, g.Base())
	if err != nil || commit == "" {
		return ""
	}
	if t.trees[commit] == nil {
		t.trees[commit], _ = t.past.Files(ctx, commit)
		slices.Sort(t.trees[commit])
	}
	old, voters := t.trees[commit], 0
	votes := map[string][]string{}
	for _, file := range old {
		if !g.Match(file) {
			continue
		}
		voters++
		for _, candidate := range t.byName[path.Base(file)] {
			place, fits := strings.CutSuffix(candidate, strings.TrimPrefix(file, g.Base()))
			if _, wasThere := slices.BinarySearch(old, candidate); fits && !wasThere {
				votes[place] = append(votes[place], file)
			}
		}
	}
	places := slices.Sorted(maps.Keys(votes))
	slices.SortStableFunc(places, func(a, b string) int {
		return cmp.Or(len(votes[b])-len(votes[a]), nearness(b, g.Base())-nearness(a, g.Base()))
	})
	const mostTried = 3
	for _, place := range places[:min(len(places), mostTried)] {
		if files := votes[place]; 2*len(files) >= voters && t.alike(ctx, commit, files[len(files)-1], g.Base(), place) {
			return place
		}
	}
	return ""
}

// nearness counts the folders that two paths share at their start and at their end. It tells copies of the same code apart.
func nearness(a, b string) int {
	x, y, shared := strings.Split(a, "/"), strings.Split(b, "/"), 0
	for range 2 {
		for i := 0; i < min(len(x), len(y)) && x[i] == y[i]; i++ {
			shared++
		}
		slices.Reverse(x)
		slices.Reverse(y)
	}
	return shared
}

// alike reports whether at least half the lines of a file that was in one place are in its namesake in another.
func (t *tracker) alike(ctx context.Context, commit, file, from, to string) bool {
	old, err := t.past.Read(ctx, commit, file)
	if err != nil {
		return false
	}
	now, _ := t.now.tree.Read(to + strings.TrimPrefix(file, from)) // one that cannot be read has no lines
	present := map[string]bool{}
	for line := range strings.Lines(string(now)) {
		present[strings.TrimSpace(line)] = true
	}
	lines, kept := 0, 0
	for line := range strings.Lines(string(old)) {
		if line = strings.TrimSpace(line); line != "" {
			if lines++; present[line] || present[strings.ReplaceAll(line, path.Base(from), path.Base(to))] {
				kept++
			}
		}
	}
	return 2*kept >= lines
}
