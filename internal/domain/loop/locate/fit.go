package locate

import (
	"context"
	"slices"
	"strings"

	"abumi/internal/domain/loop/locate/code"
	"abumi/internal/domain/project"
	"abumi/internal/domain/project/search"
)

// fit is how surely a task is about the code.
type fit int

const (
	noFit fit = iota
	looseFit
	closeFit
)

// finding is what the code says of a task.
type finding struct {
	index *code.Index
	how   fit
	files []code.Likely
}

func searchCode(ctx context.Context, p *project.Project, task string) (finding, error) {
	index, err := code.Open(ctx, p)
	if err != nil {
		return finding{}, err
	}
	task, how := bestReading(index, task)
	return finding{index, how, index.Rank(task)}, nil
}

// addCode adds the chances that the code gives its files, if the task is about the code or is
// known by now to be about the project.
func (t *tally) addCode(found finding) {
	how := found.how
	if how == noFit && len(t.elements)+len(t.named) == 0 {
		return
	}
	weight := 1.0
	if how == noFit {
		weight = 0.1
	}
	for e := range t.elements {
		// A task that fits the code and mentions a database is about the code that uses it.
		if how > noFit && !hasCode(e) {
			t.elements[e] *= 0.3
		}
	}
	for _, f := range found.files {
		t.addFile(f.Path, weight*f.Chance, how == closeFit)
	}
}

// bestReading returns the task, or for Japanese its English if that fits the code better.
func bestReading(index *code.Index, task string) (string, fit) {
	how, english := fitOf(index, task), search.English(task)
	if english == "" || how == closeFit {
		return task, how
	}
	translated := fitOf(index, english)
	if translated == noFit {
		return task, how
	}
	if len(strings.Fields(subjectOf(english))) < len(strings.Fields(subjectOf(task))) {
		return english, looseFit // the glossary lacks some words, which may be the point
	}
	return english, translated
}

// fitOf asks for words that stand together in one place and are also among the code's names,
// since a large project has nearly every word somewhere.
func fitOf(index *code.Index, task string) fit {
	subject := subjectOf(task)
	words := len(search.Terms(subject))
	if words == 0 {
		return noFit
	}
	in := index.Presence(subject)
	names := max(in.Names, in.Path)
	// A long task has more words that are beside the point.
	slack := max(1, min(3, float64(words)/6))
	switch share := (in.Text + names) / 2; {
	case words == 1 && in.Path > 0 && isPointedAt(subject, sentenceOf(task)), words > 1 && (slack*in.Text >= 0.6 && slack*names >= 0.4 || in.Path >= 0.6):
		return closeFit
	case in.Text >= 0.95, in.Path >= 0.45:
		return looseFit
	case share*float64(words) >= 1.1 && slack*share >= 0.2 && !isForeign(index, subject), extendsAPath(index, subject):
		return looseFit
	}
	return noFit
}

// extendsAPath reports whether at least half of a subject's words spell a file's path, and the
// code lacks the rest. That is how new work reads: "paginate orders".
func extendsAPath(index *code.Index, subject string) bool {
	words := strings.Fields(subject)
	known := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !index.Knows(word) })
	return 2*len(known) >= len(words) && index.Presence(strings.Join(known, " ")).Path >= 0.9
}

// isForeign reports whether the code lacks half of a subject's first words altogether.
func isForeign(index *code.Index, subject string) bool {
	const looked = 8
	words := strings.Fields(subject)
	words = words[:min(len(words), looked)]
	return 2*len(slices.DeleteFunc(slices.Clone(words), index.Knows)) >= len(words)
}
