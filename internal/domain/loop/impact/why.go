package impact

import (
	"fmt"
	"slices"
	"strings"

	"abumi/internal/base/fault"
	"abumi/internal/base/glob"
	"abumi/internal/base/text"
	"abumi/internal/core/model"
	"abumi/internal/core/owners"
	"abumi/internal/core/record"
	"abumi/internal/core/rule"
	"abumi/internal/core/tree"
	"abumi/internal/domain/architecture/binding"
	"abumi/internal/domain/project"
)

// Explanation is what governs a file, and why.
type Explanation struct {
	File       string             `json:"file"`
	Exists     bool               `json:"exists"`
	Element    *Claim             `json:"element,omitempty" jsonschema:"The element that it belongs to, if any."`
	Outranked  []Claim            `json:"outranked" jsonschema:"The other elements whose code matches it."`
	Owners     []Owner            `json:"owners"`
	Decisions  []binding.Grounded `json:"decisions" jsonschema:"Those in force."`
	NotInForce []binding.Grounded `json:"notInForce" jsonschema:"Decisions about it that do not bind."`
	Rules      []binding.Rule     `json:"rules" jsonschema:"The rules on what may be written in it."`
	RulesOnUse []binding.Rule     `json:"rulesOnUse" jsonschema:"Further rules, on who may import it."`
	Notices    []string           `json:"notices,omitempty"`
}

// Claim is an element's hold on a file.
type Claim struct {
	ID          string     `json:"id"`
	Kind        model.Kind `json:"kind"`
	Description string     `json:"description,omitempty"`
	Glob        string     `json:"glob" jsonschema:"The entry of its code that matches."`
	DefinedAt   string     `json:"definedAt"`
}

// Owner is someone who answers for a file.
type Owner struct {
	Name   string `json:"name"`
	Source string `json:"source" jsonschema:"The id of the element that names them, or CODEOWNERS."`
}

// Why explains a file, which need not exist.
func Why(p *project.Project, file string) (Explanation, error) {
	rec, err := p.RequireRecord()
	if err != nil {
		return Explanation{}, err
	}
	path, err := p.Rel(file)
	if err != nil {
		return Explanation{}, err
	}
	if p.Tree.Type(path) == tree.Dir {
		return Explanation{}, fault.Invalid.Errorf("%q is a folder, whose files may differ: give one of them, or one that is still to be written", path)
	}
	f := subjectOf(rec.Model, p.Scanner(), path)
	x := Explanation{File: path, Exists: p.Tree.Type(path) != tree.Missing}
	x.addClaims(rec.Model, f.node.Element)
	if x.Owners, err = ownersOfFile(rec, f); err != nil {
		return Explanation{}, err
	}
	x.Decisions, x.NotInForce, err = binding.Grounds(p, x.addRules(rec, f), nil, []string{path})
	return x, err
}

func (x *Explanation) addClaims(m *model.Model, owner *model.Element) {
	for _, e := range m.Elements() {
		claim, best := Claim{ID: e.ID, Kind: e.Kind, Description: text.Line(e.Description), DefinedAt: fmt.Sprintf("%s:%d", e.At.File, e.At.Line)}, -1
		for _, pattern := range e.Code {
			if g, err := glob.Compile(pattern); err == nil && g.Match(x.File) && g.Specificity() > best {
				claim.Glob, best = pattern, g.Specificity()
			}
		}
		if e == owner {
			x.Element = &claim
		} else if claim.Glob != "" {
			x.Outranked = append(x.Outranked, claim)
		}
	}
}

func ownersOfFile(rec *record.Record, f *subject) ([]Owner, error) {
	code, err := owners.Load(rec.Tree)
	if err != nil {
		return nil, err
	}
	var all []Owner
	add := func(source string, names []string) {
		for _, name := range names {
			if !slices.ContainsFunc(all, func(o Owner) bool { return strings.EqualFold(o.Name, name) }) {
				all = append(all, Owner{name, source})
			}
		}
	}
	for e := f.node.Element; e != nil; e = e.Parent {
		add(e.ID, e.Owners)
	}
	add("CODEOWNERS", code.Of(f.node.Path))
	return all, nil
}

// addRules lists the rules on the file and on its use, and returns both.
func (x *Explanation) addRules(rec *record.Record, f *subject) rule.Set {
	judged := !rec.Tree.Ignored(x.File)
	if !judged {
		x.Notices = append(x.Notices, "Git ignores it or the settings exclude it, so no rule judges what is in it.")
	}
	rules := gravestFirst(rec.Rules, func(r *rule.Rule) bool { return judged && f.governedBy(r) || f.protectedBy(r) })
	for _, r := range rules {
		if judged && f.governedBy(r) {
			x.Rules = append(x.Rules, binding.WholeRule(r))
		} else {
			x.RulesOnUse = append(x.RulesOnUse, binding.WholeRule(r))
		}
	}
	return rules
}

// Markdown words the explanation.
func (x Explanation) Markdown() string {
	var page text.Page
	page.Title(x.File)
	if !x.Exists {
		page.Paragraph("It does not exist. This is what would govern it.")
	}
	for _, notice := range x.Notices {
		page.Paragraph(notice)
	}
	if x.Element == nil {
		page.Paragraph("No element owns it. To give it one, add a glob for it to that element's `code` in " + model.File + ".")
	} else {
		page.List("Element", []string{x.Element.String()})
	}
	page.List("Also matched, by an outer element or a less specific glob", text.Strings(x.Outranked))
	page.List("Owners", text.Strings(x.Owners))
	page.List("Rules (binding)", text.Strings(x.Rules))
	page.List("Rules on who may import it", text.Strings(x.RulesOnUse))
	page.List("Decisions (binding)", text.Strings(x.Decisions))
	var lapsed []string
	for _, d := range x.NotInForce {
		lapsed = append(lapsed, fmt.Sprintf("%s %s (%s): %s", d.ID, d.Title, d.Path, d.Status))
	}
	page.List("Decisions not in force", lapsed)
	if len(x.Rules)+len(x.Decisions) == 0 {
		page.Paragraph("No rule or decision limits what is written in it.")
	}
	return page.String()
}

// String gives the claim on one line.
func (c Claim) String() string {
	return strings.TrimSuffix(fmt.Sprintf("%s (%s), by `%s` at %s: %s", c.ID, c.Kind, c.Glob, c.DefinedAt, c.Description), ": ")
}

// String gives the owner with where it is named.
func (o Owner) String() string { return o.Name + ", from " + o.Source }
