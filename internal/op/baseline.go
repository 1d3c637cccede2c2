package op

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"abumi/internal/base/diag"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/base/wholefile"
	"abumi/internal/core/conformance"
	"abumi/internal/core/conformance/baseline"
)

// BaselineInput says how to write the baseline.
type BaselineInput struct {
	Rules     []string `json:"rules,omitempty" jsonschema:"Change only the entries of these rules."`
	PruneOnly bool     `json:"pruneOnly,omitempty" jsonschema:"Drop the entries that are stale, and add none."`
}

// BaselineResult counts the entries of the baseline, and how they changed.
type BaselineResult struct {
	Entries int `json:"entries"`
	Added   int `json:"added"`
	Removed int `json:"removed"`
}

// Markdown words the counts.
func (r BaselineResult) Markdown() string {
	return fmt.Sprintf("The baseline has %s: %d added, %d removed.", text.Count(r.Entries, "entry"), r.Added, r.Removed)
}

// WriteBaseline accepts violations, which is a person's to do.
var WriteBaseline = Define(Spec{
	Name: "write_baseline", Scope: Review, Reach: Worktree,
	Summary: "Write the violations that there are now to the baseline, or drop those that have been fixed.",
}, writeBaseline)

func writeBaseline(ctx context.Context, call *Call, in BaselineInput) (result BaselineResult, err error) {
	p := call.Project
	rec, err := p.RequireRecord()
	if err != nil {
		return result, err
	}
	for _, name := range in.Rules {
		if rec.Rules.Named(name) == nil {
			return result, fault.NotFound.Errorf("no rule is called %q: %s", name, diag.Suggest(name, rec.Rules.Names()))
		}
	}
	debt, err := conformance.Survey(ctx, rec, p.Scanner(), conformance.Options{Now: p.Now()})
	if err != nil {
		return result, err
	}
	chosen := func(k baseline.Key) bool { return len(in.Rules) == 0 || slices.Contains(in.Rules, k.Rule) }
	added := slices.DeleteFunc(debt.Unlisted, func(k baseline.Key) bool { return in.PruneOnly || !chosen(k) })
	kept := slices.DeleteFunc(slices.Clone(debt.Stale), chosen)
	keys := slices.Concat(debt.Listed, added, kept)
	result = BaselineResult{Entries: len(keys), Added: len(added), Removed: len(debt.Stale) - len(kept)}
	if result.Added+result.Removed+debt.Moved == 0 {
		return result, nil // the file keeps any comments that people have added
	}
	content, err := baseline.Format(keys)
	if err != nil {
		return result, err
	}
	if err := wholefile.Write(filepath.Join(p.Root, baseline.File), bytes.NewReader(content), 0o666); err != nil {
		return result, fmt.Errorf("write %s: %w", baseline.File, err)
	}
	return result, nil
}
