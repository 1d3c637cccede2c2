package adr

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"abumi/internal/base/diag"
	"abumi/internal/core/model"
	"abumi/internal/core/tree"
)

func shop(t testing.TB) *model.Model {
	var mistakes diag.List
	m := model.Load(tree.Memory(map[string]string{model.File: `elements:
  shop:
    code: ["**"]
    elements:
      gateway: {name: ApiGateway, code: [api/**], elements: {handlers: {code: [api/handlers/**]}}}
      store: {code: [internal/store/**]}
      billing: {code: [src/main/java/org/shop/billing/**]}
      cache: {name: Redis}
      orders: {name: 注文サービス}
      log: {name: ログ}
`}), &mistakes)
	if err := mistakes.Err(); err != nil {
		t.Fatal(err)
	}
	return m
}

func TestTies(t *testing.T) {
	m := shop(t)
	for content, want := range map[string]string{
		"---\nelements: [store, gone]\n---\n# On the API gateway":                                                                        "store front matter",
		"---\nfiles: [api/handlers/*.go, internal/**]\n---\n# T":                                                                         "handlers front matter, store front matter",
		"# T\nSee `api/handlers/user.go:12` and example.com/x/internal/store.":                                                           "handlers path, store path",
		"# T\nSee [the code](../internal/store/db.go), `org.shop.billing.Tax`.":                                                          "store path, billing path",
		"# T\nThe API gateway calls `store`, then Redis.":                                                                                "gateway name, store name, cache name",
		"# Split billing\nThe store package stays.":                                                                                      "billing name, store name",
		"# T\n注文サービスはログインを要する。":                                                                                                          "orders name",
		"# Store chats in MVStore\nWe store the shop's data and/or cache it, in `docs/x.txt` or api/web terms. Billing is later.":        "",
		"# T\n## Considered Options\n* `api/handlers`\n## Decision\n~~`store`~~\n```\nRedis `store`\n```\nhttps://x.test/internal/store": "",
	} {
		d := parse("adr/0001-a.md", []byte(content))[0]
		var got []string
		for _, tie := range TieAll(m, []*Decision{d}).OfDecision(d) {
			got = append(got, fmt.Sprint(tie.Element.Key, " ", []string{"front matter", "path", "name"}[tie.By]))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%q: got %q, want %q", content, got, want)
		}
	}
}

func TestTiesReachInwardsAndDropWhatAllMention(t *testing.T) {
	m := shop(t)
	decisions := parse("adr/0001-a.md", []byte("# Run Redis\nIn `api/`."))
	for range 9 {
		decisions = append(decisions, parse("adr/0002-b.md", []byte("# Other\nIt may use Redis."))...)
	}
	ties := TieAll(m, decisions)
	for _, id := range []string{"shop.gateway.handlers", "shop.cache"} {
		if got := ties.OfElement(m.ByID(id)); len(got) != 1 || got[0].Decision != decisions[0] {
			t.Errorf("%s has %v", id, got)
		}
	}
}

func TestMentions(t *testing.T) {
	d := parse("docs/adr/0001-a.md", []byte("---\nstatus: accepted\n---\n# T\n"+
		"Move `api/old/` to src/new.go and/or TCP/IP, e.g. `go test ./...`, `/etc/hosts`.\n"+
		"OrderService calls `charge()` in [it](../../pay/pay.go#L3), see https://x.test/a/b.go and `api/old/`.\n"))[0]
	want := []Mention{{"api/old/", 5, true}, {"src/new.go", 5, true}, {"OrderService", 6, false}, {"charge", 6, false}, {"pay/pay.go", 6, true}}
	if diff := cmp.Diff(want, d.Mentions()); diff != "" {
		t.Error(diff)
	}
}

func BenchmarkTieAll(b *testing.B) {
	var roots []*model.Element
	for i := range 2000 {
		roots = append(roots, &model.Element{Key: fmt.Sprint("part", i), Name: fmt.Sprint("Order Part ", i), Code: []string{fmt.Sprintf("src/part%d/**", i)}})
	}
	m := model.New(roots, new(diag.List))
	var decisions []*Decision
	for i := range 500 {
		body := strings.Repeat(fmt.Sprintf("The Order Part %d keeps its state in `src/part%d/state.go`, and no other part reads it.\n", i, i+1), 50)
		decisions = append(decisions, parse(fmt.Sprintf("adr/%04d-a.md", i), []byte("# Title\n"+body))...)
	}
	for b.Loop() {
		TieAll(m, decisions)
	}
}
