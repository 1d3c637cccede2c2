package rule

import (
	"fmt"

	"abumi/internal/base/yamlfile"
	"abumi/internal/core/model"
)

type forbidSpec struct {
	From []yamlfile.Word `yaml:"from,required" doc:"The code that is bound."`
	To   []yamlfile.Word `yaml:"to,required" doc:"What it may not import."`
}

func (s *forbidSpec) compile(c *compiler) Check {
	return &forbid{from: c.code(c.some("from", s.From)), to: c.selection(c.some("to", s.To)), model: c.model}
}

type forbid struct {
	from, to *Selection
	model    *model.Model
}

func (f *forbid) Scope() *Selection   { return f.from }
func (f *forbid) Targets() *Selection { return f.to }

func (f *forbid) Statement() string {
	return fmt.Sprintf("%s may not import %s", f.from.words("and"), f.to.words("or"))
}

// Allows lets something that is on both sides import itself, as the store must under {from: shop, to: shop.store}.
func (f *forbid) Allows(from, to *Node) bool {
	source, both := f.to.member(from)
	target, _ := f.to.member(to)
	return both && source == target && f.from.Has(to)
}

func (f *forbid) Class(target *Node) string {
	if !f.from.Has(target) {
		return ""
	}
	m, _ := f.to.member(target)
	return m.name
}

func (f *forbid) Explain(from, to *Node) Breach {
	source, _ := f.from.member(from)
	if f.from != nil && f.from.not != nil && from.Element != nil {
		source.name = from.Element.ID // other parts of what was selected may import it
	}
	target, _ := f.to.member(to)
	b := Breach{
		Message: fmt.Sprintf("%s may not import %s", source.label(from), target.label(to)),
		Fix:     fmt.Sprintf("remove the import, or move the code that needs it out of %s", source.label(from)),
	}
	if via := f.goBetween(from.Element, to.Element); via != "" {
		b.Fix = fmt.Sprintf("go through %s, which %s may use and which uses %s", via, source.label(from), target.label(to))
	}
	return b
}

// goBetween returns an element by which, in the model, from already reaches to; or "".
func (f *forbid) goBetween(from, to *model.Element) string {
	for ; from != nil && to != nil; from = from.Parent {
		for _, use := range from.Uses {
			via := &Node{Element: f.model.ByID(use.To)}
			if !f.to.Has(via) && !f.from.Has(via) && uses(via.Element, to) {
				return use.To
			}
		}
	}
	return ""
}

// uses reports whether e itself declares a use of to, or of an element around it.
func uses(e, to *model.Element) bool {
	for _, use := range e.Uses {
		if model.Within(to.ID, use.To) {
			return true
		}
	}
	return false
}
