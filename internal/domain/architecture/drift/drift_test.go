package drift_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"abumi/internal/base/text"
	"abumi/internal/domain/architecture/change"
	"abumi/internal/domain/architecture/drift"
	"abumi/internal/domain/project/projecttest"
)

const (
	billing      = "-- billing/pay.go --\npackage billing\n\nimport _ \"example.com/shop/store\"\n"
	mainToStore  = "-- api/db.go --\npackage main\n\nimport _ \"example.com/shop/store\"\n"
	serviceAlone = "-- service/users.go --\npackage service\n"
)

func measure(t *testing.T, f *projecttest.Fixture) drift.Report {
	t.Helper()
	report, err := drift.Measure(t.Context(), f.Open())
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func propose(t *testing.T, f *projecttest.Fixture, ask drift.Ask) change.Proposed {
	t.Helper()
	outcome, err := drift.Propose(t.Context(), f.Open(), ask, "Test")
	if err != nil {
		t.Fatal(err)
	}
	return outcome.Proposed
}

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(strings.Join(want, "\n"), strings.Join(got, "\n")); diff != "" {
		t.Error(diff)
	}
}

func TestEachKindHasItsEvidence(t *testing.T) {
	f := projecttest.New(t, projecttest.Shop+`
-- docs/adr/0008-handlers.md --
# 8. Handlers are thin

See api/handlers/users.go, service/users.go and, for example, service/planned.go.
-- docs/adr/0009-old.md --
# 9. Old

Status: Deprecated

See api/handlers/users.go.
`)
	f.Commit("Have a history")
	f.Write(billing + mainToStore + serviceAlone + "-- billing/tax/vat.go --\npackage tax\n")
	f.Git("rm", "--quiet", "api/handlers/users.go")
	for range 2 { // the second time from the cache
		report := measure(t, f)
		expect(t, text.Strings(report.Findings),
			"billing/ has 2 files without an owner: billing/pay.go, billing/tax/vat.go",
			"the code of shop.gateway.handlers is gone: api/handlers/** matches no file",
			"shop.gateway uses shop.store (1 import): api/db.go:3 imports store",
			"shop.service no longer uses shop.store: .abumi/model.yaml:16 declares it, and no import bears it out",
			"ADR-0008 Handlers are thin: docs/adr/0008-handlers.md:3 names api/handlers/users.go")
		if want := 38; report.Score != want { // 1 − (2/6 + 1/4 + 1/1 + 1/1 + 1/2) / 5
			t.Errorf("the score is %d, want %d: %v", report.Score, want, report.Shares)
		}
	}
	f.Write("-- docs/adr/0008-handlers.md --\n---\nelements: [store, shop.mail]\n---\n# 8. Thin\n\nNot in `shop.gateway.admin`.\n")
	expect(t, measure(t, f).Findings[4].Evidence, "docs/adr/0008-handlers.md:4 names shop.mail", "docs/adr/0008-handlers.md:6 names shop.gateway.admin")
}

func TestWhatImportsCannotShowIsNoDrift(t *testing.T) {
	f := projecttest.New(t, `
-- go.mod --
module m
-- .gitignore --
/gen
-- a/a.go --
package a
-- a/a_test.go --
package a

import (_ "m/b"; _ "m/d")
-- b/b.go --
package b
-- c/c.go --
package c
-- d/d.go --
package d
-- e2e/all_test.go --
package e2e
-- web/app.ts --
-- .abumi/model.yaml --
elements:
  user: {kind: person, uses: [web]}
  a: {code: a, uses: [b, db, gen]}
  b: {code: b, uses: [{to: c, technology: gRPC}, {to: a, description: Calls it over HTTP}]}
  c: {code: c}
  d: {code: d}
  web: {code: web, uses: [a]}
  gen: {code: gen/**}
  db: {}
`)
	if report := measure(t, f); report.Score != 100 {
		t.Error(report.Markdown())
	}
}

func TestApprovingTheDraftEndsTheDrift(t *testing.T) {
	for name, test := range map[string]struct {
		git, write string
		want       []string
	}{
		"new code": {"", billing + serviceAlone, []string{
			"Add the element shop.billing for billing/**", "Declare that shop.billing uses shop.store", "Remove the use of shop.store by shop.service",
		}},
		"renamed": {"mv store storage", "-- service/users.go --\npackage service\n\nimport _ \"example.com/shop/storage\"\n", []string{
			"Follow the code of shop.store from store/** to storage/**",
		}},
		"removed":         {"rm -r service", "", []string{"Remove the element shop.service"}},
		"named in a rule": {"rm -r store", "", []string{"Take store/** from shop.store"}},
	} {
		for _, committed := range []bool{false, true} {
			f := projecttest.New(t, projecttest.Shop)
			if test.git != "" {
				f.Git(strings.Fields(test.git)...)
			}
			if f.Write(test.write); committed {
				f.Commit(name)
			}
			request := propose(t, f, drift.Ask{}).Request
			expect(t, text.Strings(request.Operations), test.want...)
			if _, err := change.Approve(t.Context(), f.Open(), request.ID, "Test", ""); err != nil {
				t.Fatal(err)
			}
			if report := measure(t, f); report.Score != 100 {
				t.Errorf("%s: %s", name, report.Markdown())
			}
		}
	}
}

func TestTheSameDriftMakesNoSecondDraft(t *testing.T) {
	f := projecttest.New(t, projecttest.Shop)
	f.Write(mainToStore)
	first := propose(t, f, drift.Ask{}).Request
	f.Write(strings.Replace(mainToStore, "db.go", "another.go", 1))
	if again := propose(t, f, drift.Ask{}); !again.Repeated || again.Request.ID != first.ID {
		t.Errorf("the same drift gave %s", again.Markdown())
	}

	f.Write(billing)
	second := propose(t, f, drift.Ask{}).Request
	if open, _ := change.List(t.Context(), f.Open(), change.Open); len(open.Requests) != 1 || open.Requests[0].ID != second.ID {
		t.Errorf("after more drift, these are open: %v", open.Requests)
	}

	if _, err := change.Reject(t.Context(), f.Open(), second.ID, "Test", "Mend the code."); err != nil {
		t.Fatal(err)
	}
	if again := propose(t, f, drift.Ask{}); !again.Repeated || !strings.Contains(again.Markdown(), "Mend the code.") {
		t.Errorf("rejected drift gave %s", again.Markdown())
	}
	f.Write(serviceAlone)
	expect(t, text.Strings(propose(t, f, drift.Ask{}).Request.Operations), "Remove the use of shop.store by shop.service")
	if all := propose(t, f, drift.Ask{Again: true}).Request.Operations; len(all) != 4 {
		t.Errorf("asked again: %v", all)
	}
}

func TestARangeLeavesOtherDriftAlone(t *testing.T) {
	f := projecttest.New(t, projecttest.Shop+billing+mainToStore)
	f.Write("-- api/handlers/db.go --\npackage handlers\n\nimport _ \"example.com/shop/store\"\n")
	f.Write("-- store/back.go --\npackage store\n\nimport _ \"example.com/shop/service\"\n")
	f.Write("-- .abumi/rules.yaml --\nrules: {round: {acyclic: {within: shop}}}\n")
	f.Commit("In the range")
	f.Write("-- mail/mail.go --\npackage mail\n")
	f.Commit("After it")
	request := propose(t, f, drift.Ask{Range: "HEAD~2..HEAD~1"}).Request
	expect(t, text.Strings(request.Operations), "Declare that shop.gateway.handlers uses shop.store", "Declare that shop.store uses shop.service")
	if len(request.Warnings) != 1 || !strings.Contains(request.Warnings[0], "round (critical) forbids shop.store to use shop.service") {
		t.Errorf("warnings: %q", request.Warnings)
	}
}

func TestCopiesThatMoveAreEachFollowed(t *testing.T) {
	f := projecttest.New(t, "-- a/old/x.py --\nX = 1\n-- b/old/x.py --\nX = 1\n-- .abumi/model.yaml --\nelements: {a: {code: a/old/**}, b: {code: b/old/**}}\n")
	f.Git("mv", "a/old", "a/new")
	f.Git("mv", "b/old", "b/new")
	expect(t, text.Strings(propose(t, f, drift.Ask{}).Request.Operations),
		"Follow the code of a from a/old/** to a/new/**", "Follow the code of b from b/old/** to b/new/**")
}

func TestAnElementFollowsAGlobThatItsParentHasToo(t *testing.T) {
	f := projecttest.New(t, "-- old/x.py --\nX = 1\n-- .abumi/model.yaml --\nelements: {a: {code: old/**, elements: {b: {code: old/**}}}}\n")
	f.Git("mv", "old", "new")
	expect(t, text.Strings(propose(t, f, drift.Ask{}).Request.Operations),
		"Follow the code of a from old/** to new/**", "Follow the code of a.b from old/** to new/**")
}
