// Package conformance judges code by the record's rules: all of it with [Check],
// or only what a change adds with [Added] and [Compare].
//
// Each works in the same steps. It finds violations, drops those that a waiver
// excuses, that were there before or that the baseline lists, and words the rest as findings.
package conformance

import (
	"cmp"
	"strings"
	"time"

	"abumi/internal/base/text"
	"abumi/internal/core/conformance/baseline"
	"abumi/internal/core/graph"
	"abumi/internal/core/record"
	"abumi/internal/core/rule"
	"abumi/internal/core/scan"
	"abumi/internal/core/tree"
)

// Options adjusts a check. The zero value serves.
type Options struct {
	// Paths narrows the report to these files and folders, given from the project's root.
	Paths []string
	// Now is when waivers' end dates are read. Zero means the present.
	Now time.Time

	// The rest is for [Added] and [Compare].

	// RefuseNewWaivers keeps a waiver that the change adds from excusing anything.
	RefuseNewWaivers bool
	// Thorough judges every file, not just those that change, and trusts no summary.
	// It also finds what a new file or setting does to the imports of other files.
	Thorough bool
}

// engine is one run's state that does not depend on the tree. It is not safe for concurrent use.
type engine struct {
	record  *record.Record
	options Options
	report  *Report

	scopes, targets      *index
	cycles, texts, needs ruleSet // the rules that are a CycleCheck, FileCheck, ManifestCheck
	transitive           ruleSet
	places               map[string]*place
	folders              map[string]*place // by the file that stands for each
	packages             map[[2]string]*place
	reasons              map[*rule.Rule]string
}

// place is a node with the rules that may apply to it.
type place struct {
	rule.Node
	scope, target ruleSet
}

// violation is a finding that may yet be excused.
type violation struct {
	rule *rule.Rule
	key  baseline.Key
	rule.Breach
	chain []Step
	link  *link // for a cycle, which is traced only if it is reported
}

func newEngine(rec *record.Record, options Options) *engine {
	if options.Now.IsZero() {
		options.Now = time.Now()
	}
	e := &engine{
		record: rec, options: options, report: &Report{Findings: []Finding{}, Notices: []Notice{}},
		scopes: newIndex(), targets: newIndex(), reasons: map[*rule.Rule]string{},
		places: map[string]*place{}, folders: map[string]*place{}, packages: map[[2]string]*place{},
	}
	for i, r := range rec.Rules {
		e.scopes.add(i, r.Check.Scope())
		if c, ok := r.Check.(rule.ImportCheck); ok {
			e.targets.add(i, c.Targets())
		}
		if _, ok := r.Check.(rule.CycleCheck); ok {
			e.cycles = e.cycles.with(i)
		}
		if _, ok := r.Check.(rule.FileCheck); ok {
			e.texts = e.texts.with(i)
		}
		if _, ok := r.Check.(rule.ManifestCheck); ok {
			e.needs = e.needs.with(i)
		}
		if r.Transitive {
			e.transitive = e.transitive.with(i)
		}
	}
	return e
}

// at returns the place of a file.
func (e *engine) at(path string) *place {
	p := e.places[path]
	if p == nil {
		p = e.newPlace(rule.Node{Path: path, Element: e.record.Model.OwnerOf(path)})
		e.places[path] = p
	}
	return p
}

// into returns the place that an import of the file leads to, or nil if that is unknown.
func (e *engine) into(f *graph.File, edge *scan.Edge) *place {
	switch {
	case edge.External != "":
		key := [2]string{f.Language.Name, edge.External}
		p := e.packages[key]
		if p == nil {
			p = e.newPlace(rule.Node{Package: edge.External, Language: f.Language.Name})
			e.packages[key] = p
		}
		return p
	case edge.Anchor != "":
		p := e.folders[edge.Anchor]
		if p == nil {
			p = e.newPlace(rule.Node{Path: edge.Anchor, Folder: edge.Target, Element: e.at(edge.Anchor).Element})
			e.folders[edge.Anchor] = p
		}
		return p
	case edge.Target != "":
		return e.at(edge.Target)
	}
	return nil
}

func (e *engine) newPlace(n rule.Node) *place {
	p := &place{Node: n}
	p.scope, p.target = e.scopes.lookup(&p.Node), e.targets.lookup(&p.Node)
	return p
}

// wanted reports whether the file lies under the paths that were asked for.
func (e *engine) wanted(file string) bool { return tree.Under(file, e.options.Paths) }

// finish words the violations that nothing excuses.
func (v *view) finish(violations []violation) *Report {
	e := v.engine
	e.report.Rules, e.report.Code = e.record.Rules, v.tree
	for _, next := range foldCycles(violations) {
		e.report.Findings = append(e.report.Findings, Finding{
			Rule: next.rule.Name, Severity: next.rule.Severity, File: next.File, Line: max(next.Line, 1), Column: next.Column,
			Message: text.Line(next.Message), Why: e.why(next.rule), Fix: cmp.Or(next.rule.Fix, text.Line(next.Fix)), Chain: next.chain, Key: next.key,
		})
	}
	e.report.sort()
	return e.report
}

// why reads a rule's ADR only once the rule is broken.
func (e *engine) why(r *rule.Rule) string {
	reason, known := e.reasons[r]
	if !known {
		if reason = strings.TrimSpace(r.ADR + " " + r.Description); r.ADR != "" {
			if d, err := e.record.Decisions.Find(r.ADR); err == nil {
				reason = text.Line(d.String())
			}
		}
		e.reasons[r] = reason
	}
	return reason
}
