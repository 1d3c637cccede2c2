package conformance

import (
	"cmp"
	"context"
	"strings"
	"sync"

	"abumi/internal/base/parallel"
	"abumi/internal/core/conformance/baseline"
	"abumi/internal/core/graph"
	"abumi/internal/core/record"
	"abumi/internal/core/rule"
	"abumi/internal/core/scan"
	"abumi/internal/core/tree"
)

// reading is one file with the rules that want to read it.
type reading struct {
	place *place
	file  *graph.File // nil unless it is source code
	rules []*rule.Rule
	found []violation
}

// judgeTexts runs the rules on names and text, on all cores.
func (v *view) judgeTexts(ctx context.Context, paths []string) ([]violation, error) {
	if len(v.texts) == 0 {
		return nil, nil
	}
	var readings []*reading
	for _, path := range paths {
		if r := v.readingOf(path); r != nil {
			readings = append(readings, r)
		}
	}
	if err := parallel.EachWith(ctx, len(readings), func(i int, _ *struct{}) { v.read(readings[i]) }); err != nil {
		return nil, err
	}
	var found []violation
	for _, r := range readings {
		if r.file == nil {
			v.excusesIn(r.place.Path) // so that an unused one is noticed
		}
		for _, next := range r.found {
			found = v.add(found, next)
		}
	}
	return found, nil
}

// readingOf returns nil if no rule wants the file. One that is not source code
// is wanted only by a selector that names such files, and the record never is.
func (v *view) readingOf(path string) *reading {
	r := reading{place: v.at(path), file: v.file(path)}
	if r.file == nil && (graph.LanguageOf(path) != nil || strings.HasPrefix(path, record.Folder+"/")) {
		return nil
	}
	for i := range common(r.place.scope, v.texts) {
		candidate := v.record.Rules[i]
		if sees(candidate, r.place, r.file) && (r.file != nil || candidate.Check.Scope().Names(&r.place.Node)) {
			r.rules = append(r.rules, candidate)
		}
	}
	if r.rules == nil {
		return nil
	}
	return new(r)
}

func (v *view) read(r *reading) {
	path := r.place.Path
	source := &rule.Source{Node: &r.place.Node, Text: sync.OnceValue(func() []byte { return readText(v.tree, path) })}
	source.Outline = sync.OnceValue(func() scan.Outline { return outline(path, source.Text()) })
	for _, by := range r.rules {
		for _, b := range by.Check.(rule.FileCheck).JudgeFile(source) {
			if by.SeesLine(source, b.Line) {
				r.found = append(r.found, inFile(by, path, b))
			}
		}
	}
}

func inFile(r *rule.Rule, path string, b rule.Breach) violation {
	b.File = path
	return violation{rule: r, key: baseline.Key{Rule: r.Name, Where: path, Subject: b.Subject}, Breach: b}
}

func (v *view) judgeManifests(paths []string) []violation {
	if len(v.needs) == 0 {
		return nil
	}
	var found []violation
	for _, path := range paths {
		m, ok := v.scanner.Manifest(path)
		if !ok {
			continue
		}
		if m.Err != nil && v.graph != nil {
			v.noteFlaw(graph.Flaw{Path: path, Reason: m.Err.Error()})
		}
		v.excusesIn(path) // so that an unused one is noticed
		at := v.at(path)
		for i := range common(at.scope, v.needs) {
			if r := v.record.Rules[i]; sees(r, at, nil) {
				for _, b := range r.Check.(rule.ManifestCheck).JudgeManifest(m) {
					found = v.add(found, inFile(r, path, b))
				}
			}
		}
	}
	return found
}

// judgeProject runs the rules on the model and on which files there are.
func judgeProject(rules rule.Set, t tree.Tree) []violation {
	var found []violation
	for _, r := range rules {
		c, ok := r.Check.(rule.ProjectCheck)
		if !ok {
			continue
		}
		for _, b := range c.JudgeProject(t) {
			found = append(found, violation{rule: r, key: baseline.Key{Rule: r.Name, Where: cmp.Or(b.About, b.File), Subject: b.Subject}, Breach: b})
		}
	}
	return found
}
