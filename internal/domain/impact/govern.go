package impact

import (
	"fmt"
	"slices"
	"strings"

	"abumi/internal/base/glob"
	"abumi/internal/base/text"
	"abumi/internal/core/adr"
	"abumi/internal/core/graph"
	"abumi/internal/core/model"
	"abumi/internal/core/record"
	"abumi/internal/core/rule"
	"abumi/internal/core/tree"
	"abumi/internal/domain/binding"
)

// Decision is an ADR with the reason why it bears on some code.
type Decision struct {
	binding.Decision
	Ground string `json:"ground"`
}

// String gives the decision on one line.
func (d Decision) String() string {
	return strings.TrimSuffix(d.Decision.String(), ".") + ". Ground: " + d.Ground
}

// subject is a file, which need not exist, as rules see it.
type subject struct {
	node     rule.Node
	source   *graph.File // nil unless it is source code
	manifest bool
}

func subjectOf(m *model.Model, s *graph.Scanner, path string) *subject {
	f := &subject{node: rule.Node{Path: path, Element: m.OwnerOf(path)}}
	if language := graph.LanguageOf(path); language == nil {
		_, f.manifest = s.Manifest(path)
	} else if f.source, _ = s.File(path); f.source == nil && s.Tree().Type(path) == tree.Missing {
		f.source = &graph.File{Path: path, Language: language, Test: language.IsTest(path)}
	}
	return f
}

// governedBy reports whether something written in the file could break the rule.
func (f *subject) governedBy(r *rule.Rule) bool {
	scope := r.Check.Scope()
	if !scope.Has(&f.node) || !r.Sees(&f.node, f.source) {
		return false
	}
	_, onManifests := r.Check.(rule.ManifestCheck)
	_, onFiles := r.Check.(rule.FileCheck)
	_, onProject := r.Check.(rule.ProjectCheck)
	return f.source != nil && !onProject || f.manifest && onManifests || onFiles && scope.Names(&f.node)
}

// protectedBy reports whether the rule limits who may import the file.
func (f *subject) protectedBy(r *rule.Rule) bool {
	targets := targetsOf(r)
	return f.source != nil && targets != nil && targets.Has(&f.node)
}

func targetsOf(r *rule.Rule) *rule.Selection {
	if c, ok := r.Check.(rule.ImportCheck); ok {
		return c.Targets()
	}
	return nil
}

// involvedRules returns the rules on what the changed code may do, and on who may use it.
func involvedRules(rec *record.Record, c *change) rule.Set {
	files := make([]*subject, len(c.files))
	for i, path := range c.files {
		files[i] = subjectOf(rec.Model, c.scanner, path)
	}
	return gravestFirst(rec.Rules, func(r *rule.Rule) bool {
		if len(c.whole) > 0 && (r.Binds(c.whole[0]) || targetsOf(r) != nil && targetsOf(r).Overlaps(c.whole[0])) {
			return true
		}
		return slices.ContainsFunc(files, func(f *subject) bool { return f.governedBy(r) || f.protectedBy(r) })
	})
}

func gravestFirst(all rule.Set, keep func(*rule.Rule) bool) rule.Set {
	return slices.DeleteFunc(all.GravestFirst(), func(r *rule.Rule) bool { return !keep(r) })
}

// decisionsOn returns the decisions that the rules cite, or that are about the
// elements or the files, each on its surest ground: those in force, and the others.
func decisionsOn(rec *record.Record, rules rule.Set, elements []*model.Element, files []string) (inForce, others []Decision, err error) {
	all, err := rec.Decisions.All()
	if err != nil || len(all) == 0 {
		return nil, nil, err
	}
	seen := map[*adr.Decision]bool{}
	add := func(d *adr.Decision, ground string) {
		switch found := (Decision{binding.WholeDecision(d), text.Line(ground)}); {
		case seen[d]:
		case d.Binds():
			inForce = append(inForce, found)
		default:
			others = append(others, found)
		}
		seen[d] = true
	}
	for _, r := range rules {
		if r.ADR == "" {
			continue
		}
		// `check` reports a citation that leads nowhere.
		if d, err := rec.Decisions.Find(r.ADR); err == nil {
			add(d.Settled(), "the rule "+r.Name+" cites it")
		}
	}
	for _, d := range all {
		if i := slices.IndexFunc(d.Files, func(pattern string) bool { return covers(pattern, files) }); i >= 0 {
			add(d, "its front matter covers "+d.Files[i])
		}
	}
	ties := adr.TieAll(rec.Model, all)
	for _, e := range elements {
		for _, tie := range ties.OfElement(e) {
			add(tie.Decision, groundOf(tie))
		}
	}
	for _, e := range ownersOf(rec.Model, files) {
		for _, tie := range ties.OfElement(e) {
			if !slices.Contains(tie.Decision.Files, tie.Evidence) { // such a glob has been tried on the files themselves
				add(tie.Decision, groundOf(tie))
			}
		}
	}
	return inForce, others, nil
}

func covers(pattern string, files []string) bool {
	g, err := glob.Compile(pattern)
	return err == nil && slices.ContainsFunc(files, g.Match)
}

func groundOf(tie adr.Tie) string {
	switch {
	case tie.By == adr.ByFrontMatter:
		return "its front matter is about " + tie.Element.ID
	case tie.By == adr.ByPath:
		return fmt.Sprintf("its text has the path %s, in %s", tie.Evidence, tie.Element.ID)
	default:
		return fmt.Sprintf("its text names %s as %s", tie.Element.ID, text.Quote(tie.Evidence))
	}
}

// ownersOf returns the elements that the files belong to, each once.
func ownersOf(m *model.Model, files []string) []*model.Element {
	var elements []*model.Element
	for _, file := range files {
		if e := m.OwnerOf(file); e != nil {
			elements = append(elements, e)
		}
	}
	return distinct(elements)
}
