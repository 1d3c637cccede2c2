package rule

import (
	"fmt"
	"slices"

	"abumi/internal/base/yamlfile"
	"abumi/internal/core/model"
)

type interfaceSpec struct {
	Of      []yamlfile.Word `yaml:"of,required" doc:"The code that has an interface. Each element or folder that this picks has its own."`
	Through []yamlfile.Word `yaml:"through,required" doc:"The part of it that outsiders may import; [] for none."`
}

func (s *interfaceSpec) compile(c *compiler) Check {
	return &public{of: c.code(c.some("of", s.Of)), through: c.code(s.Through)}
}

type public struct {
	of      *Selection
	through *Selection // nil for nothing
}

func (p *public) Scope() *Selection   { return nil }
func (p *public) Targets() *Selection { return p.of }

// binds keeps the rule out of the briefings of elements that have nothing to do with it.
func (p *public) binds(e *model.Element) bool {
	return p.of.Overlaps(e) || slices.ContainsFunc(e.Uses, func(u model.Use) bool { return p.of.Overlaps(p.of.model.ByID(u.To)) })
}

func (p *public) Statement() string {
	if p.through == nil {
		return "nothing outside may import " + p.of.words("or")
	}
	return fmt.Sprintf("%s may be imported from outside only through %s", p.of.words("and"), p.through.words("or"))
}

func (p *public) Allows(from, to *Node) bool {
	return p.of.together(from, to) || p.through != nil && p.through.Has(to)
}

func (p *public) Explain(_, to *Node) Breach {
	owner, _ := p.of.member(to)
	b := Breach{
		Message: fmt.Sprintf("%s is private to %s", to.Name(), owner.label(to)),
		Fix:     "remove the import, or move the code that needs it into " + owner.label(to),
	}
	if p.through != nil {
		b.Fix = fmt.Sprintf("import %s, and offer there what is missing", p.through.words("or"))
	}
	return b
}
