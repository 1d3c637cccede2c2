package memory_test

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/project/projecttest"
)

func TestReadingsOfAllMemoriesCrossPagesInOrder(t *testing.T) {
	t.Parallel()
	projecttest.OnBoth(t, projecttest.Shop, func(t *testing.T, f *projecttest.Fixture) {
		const count = 230 // more than a page, whose edge falls among memories of one instant
		p, written := f.Open(), make([]memory.Memory, count)
		err := must(p.Store(t.Context())).Write(t.Context(), func(ctx context.Context) error {
			for i := range written {
				if i%70 == 0 {
					f.Advance(time.Second)
				}
				written[i] = must(memory.Remember(ctx, p, memory.Draft{
					Title: fmt.Sprint("Fact ", i), Content: fmt.Sprintf("Case %d follows [[fact %d]].", i, i/2), Author: agent.Name,
					Grounds: memory.Grounds{Objections: []memory.Point{{Text: "It is not tried."}}},
				})).Memory
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		want := memory.IDs(slices.SortedFunc(slices.Values(written), func(a, b memory.Memory) int {
			return cmp.Or(b.Created.Compare(a.Created), cmp.Compare(a.ID, b.ID))
		}))
		var queued []string
		for _, w := range must(memory.Review(t.Context(), p, count)).Memories {
			queued = append(queued, w.Memory.ID)
		}
		for name, got := range map[string][]string{
			"the list": memory.IDs(must(memory.List(t.Context(), p, memory.Filter{Limit: count})).Memories),
			"all":      memory.IDs(must(memory.All(t.Context(), p))), "the queue": queued,
		} {
			if !slices.Equal(got, want) {
				t.Errorf("%s has %d memories, or not the newest first; want %d", name, len(got), count)
			}
		}
		edges := must(memory.Map(t.Context(), p)).Edges
		if !slices.ContainsFunc(edges, func(e memory.Edge) bool { return e.From == written[9].ID && e.ID == written[4].ID }) || len(edges) != count {
			t.Errorf("the map has %d edges, or none from fact 9 to fact 4", len(edges))
		}
	})
}

func TestAListTakesTheLargestLimit(t *testing.T) {
	f := newShop(t)
	f.wantTitles(must(memory.List(t.Context(), f.Open(), memory.Filter{Limit: math.MaxInt})).Memories)
}
