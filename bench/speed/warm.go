package speed

import (
	"context"
	"fmt"
	"slices"

	"abumi/bench/corpus"
	"abumi/bench/measure"
)

// Warm returns the cases of the named peers, with their caches on, for the source
// in a folder of the project at root. The caches go under work.
func Warm(ctx context.Context, store *corpus.Store, names []string, root, folder, work string) ([]measure.Case, error) {
	known := []peer{grimp(), fallow(), dependencyCruiser()}
	var cases []measure.Case
	for _, name := range names {
		i := slices.IndexFunc(known, func(p peer) bool { return p.name == name })
		if i < 0 {
			return nil, fmt.Errorf("no peer is called %q", name)
		}
		c, err := known[i].prepare(ctx, store, setting{root: root, folder: folder, work: work, state: warm})
		if err != nil {
			return nil, err
		}
		cases = append(cases, c)
	}
	return cases, nil
}
