package replay

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"abumi/internal/core/conformance"
	"abumi/internal/core/conformance/baseline"
	"abumi/internal/core/graph"
	"abumi/internal/core/record"
	"abumi/internal/core/tree"
)

// violations counts all that a whole check finds. A tangle counts each of its links.
type violations map[baseline.Key]int

// start loads the record, which stays as it is from then on.
func (r *replay) start() (err error) {
	r.record, err = record.Load(tree.Disk(r.Root))
	return err
}

// recheck checks the whole project, and returns the violations that it has gained by an edit.
// It shares no cache with the hook, and none of the code that tells what a change adds.
func (r *replay) recheck(ctx context.Context, e edit) (added []string, err error) {
	now := *r.record
	now.Tree = now.Config.Narrow(tree.Disk(r.Root))
	debt, err := conformance.Survey(ctx, &now, graph.NewScanner(now.Tree, filepath.Join(r.Home, "oracle")), conformance.Options{})
	if err != nil {
		return nil, err
	}
	former := func(name string) string {
		if name == e.to && e.from != "" {
			return e.from
		}
		return name
	}
	before := r.known
	r.known = violations{}
	for _, key := range debt.Unlisted {
		r.known[key]++
		if old := (baseline.Key{Rule: key.Rule, Where: former(key.Where), Subject: former(key.Subject)}); before[old] > 0 {
			before[old]--
		} else {
			added = append(added, fmt.Sprintf("%s: %s to %s", key.Rule, key.Where, key.Subject))
		}
	}
	slices.Sort(added)
	return added, nil
}
