package speed

import (
	"context"
	"fmt"
	"slices"

	"abumi/bench/corpus"
	"abumi/bench/measure"
)

// OneFile returns the cases in which the named peers check a changed file, within a folder of the project
// at root. One that can be given the file alone is; the others have their caches on, under work.
func OneFile(ctx context.Context, store *corpus.Store, names []string, root, folder, file, work string) ([]measure.Case, error) {
	known := []peer{grimp(), fallow(), dependencyCruiser()}
	var cases []measure.Case
	for _, name := range names {
		i := slices.IndexFunc(known, func(p peer) bool { return p.name == name })
		if i < 0 {
			return nil, fmt.Errorf("no peer is called %q", name)
		}
		s, more := setting{root: root, folder: folder, work: work, state: warm}, []string(nil)
		if name == dependencyCruiser().name {
			s.folder, s.state, more = folder+"/"+file, cold, []string{"--max-depth", "1"}
		}
		c, err := known[i].prepare(ctx, store, s)
		if err != nil {
			return nil, err
		}
		c.Argv = append(c.Argv, more...)
		cases = append(cases, c)
	}
	return cases, nil
}
