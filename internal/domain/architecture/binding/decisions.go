package binding

import (
	"slices"

	"abumi/internal/base/text"
	"abumi/internal/core/adr"
	"abumi/internal/core/model"
	"abumi/internal/core/record"
	"abumi/internal/core/tree"
	"abumi/internal/domain/project"
	"abumi/internal/domain/project/search"
)

// Decisions returns the decisions in force that bear on the elements or on the
// task, which may be empty. Those that the elements' rules cite come first, and
// then the closer a decision is to both, the earlier it stands.
func Decisions(p *project.Project, elements []*model.Element, task string) ([]Decision, error) {
	rec, err := p.Record()
	if err != nil {
		return nil, err
	}
	d, err := FromLog(p, rec, "decisions", newDigest)
	if err != nil {
		return nil, err
	}
	var cited []int
	for _, r := range rec.Rules.Binding(elements...) {
		if n, ok := d.Cited[r.ADR]; ok {
			cited = append(cited, n)
		}
	}
	tied, matched := d.tiedTo(elements), d.matching(task)
	both := slices.DeleteFunc(slices.Clone(matched), func(n int) bool { return !slices.Contains(tied, n) })

	var decisions []Decision
	seen := make([]bool, len(d.InForce))
	for _, n := range slices.Concat(cited, both, tied, matched) {
		if !seen[n] {
			seen[n], decisions = true, append(decisions, d.InForce[n])
		}
	}
	return decisions, nil
}

// digest is what briefings need of the whole log, which is too slow to read for each of them.
// The numbers are places in InForce.
type digest struct {
	InForce []Decision
	Cited   map[string]int   // by a rule's reference
	Tied    map[string][]int // by element: those about it or what is around it, the nearest first
	Words   *search.Index[int]
}

// FromLog returns what compute makes of the log, the model and the rules' citations, kept under a name until one of them changes.
func FromLog[T any](p *project.Project, rec *record.Record, name string, compute func(*adr.Log, *model.Model, []string) (T, error)) (T, error) {
	folders, err := foldersOf(p, rec)
	if err != nil {
		return *new(T), err
	}
	var references []string
	for _, r := range rec.Rules {
		if r.ADR != "" {
			references = append(references, r.ADR)
		}
	}
	return project.Derive(p, name, [][]string{folders, references, {rec.Model.Fingerprint()}}, func(t tree.Tree) (T, error) {
		return compute(adr.Open(t, append([]string{}, folders...)), rec.Model, references)
	})
}

// foldersOf is kept apart from the digest, since any new file may change it and seldom does.
func foldersOf(p *project.Project, rec *record.Record) ([]string, error) {
	if rec.Config.ADR != nil {
		return rec.Decisions.Folders()
	}
	return project.Derive(p, "decision-folders", "", adr.Folders)
}

func newDigest(log *adr.Log, m *model.Model, references []string) (digest, error) {
	all, err := log.All()
	if err != nil {
		return digest{}, err
	}
	inForce := slices.DeleteFunc(slices.Clone(all), func(d *adr.Decision) bool { return !d.Binds() })
	d := digest{Cited: map[string]int{}, Tied: map[string][]int{}, Words: new(search.Index[int])}
	numbers := map[[2]string]int{}
	var analyzer search.Analyzer
	for n, a := range inForce {
		numbers[[2]string{a.Path, a.ID}] = n
		d.InForce = append(d.InForce, Decision{
			ID: a.ID, Title: text.Clip(a.Title, 120), Status: string(a.Status), Path: a.Path, Summary: text.Clip(text.Line(a.Summary), 220),
		})
		d.Words.Put(n, search.Document{Words: analyzer.Analyze(search.Field{Text: a.Title, Weight: 3}, search.Field{Text: a.Summary})})
	}
	for _, reference := range references {
		// `check` reports a citation that leads nowhere.
		if a, err := log.Find(reference); err == nil {
			if n, ok := numbers[[2]string{a.Path, a.ID}]; ok {
				d.Cited[reference] = n
			}
		}
	}
	ties := adr.TieAll(m, inForce)
	for _, e := range m.Elements() {
		for _, tie := range ties.OfElement(e) {
			d.Tied[e.ID] = append(d.Tied[e.ID], numbers[[2]string{tie.Decision.Path, tie.Decision.ID}])
		}
	}
	return d, nil
}

// tiedTo returns the decisions about the elements or what is around them, and then about what is inside them.
func (d digest) tiedTo(elements []*model.Element) []int {
	var tied []int
	for queue := slices.Clone(elements); len(queue) > 0; queue = append(queue[1:], queue[0].Children...) {
		tied = append(tied, d.Tied[queue[0].ID]...)
	}
	return tied
}

// matching returns the few decisions whose words fit the task, best first.
func (d digest) matching(task string) []int {
	const most = 3
	if task == "" || len(d.InForce) == 0 {
		return nil
	}
	var found []int
	for _, hit := range d.Words.Search(search.Query[int]{Text: task, Limit: most}) {
		if hit.Score >= search.Relevant {
			found = append(found, hit.Key)
		}
	}
	return found
}
