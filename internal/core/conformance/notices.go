package conformance

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"abumi/internal/base/diag"
	"abumi/internal/base/text"
	"abumi/internal/core/adr"
	"abumi/internal/core/graph"
	"abumi/internal/core/model"
	"abumi/internal/core/rule"
	"abumi/internal/core/scan"
)

// noteFiles reports what the files hold that kept them from being judged in full.
func (v *view) noteFiles() {
	for _, skip := range v.graph.Skipped {
		if v.wanted(skip.Path) {
			v.noteSkipped(skip)
		}
	}
	for _, f := range v.graph.Files {
		if !v.wanted(f.Path) {
			continue
		}
		v.noteUnresolved(f, func() *graph.File { return nil })
		if f.Waivers {
			v.excusesIn(f.Path)
		}
	}
	for path, excuses := range v.excuses {
		if v.wanted(path) {
			v.noteWaivers(excuses, true)
		}
	}
}

func (e *engine) noteSkipped(skip graph.Skip) {
	e.report.notice(SkippedFile, diag.Place{File: skip.Path}, "not scanned: "+skip.Reason, `if that is as it should be, list it under "exclude" in .abumi/config.yaml`)
}

// noteUnresolved reports the imports that cannot be placed, unless an earlier version of the file had them so too.
func (e *engine) noteUnresolved(f *graph.File, earlier func() *graph.File) {
	for i := range f.Edges {
		edge := &f.Edges[i]
		if !edge.Unresolved {
			continue
		}
		if old := earlier(); old == nil || !slices.ContainsFunc(old.Edges, func(o scan.Edge) bool { return o.Unresolved && o.Import == edge.Import }) {
			e.report.notice(UnresolvedImport, diag.Place{File: f.Path, Line: edge.Line},
				text.Quote(text.Clip(edge.Import, 200))+" cannot be placed, so no rule judges it", "mend the path, or build or install what it names")
		}
	}
}

func (v *view) noteStale(accepted *ledger) {
	for i, e := range accepted.entries {
		if !accepted.spent[i] {
			v.report.notice(StaleBaseline, e.At, fmt.Sprintf("%s no longer breaks %s with %s", e.Where, e.Rule, e.Subject), "run `abumi baseline prune`")
		}
	}
}

// noteDecisions reports the rules whose ADR is missing or no longer in force.
func (e *engine) noteDecisions() {
	for _, r := range e.record.Rules {
		if r.ADR == "" {
			continue
		}
		d, err := e.record.Decisions.Find(r.ADR)
		if err != nil {
			e.report.notice(StaleDecision, r.At, fmt.Sprintf("%s cites %s: %v", r.Name, r.ADR, err), `correct or remove "adr"`)
			continue
		}
		if d = d.Settled(); d.Status == adr.Accepted || d.Status == adr.Proposed {
			continue
		}
		fix := "cite the decision that is in force, or remove the rule"
		if len(d.SupersededBy) > 0 && d.SupersededBy[0].ID != "" {
			fix = fmt.Sprintf("cite %s if it still demands this, or remove the rule", d.SupersededBy[0].ID)
		}
		e.report.notice(StaleDecision, r.At, fmt.Sprintf("%s cites %s, which is %s", r.Name, d, d.Status), fix)
	}
}

// noteSelectors reports the selectors that pick no code, since a typo in one switches its rule off.
func (v *view) noteSelectors() error {
	paths, err := v.tree.Files()
	if err != nil {
		return fmt.Errorf("list the files: %w", err)
	}
	inhabited := map[*model.Element]bool{}
	for _, f := range v.graph.Files {
		for e := v.at(f.Path).Element; e != nil && !inhabited[e]; e = e.Parent {
			inhabited[e] = true
		}
	}
	var imported *imported
	for _, r := range v.record.Rules {
		_, ofModel := r.Check.(rule.ProjectCheck)
		for _, s := range r.Selectors {
			var message, fix string
			switch {
			case s.Path != nil && !s.MatchesAny(paths):
				message, fix = "matches no file", "check its spelling: a path starts at the project's root, and * stays within one folder"
			case s.Barren:
				message, fix = "has no elements inside it", `write "files" in place of "within" for cycles among its files`
			case s.Elements != nil && !ofModel && !slices.ContainsFunc(s.Elements, func(e *model.Element) bool { return inhabited[e] }):
				message, fix = "has no source file", `check its "code" in the model`
			case s.Package != "":
				if imported == nil {
					imported = v.imported()
				}
				message, fix = imported.doubt(s)
			}
			if message != "" {
				v.report.notice(IdleSelector, s.At, fmt.Sprintf("%s in %s %s", s.Text, r.Name, message), fix)
			}
		}
	}
	return nil
}

// imported is what the code imports, by name.
type imported struct {
	outside []*place
	stems   []string          // the outside names, and their first segments
	inside  map[string]string // where each import of the project's own code leads
}

func (v *view) imported() *imported {
	inside := map[string]string{}
	for _, f := range v.graph.Files {
		for edge, to := range v.imports(f) {
			if to.Package == "" {
				inside[edge.Import] = to.Name()
			}
		}
	}
	stems := map[string]bool{}
	for _, n := range v.packages {
		for end := len(n.Package); end > 0; end = strings.LastIndexAny(n.Package[:end], "/.:") {
			stems[n.Package[:end]] = true
		}
	}
	return &imported{slices.Collect(maps.Values(v.packages)), slices.Sorted(maps.Keys(stems)), inside}
}

// doubt says why a package selector looks mistaken, or nothing. To ban a package that nobody imports is no mistake.
func (m *imported) doubt(s *rule.Selector) (message, fix string) {
	if slices.ContainsFunc(m.outside, func(p *place) bool { return s.MatchesPackage(&p.Node) }) {
		return "", ""
	}
	if own, ok := m.inside[s.Package]; ok {
		return "is the project's own code, and package: matches only what is outside", "write its element's id, or path:" + own
	}
	// Short names that differ by a letter or a version, such as mysql and mysql2, are different packages.
	const shortest = 7
	near := diag.Nearest(s.Package, m.stems)
	if len(s.Package) >= shortest && near != "" && slip(s.Package, near) {
		return "matches no import", fmt.Sprintf("did you mean %q?", "package:"+near)
	}
	return "", ""
}

// slip reports whether two names differ only in letter case, or in one letter or two neighbours, none of them a digit.
func slip(a, b string) bool {
	a, b = strings.ToLower(a), strings.ToLower(b)
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	swapped := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	return (len(a) <= 1 && len(b) <= 1 || swapped) && !strings.ContainsAny(a+b, "0123456789")
}
