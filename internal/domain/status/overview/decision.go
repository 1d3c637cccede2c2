package overview

import (
	"path"
	"slices"
	"strings"

	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/core/adr"
	"abumi/internal/core/model"
	"abumi/internal/core/record"
	"abumi/internal/domain/architecture/binding"
	"abumi/internal/domain/project"
	"abumi/internal/domain/status/prose"
)

// DecisionRef names an ADR. It takes both, since numbers repeat and a file may hold several.
type DecisionRef struct {
	ID   string `json:"id"`
	Path string `json:"path" jsonschema:"Empty where a link's target was not found."`
}

// Decision is an ADR's text, and what it changes or is changed by.
type Decision struct {
	DecisionRef
	Body         []prose.Node  `json:"body" jsonschema:"Without the title."`
	Supersedes   []DecisionRef `json:"supersedes"`
	SupersededBy []DecisionRef `json:"supersededBy"`
	Amends       []DecisionRef `json:"amends"`
	AmendedBy    []DecisionRef `json:"amendedBy"`
	Rules        []string      `json:"rules" jsonschema:"The names of those that cite it."`
}

// Markdown names the decision.
func (d Decision) Markdown() string { return text.Line(d.ID + " (" + d.Path + ")") }

// ReadDecision returns one ADR.
func ReadDecision(p *project.Project, ref DecisionRef) (Decision, error) {
	rec, err := p.Record()
	if err != nil {
		return Decision{}, err
	}
	log, err := readLog(p, rec)
	if err != nil {
		return Decision{}, err
	}
	all := log.All
	i := slices.IndexFunc(all, func(d *adr.Decision) bool { return d.ID == ref.ID && d.Path == ref.Path })
	if i < 0 {
		return Decision{}, fault.NotFound.Errorf("%q holds no decision %q: list_decisions gives their ids and paths", text.Clip(ref.Path, 200), text.Clip(ref.ID, 80))
	}
	found := all[i]
	d := Decision{
		DecisionRef: ref, Body: body(found, all),
		Supersedes: refs(found.Supersedes), SupersededBy: refs(found.SupersededBy), Amends: refs(found.Amends), AmendedBy: refs(found.AmendedBy),
	}
	for _, r := range rec.Rules {
		if cited, ok := log.Cited[r.ADR]; ok && cited == ref {
			d.Rules = append(d.Rules, r.Name)
		}
	}
	return d, nil
}

// wholeLog is every decision, and the one that each of the rules' references leads to.
type wholeLog struct {
	All   []*adr.Decision
	Cited map[string]DecisionRef
}

// readLog reads the decisions again only when one has changed.
func readLog(p *project.Project, rec *record.Record) (wholeLog, error) {
	return binding.FromLog(p, rec, "decision-log", func(log *adr.Log, _ *model.Model, references []string) (wholeLog, error) {
		all, err := log.All()
		whole := wholeLog{all, map[string]DecisionRef{}}
		for _, reference := range references {
			if cited, err := log.Find(reference); err == nil {
				whole.Cited[reference] = DecisionRef{cited.ID, cited.Path}
			}
		}
		return whole, err
	})
}

func refs(links []adr.Link) (refs []DecisionRef) {
	for _, link := range links {
		refs = append(refs, DecisionRef(link))
	}
	return refs
}

func body(d *adr.Decision, all []*adr.Decision) []prose.Node {
	if !slices.Contains([]string{".md", ".markdown", ".mdx"}, strings.ToLower(path.Ext(d.Path))) {
		return prose.Plain(d.Body)
	}
	nodes := prose.Parse(d.Body, func(link string) prose.Target {
		file := path.Join(path.Dir(d.Path), link)
		if slices.ContainsFunc(all, func(other *adr.Decision) bool { return other.Path == file }) {
			return prose.Target{To: "adr", ID: file}
		}
		return prose.Target{}
	})
	if len(nodes) == 0 || nodes[0].Kind != "heading" || nodes[0].Number != 1 {
		return nodes
	}
	for nodes = nodes[1:]; len(nodes) > 0 && nodes[0].Depth > 0; {
		nodes = nodes[1:]
	}
	return nodes
}
