package impact_test

import (
	"testing"

	"abumi/internal/domain/architecture/binding"
	"abumi/internal/domain/loop/impact"
	"abumi/internal/domain/project/projecttest"
)

const governed = `
-- .gitignore --
api/out/
-- CODEOWNERS --
*.sql @dba
-- .abumi/model.yaml --
elements:
  api: {code: [api/**, api/v1/*.ts], owners: ["@api"]}
  queries: {code: ["**/*.sql"]}
  store: {code: [store/**]}
-- .abumi/rules.yaml --
rules:
  quiet: {severity: low, forbid-pattern: {in: api, pattern: console}}
  no-store: {adr: ADR-1, ignore: [tests], forbid: {from: api, to: store}}
  no-star: {forbid-pattern: {in: "path:**/*.sql", pattern: "SELECT .\\*"}}
-- docs/adr/0001-layers.md --
# 1. Layers

Status: accepted
-- docs/adr/0002-versions.md --
---
status: accepted
files: [api/v1/**, tools/**]
---
# 2. Versions
-- docs/adr/0003-soap.md --
---
status: rejected
elements: [api]
---
# 3. SOAP
`

func why(t *testing.T, f *projecttest.Fixture, file string) impact.Explanation {
	t.Helper()
	x, err := impact.Why(f.Open(), file)
	if err != nil {
		t.Fatal(err)
	}
	return x
}

func names(rules []binding.Rule) (all []string) {
	for _, r := range rules {
		all = append(all, r.Name)
	}
	return all
}

func grounds(decisions []binding.Grounded) (all []string) {
	for _, d := range decisions {
		all = append(all, d.ID+": "+d.Ground)
	}
	return all
}

func TestWhyListsTheRulesThatSeeTheFile(t *testing.T) {
	f := projecttest.New(t, governed)
	for file, want := range map[string][]string{
		"api/users.ts":      {"no-store", "quiet"},
		"api/users.test.ts": {"quiet"},
		"api/README.md":     nil,
		"api/out/users.ts":  nil,
		"tools/report.sql":  {"no-star"},
		"store/users.ts":    nil,
	} {
		same(t, file, want, names(why(t, f, file).Rules))
	}
	same(t, "rules on use", []string{"no-store"}, names(why(t, f, "store/users.ts").RulesOnUse))
}

func TestWhyGivesTheGroundOfEachDecision(t *testing.T) {
	f := projecttest.New(t, governed)
	cited, covered := "ADR-0001: the rule no-store cites it", "ADR-0002: its front matter covers "
	same(t, "covered", []string{cited, covered + "api/v1/**"}, grounds(why(t, f, "api/v1/users.ts").Decisions))
	same(t, "unowned", []string{covered + "tools/**"}, grounds(why(t, f, "tools/gen.ts").Decisions))
	beside := why(t, f, "api/v2/users.ts")
	same(t, "beside the glob", []string{cited}, grounds(beside.Decisions))
	same(t, "not in force", []string{"ADR-0003: its front matter is about api"}, grounds(beside.NotInForce))
}

func TestWhyNamesTheGlobAndTheOwners(t *testing.T) {
	f := projecttest.New(t, governed)
	same(t, "glob", "api/v1/*.ts", why(t, f, "api/v1/users.ts").Element.Glob)
	x := why(t, f, "api/users.sql")
	same(t, "claims", []string{"queries", "api"}, []string{x.Element.ID, x.Outranked[0].ID})
	same(t, "owners", []impact.Owner{{Name: "@dba", Source: "CODEOWNERS"}}, x.Owners)
}

func TestWhyFollowsAChangeOfStatus(t *testing.T) {
	f := projecttest.New(t, governed)
	same(t, "before", 1, len(why(t, f, "api/users.ts").Decisions))
	f.Write("-- docs/adr/0004-flat.md --\n# 4. Flat\n\n## Status\n\nAccepted\n\nSupersedes ADR-0001\n")
	x := why(t, f, "api/users.ts")
	same(t, "after", nil, grounds(x.Decisions))
	same(t, "status", "superseded", x.NotInForce[0].Status)
}
