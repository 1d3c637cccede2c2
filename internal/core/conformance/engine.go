// Package conformance judges code by the record's rules: all of it with [Check],
// or only what a change adds with [Added] and [Compare].
//
// Each works in the same steps. It finds violations, drops those that a waiver
// excuses, that were there before or that the baseline lists, and words the rest as findings.
package conformance

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"abumi/internal/base/text"
	"abumi/internal/core/conformance/baseline"
	"abumi/internal/core/graph"
	"abumi/internal/core/record"
	"abumi/internal/core/rule"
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
	// DespiteBaseline judges although the baseline has mistakes, as it has during a merge.
	DespiteBaseline bool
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
	dotted               bool // a package selector has a dot in it

	places   map[string]*place
	folders  map[string]*place // by the file that stands for each
	packages map[[3]string]*place
	ends     map[*graph.File][]*place
	reasons  map[*rule.Rule]string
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
		scopes: newIndex(), targets: newIndex(), ends: map[*graph.File][]*place{}, reasons: map[*rule.Rule]string{},
		places: map[string]*place{}, folders: map[string]*place{}, packages: map[[3]string]*place{},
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
		e.dotted = e.dotted || slices.ContainsFunc(r.Selectors, func(s *rule.Selector) bool { return strings.Contains(s.Package, ".") })
		if r.Transitive {
			e.transitive = e.transitive.with(i)
		}
	}
	return e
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
