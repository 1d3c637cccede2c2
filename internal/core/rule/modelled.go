package rule

import (
	"fmt"
	"slices"
	"strings"

	"abumi/internal/base/yamlfile"
	"abumi/internal/core/model"
	"abumi/internal/core/tree"
)

type modelSpec struct {
	Require []property      `yaml:"require,short" doc:"What each element must have."`
	Kind    []model.Kind    `yaml:"kind" doc:"The kinds of element that are bound. By default, all."`
	Within  []yamlfile.Word `yaml:"within" doc:"The elements that are bound, with all inside them. By default, all."`
}

// property is a key of an element that a rule can require.
type property string

// Choices lists the keys that can be required.
func (property) Choices() []string {
	return []string{"owners", "description", "technology", "name", "code", "tags"}
}

// of reports whether the element has the property. It has the owners of those around it, and the code of those inside.
func (p property) of(e *model.Element) bool {
	switch p {
	case "owners":
		return len(e.Owners) > 0 || e.Parent != nil && p.of(e.Parent)
	case "code":
		return len(e.Code) > 0 || slices.ContainsFunc(e.Children, p.of)
	case "description":
		return strings.TrimSpace(e.Description) != ""
	case "technology":
		return strings.TrimSpace(e.Technology) != ""
	case "name":
		return strings.TrimSpace(e.Name) != ""
	default:
		return len(e.Tags) > 0
	}
}

func (s *modelSpec) compile(c *compiler) Check {
	if s.Require != nil && len(s.Require) == 0 {
		c.mistakes.Add(c.rule.At, c.rule.Name+" requires nothing", "list some of "+strings.Join(property("").Choices(), ", "))
	}
	within := c.code(c.some("within", s.Within))
	if within != nil {
		for _, p := range within.paths {
			if p.At.Line > 0 { // it was written, and does not just stand for everything
				c.mistakes.Add(p.At, p.Text+" picks files, and this rule is about elements", "write an element's id or tag:NAME")
			}
		}
	}
	return &modelled{s, within, c.model}
}

type modelled struct {
	*modelSpec
	within *Selection
	model  *model.Model
}

func (m *modelled) Scope() *Selection { return m.within }

// binds keeps the rule out of briefings: no code can break it.
func (m *modelled) binds(*model.Element) bool { return false }

func (m *modelled) Statement() string {
	subject := "element"
	if len(m.Kind) > 0 {
		subject = list(texts(m.Kind), "and")
	}
	if m.within != nil {
		subject += " in " + m.within.words("or")
	}
	return fmt.Sprintf("each %s must have %s in the model", subject, list(texts(m.Require), "and"))
}

func (m *modelled) JudgeProject(tree.Tree) (breaches []Breach) {
	for _, e := range m.model.Elements() {
		if len(m.Kind) > 0 && !slices.Contains(m.Kind, e.Kind) || !m.within.Has(&Node{Path: e.At.File, Element: e}) {
			continue
		}
		for _, p := range m.Require {
			if !p.of(e) {
				breaches = append(breaches, Breach{
					File: e.At.File, Line: e.At.Line, Column: e.At.Column, About: e.ID, Subject: "no " + string(p),
					Message: fmt.Sprintf("the %s %s has no %s", e.Kind, e.ID, p), Fix: fmt.Sprintf("add %q to it", p),
				})
			}
		}
	}
	return breaches
}
