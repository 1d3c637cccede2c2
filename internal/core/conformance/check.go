package conformance

import (
	"context"
	"fmt"
	"slices"

	"abumi/internal/core/conformance/baseline"
	"abumi/internal/core/graph"
	"abumi/internal/core/record"
)

// Check judges all the code that the scanner reads. It writes nothing but caches.
func Check(ctx context.Context, rec *record.Record, s *graph.Scanner, options Options) (*Report, error) {
	v := newEngine(rec, options).view(s)
	found, accepted, err := v.judgeWhole(ctx)
	if err != nil {
		return nil, err
	}
	total := len(found)
	found = slices.DeleteFunc(found, func(next violation) bool { return accepted.spend(next.key) })
	v.report.Baselined, v.report.Waived = total-len(found), v.waived
	v.noteFiles()
	if len(options.Paths) == 0 {
		v.noteStale(accepted)
		v.noteDecisions()
		if err := v.noteSelectors(); err != nil {
			return nil, err
		}
	}
	return v.finish(found), nil
}

// Debt is the violations of a project, set against its baseline.
type Debt struct {
	Listed   []baseline.Key // there, and in the baseline
	Unlisted []baseline.Key // there, and not in the baseline
	Stale    []baseline.Key // in the baseline, and no longer there
	Moved    int            // how many of Listed the baseline has in another folder
}

// Survey finds every violation that no waiver excuses, for writing a baseline.
func Survey(ctx context.Context, rec *record.Record, s *graph.Scanner, options Options) (*Debt, error) {
	v := newEngine(rec, options).view(s)
	found, accepted, err := v.judgeWhole(ctx)
	if err != nil {
		return nil, err
	}
	var d Debt
	for _, next := range found {
		if accepted.spend(next.key) {
			d.Listed = append(d.Listed, next.key)
			if _, same := accepted.byKey[next.key]; !same {
				d.Moved++
			}
		} else {
			d.Unlisted = append(d.Unlisted, next.key)
		}
	}
	for i, e := range accepted.entries {
		if !accepted.spent[i] {
			d.Stale = append(d.Stale, e.Key)
		}
	}
	return &d, nil
}

// judgeWhole returns every violation, and the baseline to set them against.
func (v *view) judgeWhole(ctx context.Context) ([]violation, *ledger, error) {
	accepted, err := openLedger(v.record.Tree)
	if err != nil {
		return nil, nil, err
	}
	accepted.follow(v.tree)
	found, err := v.judgeAll(ctx)
	return found, accepted, err
}

// everyPath scans the whole tree, and returns the files that were asked for and that some rule could judge.
func (v *view) everyPath(ctx context.Context) ([]string, error) {
	if err := v.scanAll(ctx); err != nil {
		return nil, err
	}
	all, err := v.tree.Files()
	if err != nil {
		return nil, fmt.Errorf("list the files: %w", err)
	}
	if len(v.options.Paths) == 0 {
		return all, nil
	}
	return slices.DeleteFunc(slices.Clone(all), func(p string) bool { return !v.wanted(p) }), nil
}

func (v *view) judgeAll(ctx context.Context) ([]violation, error) {
	paths, err := v.everyPath(ctx)
	if err != nil {
		return nil, err
	}
	found, err := v.judgeFiles(ctx, paths)
	if err != nil {
		return nil, err
	}
	files := v.files(paths)
	v.report.Files = len(files)
	chains, err := v.judgeChains(ctx, files, v.transitive, route{})
	if err != nil {
		return nil, err
	}
	w := v.weave(newWeb(), v.graph.Files, v.cycles)
	if v.dropSummary(reachSummary); v.coarse() != nil {
		v.saveSummary(linkSummary, v.leadsOf(w.ordered, false))
	}
	inProject := slices.DeleteFunc(judgeProject(v.record.Rules, v.tree), func(next violation) bool { return !v.wanted(next.File) })
	return slices.Concat(found, chains, v.judgeCycles(w), inProject), nil
}
