package rule

import (
	"fmt"

	"abumi/internal/base/yamlfile"
	"abumi/internal/core/model"
)

type declaredSpec struct {
	Within []yamlfile.Word `yaml:"within" doc:"The code that is bound. By default, all that belongs to an element."`
}

func (s *declaredSpec) compile(c *compiler) Check {
	return &declared{within: c.code(c.some("within", s.Within))}
}

type declared struct{ within *Selection }

func (d *declared) Scope() *Selection   { return d.within }
func (d *declared) Targets() *Selection { return nil }

func (d *declared) Statement() string {
	const demand = ` may import only what the model lists under its "uses"`
	if d.within == nil {
		return "an element" + demand
	}
	return "an element in " + d.within.words("or") + demand
}

func (d *declared) Allows(from, to *Node) bool {
	return from.Element == nil || to.Element == nil || model.Overlap(from.Element.ID, to.Element.ID) || Declares(from.Element, to.Element)
}

// Declares reports whether the model says that one element uses another. A use
// holds for all inside the element that has it, and covers all inside its target.
func Declares(from, to *model.Element) bool {
	for ; from != nil && to != nil; from = from.Parent {
		if uses(from, to) {
			return true
		}
	}
	return false
}

func (d *declared) Explain(from, to *Node) Breach {
	return Breach{
		Message: fmt.Sprintf("%s imports %s, and the model does not say that it uses it", from.Element.ID, to.Element.ID),
		Fix:     fmt.Sprintf(`use what %s already uses, or propose adding %s to its "uses"`, from.Element.ID, to.Element.ID),
	}
}
