package rule

import (
	"fmt"

	"abumi/internal/base/yamlfile"
)

type independentSpec []yamlfile.Word

func (s independentSpec) compile(c *compiler) Check {
	return &independent{siblings: c.several(c.some("independent", s))}
}

// several is [compiler.code] for a list whose members are compared with each other.
func (c *compiler) several(words []yamlfile.Word) *Selection {
	s := c.code(words)
	if s != nil && len(words) == 1 && len(s.selectors) == 1 {
		only := s.selectors[0]
		if len(only.Elements) == 1 && only.Elements[0].ID == only.Text {
			c.mistakes.Add(only.At, only.Text+" is one element, with nothing to compare it with", fmt.Sprintf("list two or more, or write %s.* for those inside it", only.Text))
		} else if only.Path != nil && only.folder == nil && only.Path.Match(only.Path.Base()) {
			c.mistakes.Add(only.At, only.Text+" is one folder or file, with nothing to compare it with", "list two or more, or write path:FOLDER/*/** for the folders inside one")
		}
	}
	return s
}

type independent struct{ siblings *Selection }

func (i *independent) Scope() *Selection   { return i.siblings }
func (i *independent) Targets() *Selection { return i.siblings }

func (i *independent) Statement() string {
	return i.siblings.words("and") + " may not import each other"
}

func (i *independent) Allows(from, to *Node) bool { return i.Class(from) == i.Class(to) }

func (i *independent) Class(n *Node) string {
	m, _ := i.siblings.member(n)
	return m.name
}

func (i *independent) Explain(from, to *Node) Breach {
	return Breach{
		Message: fmt.Sprintf("%s may not import %s: they are independent", i.Class(from), i.Class(to)),
		Fix:     "move what both need to a place outside them, or let the code that uses both connect them",
	}
}
