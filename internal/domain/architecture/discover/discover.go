// Package discover derives a record from the code: a model that its maintainers
// would recognise, and a few rules that the code already keeps.
//
// It works from the import graph, manifests, package comments and READMEs, and
// gives the same result for the same files.
package discover

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"abumi/internal/base/diag"
	"abumi/internal/base/yamlfile"
	"abumi/internal/core/conformance"
	"abumi/internal/core/graph"
	"abumi/internal/core/model"
	"abumi/internal/core/record"
	"abumi/internal/core/tree"
	"abumi/internal/domain/project"
)

// Derived is a record that is not written anywhere yet.
type Derived struct {
	record.Start
	Elements  []*model.Element
	RuleNames []string
	Sources   int // how many source files it covers
}

// Derive works out the record of a project. It writes nothing but caches.
func Derive(ctx context.Context, p *project.Project) (*Derived, error) {
	config, err := p.Config()
	if err != nil {
		return nil, err
	}
	scanner := p.Scanner()
	s, err := newSurvey(ctx, p.Tree, scanner)
	if err != nil {
		return nil, err
	}
	var derived Derived
	if p.Tree.Type(record.ConfigFile) == tree.Missing { // or else it says what is left out
		derived.Exclude = s.foreign()
	}
	if len(derived.Exclude) > 0 {
		for _, pattern := range derived.Exclude {
			config.Exclude = append(config.Exclude, yamlfile.Word{Text: pattern})
		}
		scanner = graph.NewScanner(config.Narrow(p.Tree), p.CacheDir())
		if s, err = newSurvey(ctx, p.Tree, scanner); err != nil {
			return nil, err
		}
	}
	d, err := s.draw(filepath.Base(p.Root))
	if err != nil {
		return nil, err
	}
	derived.Elements, derived.Sources = withParts(d.system), len(s.graph.Files)
	if derived.Model, err = model.Format([]*model.Element{d.system}); err != nil {
		return nil, err
	}
	starters, err := d.starters(ctx, judge{tree.Overlay(p.Tree, map[string][]byte{model.File: derived.Model}), scanner, p.Now()})
	if err != nil {
		return nil, err
	}
	for _, s := range starters {
		derived.RuleNames = append(derived.RuleNames, s.name)
	}
	derived.Rules, err = formatRules(starters)
	return &derived, err
}

// index is [model.New] for elements that were made here, in which a mistake is a fault of this package.
func index(system *model.Element) (*model.Model, error) {
	var mistakes diag.List
	m := model.New([]*model.Element{system}, &mistakes)
	if err := mistakes.Err(); err != nil {
		return nil, fmt.Errorf("derive the model: %w", err)
	}
	return m, nil
}

// judge tries a record against the real code.
type judge struct {
	tree    tree.Tree
	scanner *graph.Scanner
	now     time.Time
}

// broken counts each rule's findings, with the given files in the record.
func (j judge) broken(ctx context.Context, files map[string][]byte) (map[string]int, error) {
	rec, err := record.Load(tree.Overlay(j.tree, files))
	if err != nil {
		return nil, err
	}
	report, err := conformance.Check(ctx, rec, j.scanner, conformance.Options{Now: j.now})
	if err != nil {
		return nil, err
	}
	count := map[string]int{}
	for _, f := range report.Findings {
		count[f.Rule]++
	}
	return count, nil
}
