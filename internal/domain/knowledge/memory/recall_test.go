package memory_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"abumi/internal/domain/knowledge/memory"
)

func TestFilters(t *testing.T) {
	f := newShop(t)
	f.add("Project", "Retries are costly")
	f.add("Gateway", "Retries are costly", "shop.gateway")
	f.add("Store", "Retries are costly", "shop.store")
	f.remember(memory.Draft{Kind: memory.Pitfall, Title: "Handlers", Content: "Retries are costly", Elements: []string{"shop.gateway.handlers"}})

	f.wantTitles(f.recall(memory.Query{Text: "costly", Element: "shop.gateway"}), "Handlers", "Gateway")
	f.wantTitles(f.recall(memory.Query{Element: "shop.store"}), "Store")
	f.wantTitles(f.recall(memory.Query{Kind: memory.Pitfall}), "Handlers")
	f.wantTitles(f.recall(memory.Query{Text: "costly", Limit: 1}), "Handlers")
	f.wantRecall("marmalade")
}

func TestFreshComesFirstButAPitfallAlways(t *testing.T) {
	f := newShop(t)
	f.remember(memory.Draft{Kind: memory.Pitfall, Title: "Ancient", Content: "Migrations lock tables"})
	f.Advance(900 * day)
	f.add("Older", "Migrations lock tables")
	f.Advance(60 * day)
	f.add("Newer", "Migrations lock tables")
	f.wantRecall("migrations", "Ancient", "Newer", "Older")
	f.wantReasons("Ancient", memory.Stale)

	f.Advance(day)
	must(memory.Confirm(t.Context(), f.Open(), "older", agent))
	f.wantRecall("migrations", "Ancient", "Older", "Newer")
	for i := range 10 {
		f.add(fmt.Sprint("Crowd", i), "Migrations lock tables")
	}
	f.wantTitles(f.recall(memory.Query{Text: "migrations", Limit: 1}), "Ancient")
}

func TestWhatNobodyCitesSinks(t *testing.T) {
	f := newShop(t)
	used, noise := f.add("Useful", "Migrations lock tables"), f.add("Noise", "Migrations lock tables")
	serve := func(session string) {
		if err := memory.Served(t.Context(), f.Open(), session, []string{used.ID, noise.ID}); err != nil {
			t.Fatal(err)
		}
	}
	for i := range 8 {
		serve(fmt.Sprint("s", i%4))
	}
	if unknown := must(memory.Cite(t.Context(), f.Open(), "s0", []string{"Useful", "m_nothing"})); !slices.Equal(unknown, []string{"m_nothing"}) {
		t.Errorf("unknown refs are %q", unknown)
	}
	f.Advance(day)
	must(memory.Confirm(t.Context(), f.Open(), "Noise", agent))
	f.wantRecall("migrations", "Noise", "Useful")

	serve("s4")
	f.wantRecall("migrations", "Useful", "Noise")
	f.wantReasons("Noise", memory.Ignored)
	f.wantReasons("Useful")

	must(memory.Confirm(t.Context(), f.Open(), "Noise", person))
	serve("s5")
	f.wantRecall("migrations", "Noise", "Useful")
}

func TestLinks(t *testing.T) {
	f := newShop(t)
	hub := f.add("Hub", "Quotas: see [[token buckets|this]], [[ApiGateway]], [[ADR-7#Decision]] but not [[1, 2], [3]] or `[[ -f x ]]`")
	if hub.Links[0].To != memory.Pending {
		t.Errorf("links are %+v", hub.Links)
	}
	target := f.add("Token Buckets", "They refill lazily")
	want := []memory.Link{
		{Target: "token buckets", To: memory.ToMemory, ID: target.ID},
		{Target: "ApiGateway", To: memory.ToElement, ID: "shop.gateway"},
		{Target: "ADR-7#Decision", To: memory.ToADR, ID: "docs/adr/0007-storage-goes-through-the-service.md"},
	}
	if diff := cmp.Diff(want, f.show("Hub").Links); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]memory.Link{{Target: "Hub", To: memory.ToMemory, ID: hub.ID}}, target.Backlinks); diff != "" {
		t.Error(diff)
	}
	for query, via := range map[string]string{"quotas": "Hub", "lazily": "Token Buckets"} {
		if got := f.recall(memory.Query{Text: query}); len(got) != 2 || got[0].Via != "" || got[1].Via != via {
			t.Errorf("%s gives %+v", query, got)
		}
	}
}

func TestBriefingsHeartbeatsAndTheHook(t *testing.T) {
	f := newShop(t)
	pitfall := func(title string, elements ...string) {
		f.remember(memory.Draft{Kind: memory.Pitfall, Title: title, Content: "Beware of " + title, Elements: elements})
	}
	pitfall("everything")
	pitfall("gateway", "shop.gateway")
	start := f.Host.Now()
	pitfall("handlers", "shop.gateway.handlers", "shop.service")
	pitfall("store", "shop.store")
	f.add("paging", "Cursors are opaque", "shop.gateway")
	ctx, p, handlers := t.Context(), f.Open(), []string{"shop.gateway.handlers"}

	f.wantTitles(must(memory.About(ctx, p, handlers, "marmalade", 10)), "handlers", "gateway", "paging", "everything")
	f.wantTitles(must(memory.About(ctx, p, handlers, "opaque cursors", 1)), "paging")
	f.wantTitles(must(memory.About(ctx, p, nil, "opaque cursors", 10)), "paging", "everything")
	f.wantTitles(must(memory.Since(ctx, p, handlers, start)), "paging", "handlers")
	f.wantTitles(must(memory.Pitfalls(ctx, p, handlers[0])), "handlers", "gateway")
	f.wantTitles(must(memory.Pitfalls(ctx, p, "")), "everything")
}

func TestMap(t *testing.T) {
	f := newShop(t)
	old := f.add("Old", "Sessions are sticky", "shop.gateway.handlers")
	f.remember(memory.Draft{Content: "Sessions roam, see [[Affinity]]", Elements: old.Elements, Supersedes: old.ID})
	atlas := must(memory.Map(t.Context(), f.Open()))
	if want := []string{"shop.service", "shop.store"}; !slices.Equal(atlas.Unwritten, want) {
		t.Errorf("unwritten are %q", atlas.Unwritten)
	}
	if len(atlas.Nodes) != 2 || len(atlas.Edges) != 2 || atlas.Edges[0].To != memory.Pending || atlas.Edges[1].ID != old.ID {
		t.Errorf("the graph is %+v and %+v", atlas.Nodes, atlas.Edges)
	}
}

func FuzzWikiLinks(f *testing.F) {
	f.Add("a [[b|c]] `[[d]]` ![[e]] [[f\\|g]] ``` [[[h]]]")
	f.Fuzz(func(t *testing.T, s string) {
		end := 0
		for link := range memory.WikiLinks(s) {
			if link.Start < end || s[link.Start:link.Start+2] != "[[" || s[link.End-2:link.End] != "]]" || link.Target == "" {
				t.Fatalf("%+v in %q", link, s)
			}
			end = link.End
		}
	})
}
