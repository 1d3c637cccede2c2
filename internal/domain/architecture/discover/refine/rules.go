package refine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"abumi/internal/base/text"
	"abumi/internal/core/adr"
	"abumi/internal/core/model"
	"abumi/internal/core/policy"
	"abumi/internal/core/rule"
	"abumi/internal/domain/architecture/change"
	"abumi/internal/domain/oversight/checkpoint"
	"abumi/internal/domain/oversight/settings"
)

const (
	decisionsAtOnce = 5
	mostDecisions   = 100
	longestDecision = 4000 // characters
)

const rulesInstruction = `You turn architecture decisions into rules on imports.
Give a rule only where a decision plainly says that some code must not depend on other code or on a package, or that it is layered. Most decisions give none.
A rule has either "from" and "mayNotImport", or "layers" from the top down, each of which may import only those after it.
A selector is an element's id exactly as given, or path:GLOB, or (in mayNotImport) package:NAME for an outside package as imports spell it.
In "from", not:SELECTOR leaves something out. "decision" is the decision's path as given. "name" is a few lower-case words with dashes.`

type drafts struct {
	Rules []draft `json:"rules"`
}

type draft struct {
	Name        string   `json:"name"`
	Decision    string   `json:"decision"`
	Description string   `json:"description"`
	Fix         string   `json:"fix,omitempty"`
	From        []string `json:"from,omitempty"`
	To          []string `json:"mayNotImport,omitempty"`
	Layers      []string `json:"layers,omitempty"`
}

func (r *refiner) draftRules(ctx context.Context) error {
	decisions, err := r.unenforced()
	if err != nil {
		return err
	}
	if len(decisions) > mostDecisions {
		r.drop(text.Count(len(decisions)-mostDecisions, "decision"), "only the last %d are read", mostDecisions)
		decisions = decisions[len(decisions)-mostDecisions:]
	}
	grouped, err := change.Apply(r.record, r.operations)
	if err != nil {
		return err
	}
	var elements []facts
	for _, f := range r.factsOf(grouped.Model.Elements()) {
		elements = append(elements, facts{ID: f.ID, Name: f.Name, Code: f.Code})
	}
	post := checkpoint.For(r.project, "", nil)
	for batch := range slices.Chunk(decisions, decisionsAtOnce) {
		var told []map[string]string
		for _, d := range batch {
			if v := post.Judge(policy.Action{Checkpoint: policy.Egress, Endpoint: settings.Model, Reads: []string{d.Path}}); v.Effect.Compare(policy.Ask) >= 0 {
				r.drop(d.Path, "%s", v.Ruling)
				continue
			}
			told = append(told, map[string]string{"path": d.Path, "text": shown(prose(d.Body), longestDecision)})
		}
		answer, err := ask[drafts](ctx, r, rulesInstruction, map[string]any{"elements": elements, "decisions": told})
		if err != nil {
			return err
		}
		for _, d := range answer.Rules {
			if err := r.addRule(ctx, d, batch); err != nil {
				r.drop("the rule "+d.Name, "%v", err)
			}
		}
	}
	return nil
}

// unenforced returns the decisions that bind and that no rule cites.
func (r *refiner) unenforced() ([]*adr.Decision, error) {
	all, err := r.record.Decisions.All()
	cited := map[string]bool{}
	for _, existing := range r.record.Rules {
		if d, err := r.record.Decisions.Find(existing.ADR); existing.ADR != "" && err == nil {
			cited[d.Path] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(d *adr.Decision) bool { return !d.Binds() || cited[d.Path] }), err
}

// prose returns a document without its fenced blocks, which may be source code.
func prose(document string) string {
	var kept strings.Builder
	fence := ""
	for line := range strings.Lines(document) {
		switch start := strings.TrimSpace(line); {
		case fence != "":
			if strings.HasPrefix(start, fence) {
				fence = ""
			}
		case strings.HasPrefix(start, "```") || strings.HasPrefix(start, "~~~"):
			fence = start[:len(start)-len(strings.TrimLeft(start, start[:1]))]
		default:
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// addRule keeps a rule that the code breaks, since the decision binds all the same, and tells the reviewer.
func (r *refiner) addRule(ctx context.Context, d draft, decisions []*adr.Decision) error {
	i := slices.IndexFunc(decisions, func(known *adr.Decision) bool { return known.Path == d.Decision })
	if i < 0 {
		return fmt.Errorf("%s is not among the decisions that were given", d.Decision)
	}
	definition, err := d.definition()
	if err != nil {
		return err
	}
	o := change.Operation{
		Op: change.AddRule, Rule: model.KeyFor(d.Name), Severity: string(rule.Medium), Description: text.Line(d.Description),
		Decision: decisions[i].Path, Definition: definition,
	}
	after, report, err := r.try(ctx, o)
	if err != nil {
		return err
	}
	files, err := after.Tree.Files()
	if err != nil {
		return err
	}
	for _, s := range after.Rules.Named(o.Rule).Selectors {
		if s.Path != nil && !s.MatchesAny(files) {
			return fmt.Errorf("%s matches no file", s.Text)
		}
	}
	breaches := 0
	for _, f := range report.Findings {
		if f.Rule == o.Rule {
			breaches++
		}
	}
	if o.Why = "The code keeps it today."; breaches > 0 {
		o.Why = "The code breaks it today, in " + text.Count(breaches, "place") + "."
	}
	r.operations = append(r.operations, o)
	return nil
}

// definition returns the rule's keys as JSON, which is YAML in which no text can add a key.
func (d draft) definition() (string, error) {
	keys := map[string]any{"ignore": []string{"tests"}}
	switch forbids := len(d.From)+len(d.To) > 0; {
	case !fits(d.Name, d.Description) || !fits("", d.Fix):
		return "", errors.New("its text is too long")
	case forbids == (len(d.Layers) > 0) || forbids && (len(d.From) == 0 || len(d.To) == 0):
		return "", errors.New("it must either forbid some imports or list layers")
	case forbids:
		keys["forbid"] = map[string]any{"from": d.From, "to": d.To}
	default:
		keys["layers"] = d.Layers
	}
	if d.Fix != "" {
		keys["fix"] = text.Line(d.Fix)
	}
	data, err := json.Marshal(keys)
	return string(data), err
}
