package overview_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"abumi/internal/base/fault"
	"abumi/internal/domain/harness/alert"
	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/project/projecttest"
	"abumi/internal/domain/status/overview"
	"abumi/internal/domain/status/prose"
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestARecommendationWaitsUntilItIsDrafted(t *testing.T) {
	projecttest.OnBoth(t, projecttest.Shop, func(t *testing.T, f *projecttest.Fixture) {
		var alerts []alert.Alert
		for i, back := range []time.Duration{0, 0, 0, 10 * time.Hour, 400 * 24 * time.Hour} {
			alerts = append(alerts, alert.Alert{ID: alert.NewID(), At: f.Host.Now().Add(-back), Rule: "no-db-from-handlers", Action: alert.Blocked, Resolved: i > 0})
		}
		must(0, alert.Save(t.Context(), f.Open(), alerts))(t)
		months := must(alert.LastYear(t.Context(), f.Open()))(t).Months
		same(t, []alert.Month{months[0], months[10], months[11]}, []alert.Month{
			{Month: "2026-04"}, {Month: "2027-02", Tally: alert.Tally{Blocks: 1, ResolvedAlone: 1}}, {Month: "2027-03", Tally: alert.Tally{Blocks: 3, ResolvedAlone: 2}},
		})

		inbox := must(overview.Waiting(t.Context(), f.Open()))(t)
		same(t, []int{inbox.Total, len(inbox.Recommendations), len(inbox.Changes)}, []int{1, 1, 0})
		must(alert.Propose(t.Context(), f.Open(), "", "guard"))(t)
		inbox = must(overview.Waiting(t.Context(), f.Open()))(t)
		same(t, []int{inbox.Total, len(inbox.Recommendations), len(inbox.Changes)}, []int{1, 0, 1})
	})
}

func TestADecisionKnowsItsRulesAndItsNeighbours(t *testing.T) {
	f := projecttest.New(t, projecttest.Shop+`
-- docs/adr/0008-next.md --
# 8. Next

See [seven](./0007-storage-goes-through-the-service.md) and [the code](../../go.mod).
`)
	p, seven := f.Open(), "docs/adr/0007-storage-goes-through-the-service.md"
	same(t, must(overview.ReadDecision(p, overview.DecisionRef{ID: "ADR-0007", Path: seven}))(t).Rules, []string{"no-db-from-handlers"})

	body := must(overview.ReadDecision(p, overview.DecisionRef{ID: "ADR-0008", Path: "docs/adr/0008-next.md"}))(t).Body
	same(t, body[0].Kind, "paragraph")
	same(t, targets(body), []prose.Target{{To: "adr", ID: seven}, {}})

	_, err := overview.ReadDecision(p, overview.DecisionRef{ID: "ADR-0007", Path: "go.mod"})
	same(t, fault.KindOf(err), fault.NotFound)
}

func targets(body []prose.Node) (found []prose.Target) {
	for _, n := range body {
		if n.Kind == "link" {
			found = append(found, n.Target)
		}
	}
	return found
}

func TestAMemorysLinksAreNodes(t *testing.T) {
	f := projecttest.New(t, projecttest.Shop)
	must(memory.Remember(t.Context(), f.Open(), memory.Draft{Title: "Limits", Content: "In [[ApiGateway|the gateway]], not `[[code]]`, until [[Later]].", Author: "a"}))(t)
	m := must(overview.ReadMemory(t.Context(), f.Open(), "Limits"))(t)
	var words strings.Builder
	for _, n := range m.Body {
		words.WriteString(n.Text)
	}
	same(t, words.String(), "In the gateway, not [[code]], until Later.")
	same(t, targets(m.Body), []prose.Target{{To: "element", ID: "shop.gateway"}, {To: "pending"}})
}

func TestVerdictsCountPastWhatTheyList(t *testing.T) {
	f := projecttest.New(t, projecttest.Shop)
	for i := range 101 {
		f.Write(fmt.Sprintf("-- api/handlers/q%d.go --\npackage handlers\n\nimport _ \"database/sql\"\n", i))
	}
	v := must(overview.Judge(t.Context(), f.Open()))(t).Rules["no-db-from-handlers"]
	same(t, []int{len(v.Findings), v.FindingCount, v.BaselineCount}, []int{100, 101, 0})
}

func TestFindPutsTheClosestNameFirst(t *testing.T) {
	f := projecttest.New(t, projecttest.Shop)
	for query, want := range map[string][]string{
		"ＧＡＴＥＷＡＹ":       {"shop.gateway", "shop.gateway.handlers"},
		"handlers":      {"shop.gateway.handlers", "no-db-from-handlers"},
		"layer storage": {"docs/adr/0007-storage-goes-through-the-service.md"},
		" ":             nil,
	} {
		var ids []string
		for hit := range slices.Values(must(overview.Find(t.Context(), f.Open(), query))(t).Hits) {
			ids = append(ids, hit.ID)
		}
		same(t, ids, want)
	}
}
