// Package listing shows the parts of the record whole, for those who want more than a task's slice.
package listing

import (
	"fmt"
	"slices"
	"strings"

	"abumi/internal/base/text"
	"abumi/internal/core/model"
	"abumi/internal/core/owners"
	"abumi/internal/core/record"
	"abumi/internal/domain/architecture/binding"
)

// Elements is part or all of the model.
type Elements struct {
	Elements []Element `json:"elements" jsonschema:"Each before those inside it."`
}

// Element is an element of the model in full.
type Element struct {
	ID          string     `json:"id"`
	Name        string     `json:"name"`
	Kind        model.Kind `json:"kind" enum:"person,system,container,component"`
	Description string     `json:"description,omitempty"`
	Technology  string     `json:"technology,omitempty"`
	Owners      []string   `json:"owners"`
	Tags        []string   `json:"tags"`
	Code        []string   `json:"code"`
	Uses        []string   `json:"uses" jsonschema:"The ids of the elements that the model says it uses."`
}

// ElementsWithin lists an element and all inside it, or for "" the whole model.
func ElementsWithin(rec *record.Record, ref string) (Elements, error) {
	elements, err := within(rec.Model, ref)
	if err != nil {
		return Elements{}, err
	}
	roster, err := owners.NewRoster(rec.Tree, rec.Model)
	if err != nil {
		return Elements{}, err
	}
	var list Elements
	for _, e := range elements {
		shown := Element{
			ID: e.ID, Name: e.Title(), Kind: e.Kind, Description: e.Description, Technology: e.Technology,
			Owners: roster.OfElement(e), Tags: e.Tags, Code: e.Code,
		}
		for _, use := range e.Uses {
			shown.Uses = append(shown.Uses, use.To)
		}
		list.Elements = append(list.Elements, shown)
	}
	return list, nil
}

func within(m *model.Model, ref string) ([]*model.Element, error) {
	if ref == "" {
		return m.Elements(), nil
	}
	top, err := m.Find(ref)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(m.Elements()), func(e *model.Element) bool { return !model.Within(e.ID, top.ID) }), nil
}

// Markdown gives a line for each element.
func (l Elements) Markdown() string { return list(text.Strings(l.Elements), "elements") }

// String gives the element on one line.
func (e Element) String() string {
	line := fmt.Sprintf("%s (%s)", e.ID, e.Kind)
	if !strings.HasSuffix("."+e.ID, "."+e.Name) {
		line += " " + e.Name
	}
	if e.Description != "" {
		line += ": " + strings.TrimSuffix(e.Description, ".")
	}
	if len(e.Code) > 0 {
		line += ". Code: `" + strings.Join(e.Code, "`, `") + "`"
	}
	if len(e.Uses) > 0 {
		line += ". Uses: " + strings.Join(e.Uses, ", ")
	}
	return line
}

// Rules is some or all of the rules.
type Rules struct {
	Rules []binding.Rule `json:"rules"`
}

// RulesOf lists the rules that bind an element, or for "" all of them.
func RulesOf(rec *record.Record, ref string) (Rules, error) {
	rules := rec.Rules
	if ref != "" {
		e, err := rec.Model.Find(ref)
		if err != nil {
			return Rules{}, err
		}
		rules = rules.Binding(e)
	}
	var list Rules
	for _, r := range rules {
		list.Rules = append(list.Rules, binding.Rule{Name: r.Name, Severity: r.Severity, Statement: r.Statement(), ADR: r.ADR, Fix: r.Fix})
	}
	return list, nil
}

// Markdown gives a line for each rule.
func (l Rules) Markdown() string { return list(text.Strings(l.Rules), "rules") }

func list(lines []string, nouns string) string {
	if len(lines) == 0 {
		return "No " + nouns + "."
	}
	var page text.Page
	page.List("", lines)
	return page.String()
}
