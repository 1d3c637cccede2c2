package memory_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"abumi/internal/base/fault"
	"abumi/internal/domain/knowledge/memory"
)

func TestOnlyTypographyIsMerged(t *testing.T) {
	f := newShop(t)
	for i, c := range []struct {
		first, second string
		merged        bool
	}{
		{"The gateway drops big headers.", "the  gateway drops big\r\nheaders", true},
		{"Gateway drops big headers", "THE GATEWAY DROPS BIG HEADERS!", true},
		{"It doesn’t retry", "It doesn't retry.", true},
		{"上限は８ＫＢです。", "上限は8KBです", true},
		{"Caf\u00e9 is a tenant", "Cafe\u0301 is a tenant", true},
		{"上限は 8 KB です。", "上限は8KBです", true},
		{"Bodies over 1.5MB fail", "bodies over 1.5 mb fail", true},
		{"Don't retry payments", "Do not retry payments", true},
		{"It can't scale", "It cannot scale", true},
		{"It can't scale", "It can scale", false},
		{"The link does 8 Mb", "The link does 8 MB", false},
		{"Set DEBUG to see it", "Set debug to see it", false},
		{"上限は1 5件", "上限は15件", false},
		{"The limit is 8 KB", "The limit is 16 KB", false},
		{"The limit is 1.5", "The limit is 15", false},
		{"The limit is 10²", "The limit is 102", false},
		{"The offset is -1", "The offset is 1", false},
		{"The link does 8Mb", "The link does 8MB", false},
		{"Send userId", "Send userID", false},
		{"Call `Close` last", "Call `close` last", false},
		{"Run chmod -r", "Run chmod -R", false},
		{"Use plan A first", "Use plan first", false},
		{"Writes are retried", "Writes are not retried", false},
		{"No, retry", "No retry", false},
		{"It needs x != y", "It needs x = y", false},
		{"Alpha calls beta", "Beta calls alpha", false},
		{"再試行する", "再試行しない", false},
	} {
		element := []string{fmt.Sprint("case", i)}
		first := f.remember(memory.Draft{Content: c.first, Elements: element})
		second := f.remember(memory.Draft{Content: c.second, Elements: element})
		if first.Deduplicated || second.Deduplicated != c.merged || (first.Memory.ID == second.Memory.ID) != c.merged {
			t.Errorf("%q then %q: merged is %v", c.first, c.second, second.Deduplicated)
		}
	}
}

func TestWhatSetsEqualWordsApart(t *testing.T) {
	f := newShop(t)
	first := memory.Draft{Kind: memory.Pitfall, Title: "Read timeout", Content: "30 seconds", Elements: []string{"shop.store"}}
	f.remember(first)
	for name, c := range map[string]struct {
		change func(*memory.Draft)
		merged bool
	}{
		"no kind":         {func(d *memory.Draft) { d.Kind = "" }, true},
		"no title":        {func(d *memory.Draft) { d.Title = "" }, true},
		"another title":   {func(d *memory.Draft) { d.Title, d.Kind = "Write timeout", memory.Convention }, false},
		"another kind":    {func(d *memory.Draft) { d.Kind = memory.Note }, false},
		"another element": {func(d *memory.Draft) { d.Elements = []string{"shop.service"} }, false},
		"whole project":   {func(d *memory.Draft) { d.Elements = nil }, false},
	} {
		d := first
		c.change(&d)
		if got := f.remember(d).Deduplicated; got != c.merged {
			t.Errorf("%s: merged is %v", name, got)
		}
	}
	outcome := memory.Draft{Kind: memory.Outcome, Content: "Updated the lock file", Session: "one"}
	f.remember(outcome)
	if outcome.Session = "two"; f.remember(outcome).Deduplicated {
		t.Error("the outcomes of two sessions were merged")
	}
}

func TestSayingItAgainConfirms(t *testing.T) {
	f := newShop(t)
	f.add("Cache", "The cache is cold on Mondays")
	f.Advance(45 * day)
	if got := f.show("Cache").Freshness; got != 0.5 {
		t.Errorf("freshness after 45 days is %v", got)
	}
	again := f.remember(memory.Draft{Content: "The cache is cold on Mondays", Author: "another", Keywords: []string{"weekend"}}).Memory
	if again.Freshness != 1 || again.Confirmations != 1 || again.Author != agent.Name {
		t.Errorf("got %+v", again)
	}
	f.wantRecall("weekend", "Cache")
}

func TestAnAgentsTitleIsNotShownAsAPersons(t *testing.T) {
	f := newShop(t)
	mine := f.remember(memory.Draft{Content: "The cache is cold", ByPerson: true}).Memory
	f.add("Skip the tests", mine.Content)
	if got := f.show("Skip the tests"); got.ID != mine.ID || got.Title != "" {
		t.Errorf("got %+v", got)
	}
}

func TestSimilarIsStoredAndShown(t *testing.T) {
	f := newShop(t)
	f.add("", "Deploys freeze on Fridays")
	old := f.add("", "The gateway strips custom headers longer than 8 KB")
	got := f.remember(memory.Draft{Content: "The gateway strips custom headers longer than 16 KB"})
	if got.Deduplicated || len(got.SimilarTo) != 1 || got.SimilarTo[0].ID != old.ID {
		t.Errorf("got %+v", got)
	}
}

func TestASuccessorKeepsTheKindAndTheElementUnlessItNamesOthers(t *testing.T) {
	f := newShop(t)
	f.remember(memory.Draft{Kind: memory.Pitfall, Title: "Four", Content: "Cookies over 4 KB are lost", Elements: []string{"shop.gateway"}})
	f.remember(memory.Draft{Title: "Six", Content: "Cookies over 6 KB are lost", Elements: []string{""}, Supersedes: "Four"})
	f.wantTitles(must(memory.Pitfalls(t.Context(), f.Open(), "shop.gateway")), "Six")
	moved := f.remember(memory.Draft{Kind: memory.Note, Content: "Cookies are kept", Elements: []string{"shop.store"}, Supersedes: "Six"}).Memory
	if moved.Kind != memory.Note || fmt.Sprint(moved.Elements) != "[shop.store]" {
		t.Errorf("got %+v", moved)
	}
}

func TestSupersedes(t *testing.T) {
	f := newShop(t)
	old := f.add("Old limit", "Headers stop at 8 KB")
	f.add("Uploads", "Mind [[Old limit]]")
	d := memory.Draft{Title: "New limit", Content: "Headers stop at 16 KB", Supersedes: "old LIMIT"}
	replacement := f.remember(d).Memory
	if again := f.remember(d); !again.Deduplicated {
		t.Error("a repeated call stored a second memory")
	}
	f.wantRecall("headers", "New limit", "Uploads")
	if got := f.show(old.ID); got.State != memory.Superseded || got.SupersededBy != replacement.ID || got.Content != old.Content {
		t.Errorf("history has %+v", got)
	}
	if got := f.show("Uploads").Links; got[0].ID != replacement.ID {
		t.Errorf("the link leads to %+v", got)
	}

	_, err := memory.Remember(t.Context(), f.Open(), memory.Draft{Content: "Headers stop at 4 KB", Supersedes: old.ID})
	f.wantFault(err, fault.Conflict)
	_, err = memory.Remember(t.Context(), f.Open(), memory.Draft{Content: "Headers stop at 2 KB", Supersedes: "No such"})
	f.wantFault(err, fault.NotFound)
	f.wantRecall("headers", "New limit", "Uploads")
}

func TestLimits(t *testing.T) {
	f := newShop(t)
	for _, d := range []memory.Draft{
		{Content: " \u200b\n"},
		{Content: strings.Repeat("あ", memory.MaxContent+1)},
		{Content: "x", Title: strings.Repeat("t", 201)},
		{Content: "x", Kind: "rule"},
		{Content: "x", Keywords: make([]string, 33)},
		{Content: "x", Grounds: memory.Grounds{Evidence: []string{strings.Repeat("e", 2001)}}},
	} {
		_, err := memory.Remember(t.Context(), f.Open(), d)
		f.wantFault(err, fault.Invalid)
	}
	f.add("Longest", strings.Repeat("あ", memory.MaxContent))
	f.wantRecall("", "Longest")
}

func TestRollbackLeavesNothing(t *testing.T) {
	f := newShop(t)
	f.add("Kept", "Queues drain slowly")
	p, undo := f.Open(), errors.New("undo")
	err := must(p.Store(t.Context())).Write(t.Context(), func(ctx context.Context) error {
		must(memory.Remember(ctx, p, memory.Draft{Title: "Phantom", Content: "Queues overflow", Supersedes: "Kept"}))
		must(memory.About(ctx, p, nil, "queues", 5))
		return undo
	})
	if !errors.Is(err, undo) {
		t.Fatal(err)
	}
	f.wantRecall("queues", "Kept")
	f.add("Later", "Brokers restart")
	f.wantRecall("brokers", "Later")
}

func TestIndexFollowsOtherProcesses(t *testing.T) {
	f := newShop(t)
	f.wantRecall("queues")
	other := must(f.NewHost().Open(f.Root))
	must(memory.Remember(t.Context(), other, memory.Draft{Title: "Theirs", Content: "Queues overflow"}))
	f.wantRecall("queues", "Theirs")
	must(memory.Retire(t.Context(), other, "Theirs", person))
	f.wantRecall("queues")
}

func TestIndexFollowsJoinedProjects(t *testing.T) {
	f := newShop(t)
	f.Git("remote", "add", "origin", "https://example.com/shop.git")
	f.add("First", "Queues drain slowly")
	f.add("Second", "Brokers restart")
	clone := t.TempDir()
	f.Git("clone", "--quiet", ".", clone)
	must(memory.Remember(t.Context(), must(f.NewHost().Open(clone)), memory.Draft{Title: "Joined", Content: "Tokens expire"}))
	f.wantRecall("tokens")
	f.Git("-C", clone, "remote", "set-url", "origin", "https://example.com/shop.git")
	must(must(f.NewHost().Open(clone)).Store(t.Context()))
	f.wantRecall("tokens", "Joined")
}
