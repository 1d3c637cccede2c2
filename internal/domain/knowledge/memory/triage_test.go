package memory_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/project/projecttest"
)

// browse asks until the counting has ended.
func (f fixture) browse(q memory.Browsing) memory.Browsed {
	for {
		if b := must(memory.Browse(f.t.Context(), f.Open(), q)); !b.Counting {
			return b
		}
	}
}

func (f fixture) wantTray(q memory.Browsing, want ...string) {
	f.t.Helper()
	var got []string
	for _, slip := range f.browse(q).Memories {
		got = append(got, fmt.Sprint(slip.Title, " ", slip.Trust))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		f.t.Errorf("%+v (-want +got)\n%s", q, diff)
	}
}

func TestTraysFollowTheClockTheTreeAndTheStore(t *testing.T) {
	projecttest.OnBoth(t, projecttest.Shop, func(t *testing.T, base *projecttest.Fixture) {
		f := fixture{base, t}
		f.add("Old", "The importer runs at night", "shop.store")
		f.Advance(200 * 24 * time.Hour)
		f.add("Rules", "Orders are priced once", "shop.service")
		f.Advance(50 * 24 * time.Hour)
		f.remember(memory.Draft{Kind: memory.Pitfall, Title: "Headers", Content: "Long headers are dropped", Elements: []string{"shop.gateway.handlers"}})

		f.wantTray(memory.Browsing{}, "Headers fresh", "Rules aging", "Old stale")
		f.wantTray(memory.Browsing{From: 1, Limit: 1}, "Rules aging")
		f.wantTray(memory.Browsing{From: 9})
		f.wantTray(memory.Browsing{Element: "shop.gateway"}, "Headers fresh")
		f.wantTray(memory.Browsing{Query: "importer"}, "Old stale")
		f.wantTray(memory.Browsing{Query: "importer", Tray: "pitfall"})

		f.replaceService()
		must(memory.Retire(t.Context(), f.Open(), "Old", memory.Actor{Name: "a", Person: true}))
		must(memory.Erase(t.Context(), f.Open(), "Headers", memory.Actor{Name: "a", Person: true}))
		f.wantTray(memory.Browsing{Tray: memory.ReviewTray}, "Rules suspect")
		if diff := cmp.Diff(map[string]int{"all": 1, "note": 1, "review": 1, "past": 1}, f.browse(memory.Browsing{}).Counts); diff != "" {
			t.Error(diff)
		}
	})
}

func TestManyChangesAtOnceAreCounted(t *testing.T) {
	f := newShop(t)
	f.browse(memory.Browsing{})
	f.addMany(250)
	if got, want := f.browse(memory.Browsing{}).Total, len(must(memory.All(t.Context(), f.Open()))); got != want {
		t.Errorf("counted %d of %d", got, want)
	}
}

func TestCoverageHasTheEmptyCellsToo(t *testing.T) {
	f := newShop(t)
	f.add("Headers", "Long headers are dropped", "shop.gateway.handlers")
	f.add("Money", "Amounts are integers")
	f.browse(memory.Browsing{})
	c := must(memory.Cover(t.Context(), f.Open()))
	got := map[string][3]int{}
	for _, cell := range c.Cells {
		got[cell.ID] = [3]int{cell.Memories, cell.Fresh, cell.Inside}
	}
	want := map[string][3]int{"shop": {0, 0, 1}, "shop.gateway": {0, 0, 1}, "shop.gateway.handlers": {1, 1, 0}, "shop.service": {}, "shop.store": {}}
	if diff := cmp.Diff(want, got); diff != "" || c.Project != 1 {
		t.Errorf("%d on the project, and\n%s", c.Project, diff)
	}
}

func TestTheWebIsBoundedAndFollowsLinksBothWays(t *testing.T) {
	f := newShop(t)
	for i := range 3 {
		var links string
		for j := range 40 {
			links += fmt.Sprintf("[[Page %d-%d]] ", i, j)
		}
		f.add(fmt.Sprint("Index ", i), links)
	}
	f.add("First", "Begins at [[Second]]")
	f.add("Second", "Leads on to [[ApiGateway]]")
	f.browse(memory.Browsing{})
	if w := must(memory.Weave(t.Context(), f.Open(), "")); len(w.Edges) != 90 || !w.Partial {
		t.Errorf("the whole has %d edges, partial %v", len(w.Edges), w.Partial)
	}
	if w := must(memory.Weave(t.Context(), f.Open(), "Second")); len(w.Edges) != 2 || len(w.Memories) != 2 || w.Partial {
		t.Errorf("around one memory: %+v", w)
	}
}
