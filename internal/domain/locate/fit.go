package locate

import (
	"abumi/internal/domain/locate/code"
	"abumi/internal/domain/search"
)

// fit is how surely a task is about the code.
type fit int

const (
	noFit fit = iota
	looseFit
	closeFit
)

// addCode adds the chances that the code gives its files, if the task is about the code or is
// known by now to be about the project. A Japanese task is also tried in English.
func (t *tally) addCode(index *code.Index, task string) {
	how := fitOf(index, subjectOf(task))
	if english := search.English(task); english != "" {
		// A translation has lost the words that the glossary lacks, which may be the subject.
		if translated := min(fitOf(index, subjectOf(english)), looseFit); translated > noFit && how < closeFit {
			task, how = english, translated
		}
	}
	if how == noFit && len(t.elements)+len(t.named) == 0 {
		return
	}
	weight := 1.0
	if how == noFit {
		weight = 0.1
	}
	for _, f := range index.Rank(task) {
		t.addFile(f.Path, weight*f.Chance, how == closeFit)
	}
}

// fitOf asks for words that stand together in one place and are also among the code's names,
// since a large project has nearly every word somewhere.
func fitOf(index *code.Index, subject string) fit {
	words := len(search.Terms(subject))
	if words == 0 {
		return noFit
	}
	in := index.Presence(subject)
	names := max(in.Names, in.Path)
	// A long task has more words that are beside the point.
	slack := max(1, min(3, float64(words)/6))
	switch share := (in.Text + names) / 2; {
	case words == 1 && in.Path > 0, words > 1 && (slack*in.Text >= 0.6 && slack*names >= 0.4 || in.Path >= 0.6):
		return closeFit
	case share*float64(words) >= 1.1 && slack*share >= 0.2, in.Text >= 0.95, in.Path >= 0.45:
		return looseFit
	}
	return noFit
}
