package alert_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"abumi/internal/core/rule"
	"abumi/internal/domain/architecture/change"
	"abumi/internal/domain/harness/alert"
	"abumi/internal/domain/project/projecttest"
)

func TestRepeatedAlertsTightenTheirRulesOnceApproved(t *testing.T) {
	f := projecttest.New(t, projecttest.Shop)
	f.Write(`
-- .abumi/config.yaml --
guard: high
-- .abumi/rules.yaml --
rules:
  gravest: {forbid: {from: store, to: gateway}}
  blocking: {severity: high, forbid: {from: store, to: service}}
  warning: {severity: low, acyclic: {within: shop}}
  rare: {severity: low, declared: {}}
`)
	var alerts []alert.Alert
	raise := func(n int, a alert.Alert) {
		for range n {
			a.ID = alert.NewID()
			alerts = append(alerts, a)
		}
	}
	march := time.Date(2027, time.March, 1, 0, 0, 0, 0, time.UTC)
	raise(3, alert.Alert{At: march, Rule: "blocking", Action: alert.Blocked, Resolved: true})
	raise(2, alert.Alert{At: march, Rule: "gravest", Action: alert.Blocked, Resolved: true, Person: true})
	raise(5, alert.Alert{At: march, Rule: "warning", Action: alert.Warned})
	raise(4, alert.Alert{At: march, Rule: "rare", Action: alert.Warned})
	raise(1, alert.Alert{At: march.Add(-time.Second), Rule: "rare", Action: alert.Warned})
	raise(6, alert.Alert{At: march, Rule: "[record]", Action: alert.Blocked})
	if err := alert.Save(t.Context(), f.Open(), alerts); err != nil {
		t.Fatal(err)
	}

	for _, repeated := range []bool{false, true} {
		s, err := alert.Propose(t.Context(), f.Open(), "", "Test")
		if want := (alert.Tally{Blocks: 11, Warnings: 9, ResolvedAlone: 3, SteppedIn: 2}); err != nil || s.Tally != want {
			t.Fatalf("got %+v, %v; want %+v", s.Tally, err, want)
		}
		if len(s.Frequent) != 3 || s.Frequent[0].Rule != "[record]" || s.Frequent[2].Rule != "rare" {
			t.Errorf("most frequent: %v", s.Frequent)
		}
		if len(s.Drafts) != 2 || s.Drafts[0].Repeated != repeated || s.Drafts[1].Repeated != repeated {
			t.Fatalf("drafts:\n%s", s.Markdown())
		}
	}
	open, _ := change.List(t.Context(), f.Open(), change.Open)
	for _, request := range open.Requests {
		if _, err := change.Approve(t.Context(), f.Open(), request.ID, "Test", ""); err != nil {
			t.Fatal(err)
		}
	}
	rec, _ := f.Open().Record()
	if got := rec.Rules.Binding(rec.Model.ByID("shop.store")).Names(); !slices.Equal(got, []string{"blocking", "gravest", "warning", "rare"}) {
		t.Errorf("the rules bind in the order %v", got)
	}
	if got := rec.Rules.Named("warning").Severity; got != rule.High {
		t.Errorf("the rule that warned is %s", got)
	}
	if s, err := alert.Summarize(t.Context(), f.Open(), "2027-03"); err != nil || len(s.Recommendations) > 0 {
		t.Errorf("afterwards: %v, %v", s.Recommendations, err)
	}
	if _, err := alert.Summarize(t.Context(), f.Open(), "March"); err == nil || !strings.Contains(err.Error(), "2027-03") {
		t.Errorf("a bad month gives %v", err)
	}
}
