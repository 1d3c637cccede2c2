package interchange

import (
	"slices"
	"strings"

	"abumi/internal/base/text"
	"abumi/internal/core/adr"
	"abumi/internal/core/model"
	"abumi/internal/core/record"
	"abumi/internal/domain/architecture/binding"
	"abumi/internal/domain/architecture/listing"
)

// writeContext words the record for an agent that can only read files. It takes
// nothing from the code, the clock or the store, so it changes only when the record does.
func writeContext(rec *record.Record) ([]byte, error) {
	decisions, err := decisionLines(rec)
	if err != nil {
		return nil, err
	}
	var page text.Page
	page.Title(title(rec.Model) + ": what to know before you change the code")
	page.Paragraph("`abumi export --format context` wrote this from the record in " + record.Folder + "/ and the ADRs. Do not edit it.")
	page.List("How to work here", []string{
		"The rules and decisions below bind you. Breaking a critical or high rule fails the check.",
		"A file belongs to the deepest element whose code matches it. A rule or decision on an element covers all inside it.",
		"If a rule stands in the way of your task, tell the user. Do not edit the record or an accepted ADR, and add no waiver.",
	})
	page.List("How to check, where abumi is installed", []string{
		"`abumi why FILE` tells what governs a file, also one that you are about to write.",
		"`abumi impact FILE` tells what depends on it, and which tests reach it.",
		"`abumi check --base HEAD` lists the violations that your uncommitted work adds. Run it before you finish.",
	})
	page.List("Rules, gravest first", ruleLines(rec))
	page.List("Decisions in force", decisions)
	page.List("Elements", elementLines(rec.Model))
	return []byte(page.String()), nil
}

func ruleLines(rec *record.Record) []string {
	var lines []string
	for _, r := range rec.Rules.GravestFirst() {
		line := binding.WholeRule(r).String()
		if r.Description != "" {
			line = strings.TrimSuffix(line, ".") + ". Why: " + r.Description
		}
		lines = append(lines, line)
	}
	return lines
}

func decisionLines(rec *record.Record) ([]string, error) {
	all, err := rec.Decisions.All()
	if err != nil {
		return nil, err
	}
	inForce := slices.DeleteFunc(slices.Clone(all), func(d *adr.Decision) bool { return !d.Binds() })
	ties := adr.TieAll(rec.Model, inForce)
	var lines []string
	for _, d := range inForce {
		var about []string
		for _, tie := range ties.OfDecision(d) {
			about = append(about, tie.Element.ID)
		}
		lines = append(lines, withList(binding.WholeDecision(d).String(), "About", about))
	}
	return lines, nil
}

func elementLines(m *model.Model) []string {
	var lines []string
	for _, e := range m.Elements() {
		shown := listing.Element{ID: e.ID, Name: e.Title(), Kind: e.Kind, Description: text.Line(e.Description), Code: e.Code}
		for _, use := range e.Uses {
			shown.Uses = append(shown.Uses, strings.TrimSuffix(use.To+" ("+use.Technology+")", " ()"))
		}
		line := shown.String()
		if e.Technology != "" {
			line += ". Technology: " + e.Technology
		}
		lines = append(lines, withList(withList(line, "Tags", e.Tags), "Owners", e.Owners))
	}
	return lines
}

func withList(line, label string, items []string) string {
	if len(items) == 0 {
		return line
	}
	return strings.TrimSuffix(line, ".") + ". " + label + ": " + strings.Join(items, ", ")
}
