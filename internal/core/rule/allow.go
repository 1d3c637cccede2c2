package rule

import (
	"fmt"

	"abumi/internal/base/yamlfile"
)

type allowSpec struct {
	From []yamlfile.Word `yaml:"from,required" doc:"The code that is bound."`
	To   []yamlfile.Word `yaml:"to,required" doc:"All that it may import besides itself; [] for nothing. Outside packages are limited only if the list has a package: selector."`
}

func (s *allowSpec) compile(c *compiler) Check {
	return &allow{from: c.code(c.some("from", s.From)), to: c.selection(s.To)}
}

type allow struct {
	from *Selection
	to   *Selection // nil for nothing
}

func (a *allow) Scope() *Selection   { return a.from }
func (a *allow) Targets() *Selection { return nil }

func (a *allow) limitsPackages() bool { return a.to != nil && len(a.to.packages) > 0 }

func (a *allow) Statement() string { return a.from.words("and") + " may import " + a.limit() }

func (a *allow) limit() string {
	switch {
	case a.to == nil:
		return "nothing else of the project"
	case a.limitsPackages():
		return "only " + a.to.words("and")
	default:
		return "only " + a.to.words("and") + " of the project"
	}
}

func (a *allow) Allows(from, to *Node) bool {
	return to.Package != "" && !a.limitsPackages() || a.to != nil && a.to.Has(to) || a.from.together(from, to)
}

func (a *allow) Explain(from, to *Node) Breach {
	source, _ := a.from.member(from)
	return Breach{
		Message: fmt.Sprintf("%s may not import %s: it may import %s", source.label(from), member{}.label(to), a.limit()),
		Fix:     fmt.Sprintf("use what is allowed, or move the code that needs %s out of %s", to.Name(), source.label(from)),
	}
}
