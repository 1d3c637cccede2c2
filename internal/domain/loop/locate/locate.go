// Package locate finds the place in a project that a task is about.
//
// What the task names outright comes first. For the rest, the code gives each file a chance, which
// is summed by element; the model's own words and past sessions add to that.
package locate

import (
	"cmp"
	"context"
	"slices"

	"abumi/internal/base/parallel"
	"abumi/internal/base/text"
	"abumi/internal/core/model"
	"abumi/internal/core/tree"
	"abumi/internal/domain/loop/locate/code"
	"abumi/internal/domain/project"
	"abumi/internal/domain/project/search"
)

// Places is where a task probably leads. It is empty if nothing fits.
type Places struct {
	Elements []Place  // best first
	Files    []string // the likeliest, best first

	clear int // how many of Elements the task clearly points to
}

// Place is an element and how well the task fits it, from 0 to 1.
type Place struct {
	Element *model.Element
	Score   float64
}

// Clear returns the few elements that the task clearly points to, which may be none.
func (p Places) Clear() []*model.Element {
	var few []*model.Element
	for _, place := range p.Elements[:p.clear] {
		few = append(few, place.Element)
	}
	return few
}

// longestTask is how many characters of a task are ranked by. What follows is mostly pasted.
const longestTask = 2000

// Task ranks the project's elements and files for a task.
func Task(ctx context.Context, p *project.Project, task string) (Places, error) {
	rec, err := p.Record()
	if err != nil {
		return Places{}, err
	}
	task = text.Clip(task, longestTask)
	t := tally{model: rec.Model, elements: map[*model.Element]float64{}, files: map[string]float64{}, sure: map[*model.Element]bool{}}
	subject := subjectOf(task)
	if subject == "" { // most prompts that are mere talk end here, without the index
		t.addNamed(p, new(code.Index), task)
		return t.places(p.Tree), nil
	}
	var (
		described []search.Hit[string]
		found     finding
		like      []search.Hit[*pastSession]
	)
	jobs := []func(){
		func() { described = searchModel(ctx, p, rec.Model, subject, task) },
		func() { found, err = searchCode(ctx, p, task) },
		func() { like = likeSessions(ctx, p, subject) },
	}
	if parallel.Each(len(jobs), func(i int) { jobs[i]() }); err != nil {
		return Places{}, err
	}
	t.addNamed(p, found.index, task)
	t.addDescribed(described)
	t.addSessions(ctx, p, like)
	t.addCode(found)
	return t.places(p.Tree), nil
}

// tally gathers the evidence for each element and file. One unit is the certainty of the code alone.
type tally struct {
	model    *model.Model
	elements map[*model.Element]float64
	files    map[string]float64
	sure     map[*model.Element]bool // some evidence for it is more than a guess
	named    []*model.Element        // outright, in the task's order
}

// addFile credits a file and its element.
func (t *tally) addFile(file string, evidence float64, sure bool) {
	t.files[file] += evidence
	t.add(t.model.OwnerOf(file), evidence, sure)
}

// add credits an element, which may be nil.
func (t *tally) add(e *model.Element, evidence float64, sure bool) {
	if e != nil {
		t.elements[e] += evidence
		t.sure[e] = t.sure[e] || sure
	}
}

func (t *tally) places(files tree.Tree) Places {
	const (
		mostClear   = 3
		clearAt     = 0.5  // the evidence that the first element needs to be clear
		nearBest    = 0.6  // the share of that which makes another clear too
		worthNaming = 0.01 // the share below which one is left out
	)
	var places Places
	for _, e := range t.named {
		places.Elements = append(places.Elements, Place{e, 1})
	}
	others := slices.DeleteFunc(slices.Clone(t.model.Elements()), func(e *model.Element) bool { return t.elements[e] == 0 || slices.Contains(t.named, e) })
	slices.SortStableFunc(others, func(a, b *model.Element) int { return cmp.Compare(t.elements[b], t.elements[a]) })
	places.clear = min(len(t.named), mostClear)
	open := !slices.ContainsFunc(t.named, hasCode) // whether what is not named may be clear too
	for _, e := range others {
		evidence, best := t.elements[e], t.elements[others[0]]
		if evidence < worthNaming*best {
			break
		}
		places.Elements = append(places.Elements, Place{e, evidence / (1 + best)})
		if open && places.clear == len(places.Elements)-1 && places.clear < mostClear && t.sure[e] && best >= clearAt && evidence >= nearBest*best && isLeasable(e) {
			places.clear++
		}
	}
	places.Files = t.likeliestFiles(files, places.Clear())
	return places
}

func hasCode(e *model.Element) bool {
	return len(e.Code) > 0 || slices.ContainsFunc(e.Children, hasCode)
}

// isLeasable is false for a person and for a whole system, on which a lease would stop everyone.
func isLeasable(e *model.Element) bool { return e.Kind != model.System && e.Kind != model.Person }

// likeliestFiles favours the files of the elements that the task clearly points to.
func (t *tally) likeliestFiles(files tree.Tree, sure []*model.Element) []string {
	const most, favour, worthNaming = 12, 4, 0.03
	var paths []string
	for file := range t.files {
		owner := t.model.OwnerOf(file)
		if owner != nil && slices.ContainsFunc(sure, func(e *model.Element) bool { return model.Within(owner.ID, e.ID) }) {
			t.files[file] *= favour
		}
		paths = append(paths, file)
	}
	slices.SortFunc(paths, func(a, b string) int { return cmp.Or(cmp.Compare(t.files[b], t.files[a]), cmp.Compare(a, b)) })
	// An index taken in a hurry, or a past session, may know a file that is gone.
	paths = slices.DeleteFunc(paths[:min(len(paths), most)], func(file string) bool { return files.Type(file) != tree.Regular })
	if len(paths) == 0 {
		return nil
	}
	least := worthNaming * min(1, t.files[paths[0]])
	return slices.DeleteFunc(paths, func(file string) bool { return t.files[file] < least })
}
