package discover

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"abumi/internal/base/text"
	"abumi/internal/core/model"
	"abumi/internal/core/rule"
	"abumi/internal/domain/project"
)

// Outcome is what [Init] did.
type Outcome struct {
	Root          string   `json:"root"`
	Written       []string `json:"written"` // none if the project had a model
	Sources       int      `json:"sources"`
	Containers    int      `json:"containers"`
	Components    int      `json:"components"`
	Relationships int      `json:"relationships"`
	Rules         []string `json:"rules"`
	ADRFolders    []string `json:"adrFolders"`
	Excluded      []string `json:"excluded"`
}

// Init writes the record of a project that has no model, and leaves one that has as it is.
func Init(ctx context.Context, p *project.Project) (Outcome, error) {
	o := Outcome{Root: p.Root}
	if len(model.Files(p.Tree)) > 0 {
		return o, nil
	}
	derived, err := Derive(ctx, p)
	if err != nil {
		return o, err
	}
	if o.Written, err = p.StartRecord(derived.Start); err != nil {
		return o, err
	}
	o.Sources, o.Excluded = derived.Sources, derived.Exclude
	if slices.Contains(o.Written, rule.File) {
		o.Rules = derived.RuleNames
	}
	kinds := map[model.Kind]int{}
	for _, e := range derived.Elements {
		o.Relationships += len(e.Uses)
		kinds[e.Kind]++
	}
	o.Containers, o.Components = kinds[model.Container], kinds[model.Component]
	rec, err := p.Reopen().Record()
	if err != nil {
		return o, err
	}
	o.ADRFolders, err = rec.Decisions.Folders()
	return o, err
}

// Markdown words the outcome.
func (o Outcome) Markdown() string {
	const few = 4
	if len(o.Written) == 0 {
		return text.Line(o.Root) + " already has a record, which is left as it is. `abumi drift` compares it with the code."
	}
	lines := []string{fmt.Sprintf("Wrote the record in %s from %s.", text.Line(o.Root+"/.abumi"), text.Count(o.Sources, "source file")), ""}
	add := func(label, what string) {
		if what != "" {
			lines = append(lines, fmt.Sprintf("  %-10s %s", label, text.Line(what)))
		}
	}
	add("model", text.Count(o.Containers, "container")+", "+text.Count(o.Components, "component")+", "+text.Count(o.Relationships, "relationship"))
	add("rules", strings.Join(o.Rules, ", "))
	add("decisions", text.Some(o.ADRFolders, few))
	add("excluded", text.Some(o.Excluded, few))
	if len(o.Rules) > 0 {
		lines = append(lines, "", "The rules are true today and only warn. To raise one, set its severity in "+rule.File+":",
			"`high` fails `abumi check`, and `critical` also stops an agent's write.")
	}
	return strings.Join(lines, "\n")
}
