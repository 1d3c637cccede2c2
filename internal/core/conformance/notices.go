package conformance

import (
	"errors"
	"fmt"
	"slices"

	"abumi/internal/base/diag"
	"abumi/internal/base/text"
	"abumi/internal/core/adr"
	"abumi/internal/core/graph"
	"abumi/internal/core/scan"
)

// noteFiles reports what the files hold that kept them from being judged in full.
func (v *view) noteFiles() {
	for _, skip := range v.graph.Skipped {
		if v.wanted(skip.Path) {
			v.noteSkipped(skip)
		}
	}
	for _, flaw := range v.scanner.Flaws() { // wherever it stands, it may bear on the files that were asked for
		v.noteFlaw(flaw)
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

func (e *engine) noteFlaw(flaw graph.Flaw) {
	e.report.notice(BadSettings, diag.Place{File: flaw.Path}, "rules may miss what depends on it: "+flaw.Reason, "mend the file")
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
		if mistakes, ok := errors.AsType[diag.List](err); ok {
			e.report.notice(StaleDecision, mistakes[0].Place, fmt.Sprintf("%s cites %s, where %s", r.Name, r.ADR, mistakes[0].Message), mistakes[0].Fix)
			continue
		}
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
