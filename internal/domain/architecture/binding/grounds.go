package binding

import (
	"fmt"
	"slices"
	"strings"

	"abumi/internal/base/glob"
	"abumi/internal/base/text"
	"abumi/internal/core/adr"
	"abumi/internal/core/model"
	"abumi/internal/core/rule"
	"abumi/internal/domain/project"
)

// Grounded is a decision of any status, with the reason why it bears on some code.
type Grounded struct {
	Decision
	Ground string `json:"ground"`
}

// String gives the decision and its ground on one line.
func (g Grounded) String() string {
	return strings.TrimSuffix(g.Decision.String(), ".") + ". Ground: " + g.Ground
}

// Grounds returns the decisions that the rules cite, or that are about the
// elements or the files, each on its surest ground: those in force, and the others.
func Grounds(p *project.Project, rules rule.Set, elements []*model.Element, files []string) (inForce, others []Grounded, err error) {
	rec, err := p.Record()
	if err != nil {
		return nil, nil, err
	}
	index, err := FromLog(p, rec, "grounds", newGroundIndex)
	if err != nil {
		return nil, nil, err
	}
	seen := make([]bool, len(index.Decisions))
	for _, g := range index.find(rec.Model, rules, elements, files) {
		switch found := (Grounded{index.Decisions[g.Number], text.Line(g.Words)}); {
		case seen[g.Number]:
		case found.Status == string(adr.Accepted):
			inForce = append(inForce, found)
		default:
			others = append(others, found)
		}
		seen[g.Number] = true
	}
	return inForce, others, nil
}

// groundIndex is every reason for which a decision may bear on code. The numbers are places in Decisions.
type groundIndex struct {
	Decisions []Decision
	Cited     map[string]int      // by a rule's reference
	Globs     []ground            // from front matter
	Tied      map[string][]ground // by element: those about it or what is around it, the nearest first
}

type ground struct {
	Number int
	Words  string
	Glob   string // the files that it is confined to; "" for all
}

func (x groundIndex) find(m *model.Model, rules rule.Set, elements []*model.Element, files []string) []ground {
	var found []ground
	for _, r := range rules {
		if n, ok := x.Cited[r.ADR]; ok {
			found = append(found, ground{Number: n, Words: "the rule " + r.Name + " cites it"})
		}
	}
	for _, g := range x.Globs {
		if pattern, err := glob.Compile(g.Glob); err == nil && slices.ContainsFunc(files, pattern.Match) {
			found = append(found, g)
		}
	}
	for _, e := range elements {
		found = append(found, x.Tied[e.ID]...)
	}
	seen := map[*model.Element]bool{nil: true}
	for _, file := range files {
		if e := m.OwnerOf(file); !seen[e] {
			// A glob has been tried on the files themselves.
			seen[e], found = true, append(found, slices.DeleteFunc(slices.Clone(x.Tied[e.ID]), func(g ground) bool { return g.Glob != "" })...)
		}
	}
	return found
}

func newGroundIndex(log *adr.Log, m *model.Model, references []string) (groundIndex, error) {
	all, err := log.All()
	x := groundIndex{Cited: map[string]int{}, Tied: map[string][]ground{}}
	numbers := make(map[*adr.Decision]int, len(all))
	for n, d := range all {
		numbers[d], x.Decisions = n, append(x.Decisions, WholeDecision(d))
		for _, pattern := range d.Files {
			x.Globs = append(x.Globs, ground{n, "its front matter covers " + pattern, pattern})
		}
	}
	for _, reference := range references {
		if d, err := log.Find(reference); err == nil {
			if n, ok := numbers[d.Settled()]; ok {
				x.Cited[reference] = n
			}
		}
	}
	ties := adr.TieAll(m, all)
	for _, e := range m.Elements() {
		for _, tie := range ties.OfElement(e) {
			x.Tied[e.ID] = append(x.Tied[e.ID], groundOf(tie, numbers[tie.Decision]))
		}
	}
	return x, err
}

func groundOf(tie adr.Tie, number int) ground {
	switch {
	case tie.By == adr.ByPath:
		return ground{Number: number, Words: fmt.Sprintf("its text has the path %s, in %s", tie.Evidence, tie.Element.ID)}
	case tie.By == adr.ByName:
		return ground{Number: number, Words: fmt.Sprintf("its text names %s as %s", tie.Element.ID, text.Quote(tie.Evidence))}
	case slices.Contains(tie.Decision.Files, tie.Evidence):
		return ground{number, "its front matter covers " + tie.Evidence, tie.Evidence}
	default:
		return ground{Number: number, Words: "its front matter is about " + tie.Element.ID}
	}
}
