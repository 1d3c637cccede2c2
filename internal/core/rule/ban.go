package rule

import (
	"fmt"
	"slices"
	"strings"

	"abumi/internal/base/yamlfile"
	"abumi/internal/core/graph"
)

type banSpec struct {
	Packages []yamlfile.Word `yaml:"packages,short" doc:"The outside packages, by the names that imports and manifests give them. * matches within one segment."`
	In       []yamlfile.Word `yaml:"in" doc:"The code and the manifests that are bound. By default, all."`
}

func (s *banSpec) compile(c *compiler) Check {
	words := slices.Clone(c.some("packages", s.Packages))
	for i, w := range words {
		name, not := strings.CutPrefix(strings.TrimSpace(w.Text), "not:")
		if words[i].Text = "package:" + strings.TrimPrefix(name, "package:"); not {
			words[i].Text = "not:" + words[i].Text
		}
	}
	return &ban{in: c.code(c.some("in", s.In)), packages: c.selection(words), dev: !c.rule.ignores(tests)}
}

type ban struct {
	in, packages *Selection
	dev          bool // what is needed only to build and test counts too
}

func (b *ban) Scope() *Selection      { return b.in }
func (b *ban) Targets() *Selection    { return b.packages }
func (b *ban) Allows(_, _ *Node) bool { return false }

func (b *ban) Statement() string {
	names := strings.ReplaceAll(b.packages.words("or"), "package:", "")
	if b.in == nil {
		return "nothing may import or depend on " + names
	}
	return fmt.Sprintf("%s may not import or depend on %s", b.in.words("and"), names)
}

func (b *ban) Explain(_, to *Node) Breach {
	return Breach{Message: to.Name() + " is banned", Fix: "use what the project already has for this"}
}

func (b *ban) JudgeManifest(m graph.Manifest) (breaches []Breach) {
	for _, d := range m.Dependencies {
		n := &Node{Package: d.Name, Language: m.Language, Declared: true}
		if (b.dev || !d.Dev) && b.packages.Has(n) {
			breach := b.Explain(nil, n)
			breach.Line, breach.Subject, breach.Fix = d.Line, d.Name, "remove the dependency, and "+breach.Fix
			breaches = append(breaches, breach)
		}
	}
	return breaches
}
