package impact_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"abumi/internal/domain/loop/brief"
	"abumi/internal/domain/loop/impact"
	"abumi/internal/domain/project/projecttest"
)

// site has a library of two files with a user each, and a front end that calls one user over HTTP.
const site = `
-- lib/money.ts --
-- lib/dates.ts --
-- lib/index.ts --
import "./money"
-- lib/money.test.ts --
import "./money"
-- api/pay.ts --
import "../lib/index"
-- api/health.ts --
-- api/pay.test.ts --
import "./pay"
-- cron/daily.ts --
import "../lib/dates"
-- probe/ping.ts --
import "../api/health"
-- web/pages/cart.ts --
-- scripts/seed.ts --
import "../cron/daily"
-- CODEOWNERS --
/cron/ @ops
/lib/money.ts @finance
-- .abumi/model.yaml --
elements:
  lib: {code: [lib/**]}
  api: {code: [api/**], owners: ["@api"], uses: [lib, db]}
  cron: {code: [cron/**], uses: [lib]}
  probe: {code: [probe/**], uses: [api]}
  web:
    code: [web/**]
    uses: [{to: api, technology: HTTP}]
    elements:
      pages: {code: [web/pages/**]}
  db: {}
  shopper: {kind: person, uses: [web.pages]}
`

func of(t *testing.T, f *projecttest.Fixture, request impact.Request) impact.Report {
	t.Helper()
	r, err := impact.Of(t.Context(), f.Open(), request)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func paths(r impact.Report) (all []string) {
	for _, d := range r.Dependents {
		all = append(all, fmt.Sprint(d.Distance, " ", strings.Join(d.Path, " ")))
	}
	return all
}

func same[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestDependents(t *testing.T) {
	f := projecttest.New(t, site)
	for name, c := range map[string]struct {
		request impact.Request
		want    []string
	}{
		"a file reaches only its own users": {impact.Request{Files: []string{"lib/dates.ts"}}, []string{"1 cron lib"}},
		"declared calls count": {impact.Request{Files: []string{"lib/money.ts"}},
			[]string{"1 api lib", "2 web api lib", "3 shopper web api lib"}},
		"an element reaches the users of all its users": {impact.Request{Element: "lib"},
			[]string{"1 api lib", "1 cron lib", "2 probe api lib", "2 web api lib", "3 shopper web api lib"}},
		"an element without code": {impact.Request{Element: "db"},
			[]string{"1 api db", "2 probe api db", "2 web api db", "3 shopper web api db"}},
		"what is inside counts": {impact.Request{Element: "web"}, []string{"1 shopper web.pages"}},
		"a test reaches nobody": {impact.Request{Files: []string{"api/pay.test.ts"}}, nil},
	} {
		same(t, name, c.want, paths(of(t, f, c.request)))
	}
}

func TestEvidenceTestsAndOwners(t *testing.T) {
	r := of(t, projecttest.New(t, site), impact.Request{Files: []string{"lib/money.ts"}})
	same(t, "evidence", []string{"web uses api (HTTP)", "api/pay.ts:1 imports lib/index.ts", "lib/index.ts:1 imports lib/money.ts"}, r.Dependents[1].Via)
	same(t, "importers", []string{"lib/index.ts"}, r.Importers)
	same(t, "tests", []string{"lib/money.test.ts", "api/pay.test.ts"}, r.Tests)
	same(t, "owners", []string{"@finance", "@api"}, r.Owners)
}

func TestDeletedAndNewFiles(t *testing.T) {
	f := projecttest.New(t, site)
	if err := os.Remove(filepath.Join(f.Root, "lib/dates.ts")); err != nil {
		t.Fatal(err)
	}
	same(t, "since HEAD", []string{"1 cron lib"}, paths(of(t, f, impact.Request{Base: "HEAD"})))
	r := of(t, f, impact.Request{Files: []string{"lib/dates.ts", "lib/typo.ts"}})
	same(t, "by name", []string{"1 cron lib"}, paths(r))
	same(t, "notices", []string{"Not in the project, and taken to be new: lib/typo.ts"}, r.Notices)
}

func TestImportedAssetsAreAnElementsCode(t *testing.T) {
	f := projecttest.New(t, site+"-- lib/rates.json --\n{}\n-- web/rates.ts --\nimport '../lib/rates.json'\n")
	if got := paths(of(t, f, impact.Request{Element: "lib"})); !slices.Contains(got, "1 web lib") {
		t.Errorf("web is no direct dependent: %q", got)
	}
}

func TestGoPackageIsOneUnit(t *testing.T) {
	f := projecttest.New(t, projecttest.Shop+"-- store/users_test.go --\npackage store\n-- store/README.md --\n")
	r := of(t, f, impact.Request{Files: []string{"store/orders.go"}})
	same(t, "importers", []string{"service/users.go"}, r.Importers)
	same(t, "tests", []string{"store/users_test.go"}, r.Tests)
	f.Write("-- shop.go --\npackage shop\n-- store/root.go --\npackage store\nimport _ \"example.com/shop\"\n")
	same(t, "importers of the root", []string{"store/root.go"}, of(t, f, impact.Request{Files: []string{"shop.go"}}).Importers)
	same(t, "dependents of a test or a page", nil, paths(of(t, f, impact.Request{Files: []string{"store/users_test.go", "store/README.md"}})))
}

// TestDistancesOnRandomGraphs compares the search with plain relaxation of every import.
func TestDistancesOnRandomGraphs(t *testing.T) {
	const elements, files = 12, 60
	name := func(i int) string { return fmt.Sprintf("e%02d/f%d", i%elements, i) }
	random := rand.New(rand.NewPCG(1, 2))
	archive := "-- .abumi/model.yaml --\nelements:\n"
	for e := range elements {
		archive += fmt.Sprintf("  e%02d: {code: [e%02[1]d/**]}\n", e)
	}
	var imports [][2]int
	for from := range files {
		archive += "-- " + name(from) + ".ts --\n"
		for range random.IntN(4) {
			to := random.IntN(files)
			imports, archive = append(imports, [2]int{from, to}), archive+fmt.Sprintf("import '../%s'\n", name(to))
		}
	}
	f := projecttest.New(t, archive)
	for changed := range files {
		distance := slices.Repeat([]int{files}, files)
		distance[changed] = 0
		for _, i := range slices.Repeat(imports, files) {
			distance[i[0]] = min(distance[i[0]], distance[i[1]]+min(1, (i[0]-i[1]+files)%elements))
		}
		want, got := map[string]int{}, map[string]int{}
		for i, d := range distance {
			if id := name(i)[:3]; d < files && i%elements != changed%elements && (want[id] == 0 || d < want[id]) {
				want[id] = d
			}
		}
		for _, d := range of(t, f, impact.Request{Files: []string{name(changed) + ".ts"}}).Dependents {
			got[d.ID] = d.Distance
			same(t, "length of the path", d.Distance+1, len(d.Path))
		}
		same(t, name(changed), want, got)
	}
}

func TestShortFitsTheBudgetAndCountsTheRest(t *testing.T) {
	var archive strings.Builder
	archive.WriteString("-- .abumi/model.yaml --\nelements:\n  e0: {}\n")
	for i := range 300 {
		fmt.Fprintf(&archive, "  e%d: {uses: [e%d], owners: ['@team-%[1]d']}\n", i+1, i)
	}
	all := of(t, projecttest.New(t, archive.String()), impact.Request{Element: "e0"})
	short := all.Short()
	data, err := json.Marshal(short)
	if tokens := max(brief.Tokens(string(data)), brief.Tokens(short.Markdown())); err != nil || tokens > brief.Budget {
		t.Errorf("%d tokens, error %v", tokens, err)
	}
	same(t, "shown and omitted", 300, len(short.Dependents)+short.Omitted["dependents"])
	same(t, "the nearest", "e1", short.Dependents[0].ID)
	same(t, "the whole report's longest path", 301, len(all.Dependents[299].Path))
}
