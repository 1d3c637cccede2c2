package overview

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"abumi/internal/base/text"
	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/project"
	"abumi/internal/domain/teamwork/run"
)

// mostOfAKind is how many hits of each kind are given.
const mostOfAKind = 5

// Hit is one thing that a search found.
type Hit struct {
	Kind   string `json:"kind" enum:"element,decision,rule,run,memory"`
	ID     string `json:"id" jsonschema:"For a decision, its path."`
	Title  string `json:"title"`
	Detail string `json:"detail"`
}

// Found is the hits of a search, by kind, the best of each first.
type Found struct {
	Hits []Hit `json:"hits"`
}

// Markdown says how many there are.
func (f Found) Markdown() string { return text.Count(len(f.Hits), "hit") + "." }

// Find searches names by their letters, and memories by their meaning too.
func Find(ctx context.Context, p *project.Project, query string) (Found, error) {
	const longest = 200
	if query = text.Clip(strings.TrimSpace(query), longest); query == "" {
		return Found{}, nil
	}
	runs, err := runNames(ctx, p)
	if err != nil {
		return Found{}, err
	}
	var found Found
	for _, candidates := range append(recordNames(p), runs) {
		found.Hits = append(found.Hits, best(candidates, query)...)
	}
	memories, err := memory.Browse(ctx, p, memory.Browsing{Query: query, Limit: mostOfAKind})
	for _, m := range memories.Memories {
		found.Hits = append(found.Hits, Hit{"memory", m.ID, m.Label(), string(m.Kind)})
	}
	return found, err
}

func runNames(ctx context.Context, p *project.Project) (hits []Hit, err error) {
	const latest = 1000
	listing, err := run.List(ctx, p, latest)
	for i := range listing.Runs {
		r := &listing.Runs[i]
		hits = append(hits, Hit{"run", r.ID, r.Task, r.Team + ", " + string(r.Status)})
	}
	return hits, err
}

// recordNames returns the elements, the decisions and the rules. A record that cannot be read has none, and its pages say why.
func recordNames(p *project.Project) [][]Hit {
	rec, err := p.Record()
	if err != nil {
		return nil
	}
	var elements, decisions, rules []Hit
	for _, e := range rec.Model.Elements() {
		elements = append(elements, Hit{"element", e.ID, cmp.Or(e.Name, e.ID), e.ID})
	}
	log, _ := readLog(p, rec)
	for _, d := range log.All {
		decisions = append(decisions, Hit{"decision", d.Path, d.Title, d.ID})
	}
	for _, r := range rec.Rules {
		rules = append(rules, Hit{"rule", r.Name, r.Name, string(r.Severity)})
	}
	return [][]Hit{elements, decisions, rules}
}

// best returns the candidates that hold every word: first those whose title starts with the query, then those whose title holds it.
func best(candidates []Hit, query string) []Hit {
	fold := func(s string) string { return strings.ToLower(norm.NFKC.String(s)) }
	query = fold(query)
	words := strings.Fields(query)
	var tiers [4][]Hit
	for _, c := range candidates {
		title := fold(c.Title)
		all := title + " " + fold(c.Detail+" "+c.ID)
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(all, word) }) {
			tier := slices.Index([]bool{title == query, strings.HasPrefix(title, query), strings.Contains(title, query), true}, true)
			tiers[tier] = append(tiers[tier], c)
		}
	}
	hits := slices.Concat(tiers[:]...)
	return hits[:min(len(hits), mostOfAKind)]
}
