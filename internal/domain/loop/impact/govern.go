package impact

import (
	"slices"

	"abumi/internal/core/graph"
	"abumi/internal/core/model"
	"abumi/internal/core/record"
	"abumi/internal/core/rule"
	"abumi/internal/core/tree"
)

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
