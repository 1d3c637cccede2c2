package work

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"weak"

	"abumi/internal/core/model"
	"abumi/internal/core/record"
	"abumi/internal/domain/architecture/binding"
	"abumi/internal/domain/loop/session"
	"abumi/internal/domain/project"
)

// ruleFacts words the rules that bind some leases.
func ruleFacts(p *project.Project, rec *record.Record, leases []string) map[string]string {
	facts := map[string]string{}
	for _, r := range rulesOn(p, rec, leases) {
		facts["rule "+r.Name] = r.fact
	}
	return facts
}

// withLeases returns the facts, and those of some leases.
func withLeases(facts map[string]string, leases []session.Conflict) map[string]string {
	all := map[string]string{}
	maps.Copy(all, facts)
	for _, c := range leases {
		all["lease "+c.Session+" "+c.Element] = c.String()
	}
	return all
}

type wordedRule struct {
	binding.Rule
	fact string
}

// ruleCache spares a server, which holds one record for many calls, from going through the rules at every heartbeat.
type ruleCache struct {
	mu    sync.Mutex
	known map[ruleQuestion][]wordedRule
}

type ruleQuestion struct {
	record weak.Pointer[record.Record]
	leases string
}

// rulesOn returns the rules that bind some leases. Callers must not change them.
func rulesOn(p *project.Project, rec *record.Record, leases []string) []wordedRule {
	const most = 4096
	type key struct{}
	cache := project.Keep(p.Host, key{}, func() *ruleCache { return &ruleCache{known: map[ruleQuestion][]wordedRule{}} })
	question := ruleQuestion{weak.Make(rec), strings.Join(leases, " ")}
	cache.mu.Lock()
	rules, known := cache.known[question]
	cache.mu.Unlock()
	if known {
		return rules
	}
	for _, r := range binding.Rules(rec, inModel(rec.Model, leases)) {
		rules = append(rules, wordedRule{r, "rule " + r.String()})
	}
	cache.mu.Lock()
	defer cache.mu.Unlock()
	if len(cache.known) >= most {
		clear(cache.known)
	}
	cache.known[question] = rules
	return rules
}

// inModel returns the elements with these ids. For one that only another branch has, it gives the one that would hold it.
func inModel(m *model.Model, ids []string) []*model.Element {
	var elements []*model.Element
	for _, id := range ids {
		if e := m.Nearest(id); e != nil && !slices.Contains(elements, e) {
			elements = append(elements, e)
		}
	}
	return elements
}

func changes(before, now map[string]string) []string {
	if maps.Equal(before, now) {
		return nil
	}
	var changes []string
	for _, key := range slices.Sorted(maps.Keys(now)) {
		if before[key] != now[key] {
			changes = append(changes, "now: "+now[key])
		}
	}
	for _, key := range slices.Sorted(maps.Keys(before)) {
		if now[key] == "" {
			changes = append(changes, "no longer: "+before[key])
		}
	}
	return changes
}
