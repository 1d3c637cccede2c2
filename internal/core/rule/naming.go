package rule

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"abumi/internal/base/diag"
	"abumi/internal/base/text"
	"abumi/internal/base/yamlfile"
	"abumi/internal/core/scan"
)

type namingSpec struct {
	In        []yamlfile.Word `yaml:"in" doc:"The files that are bound. By default, all source files."`
	Files     *yamlfile.Word  `yaml:"files" doc:"What files are called: snake_case, kebab-case, camelCase, PascalCase or a regular expression."`
	Types     *yamlfile.Word  `yaml:"types" doc:"What classes, structs, interfaces and other types are called, likewise."`
	Functions *yamlfile.Word  `yaml:"functions" doc:"What functions and methods are called, likewise."`
	At        diag.Place
}

func (s *namingSpec) compile(c *compiler) Check {
	if s.Files == nil && s.Types == nil && s.Functions == nil {
		c.mistakes.Add(s.At, "naming says nothing of any name", `add "files", "types" or "functions"`)
	}
	return &naming{c.code(c.some("in", s.In)), c.convention(s.Files), c.convention(s.Types), c.convention(s.Functions)}
}

// convention is what a name must look like.
type convention struct {
	*regexp.Regexp
	demand string // ends the sentence "names must …"
	style  bool   // it is a named style, which says nothing of a file's extensions
}

// convention gives nil if there is no word.
func (c *compiler) convention(w *yamlfile.Word) *convention {
	if w == nil {
		return nil
	}
	// A letter without case, as in Japanese, fits any style; so do the underscores of _private and __init__.
	const small, large, other = `[\p{Ll}\p{Lo}\p{Lm}\pN]`, `[\p{Lu}\p{Lo}]`, `[\pL\pN]`
	var style string
	switch strings.ToLower(strings.NewReplacer("_", "", "-", "", " ", "").Replace(w.Text)) {
	case "snakecase":
		style = small + `+(_+` + small + `+)*`
	case "kebabcase":
		style = small + `+(-` + small + `+)*`
	case "camelcase":
		style = small + other + `*`
	case "pascalcase":
		style = large + other + `*`
	}
	switch {
	case style != "":
		return &convention{c.regexp(*w, `^[_#$]*(`+style+`)?_*$`), "be in " + w.Text, true}
	case regexp.QuoteMeta(w.Text) == w.Text:
		c.mistakes.Add(w.At, fmt.Sprintf("%q is neither a style nor a pattern", w.Text),
			diag.Suggest(w.Text, []string{"snake_case", "kebab-case", "camelCase", "PascalCase"})+" A regular expression needs ^, $ or a wildcard")
		return nil
	case strings.HasPrefix(w.Text, "^") || strings.HasSuffix(w.Text, "$"):
		return &convention{Regexp: c.regexp(*w, w.Text), demand: "match /" + w.Text + "/"}
	default:
		return &convention{Regexp: c.regexp(*w, "^(?:"+w.Text+")$"), demand: "match /" + w.Text + "/"}
	}
}

type naming struct {
	in                      *Selection
	files, types, functions *convention
}

func (n *naming) Scope() *Selection { return n.in }

func (n *naming) Statement() string {
	var demands []string
	for i, c := range []*convention{n.files, n.types, n.functions} {
		if c != nil {
			demands = append(demands, [...]string{"file", "type", "function"}[i]+" names must "+text.Line(c.demand))
		}
	}
	if n.in == nil {
		return list(demands, "and")
	}
	return "in " + n.in.words("and") + ", " + list(demands, "and")
}

func (n *naming) JudgeFile(f *Source) (breaches []Breach) {
	if name := path.Base(f.Path); n.files != nil {
		judged := name
		if n.files.style {
			judged, _, _ = strings.Cut(strings.TrimLeft(name, "."), ".")
		}
		if !n.files.MatchString(judged) {
			breaches = append(breaches, n.files.breach("file", name))
		}
	}
	if n.types == nil && n.functions == nil {
		return breaches
	}
	for _, d := range f.Outline().Decls {
		c := n.functions
		if d.Kind == scan.TypeDecl {
			c = n.types
		}
		if c != nil && !c.MatchString(d.Name) {
			b := c.breach(string(d.Kind), d.Name)
			b.Line, b.Column = d.Line, d.Column
			breaches = append(breaches, b)
		}
	}
	return breaches
}

func (c *convention) breach(sort, name string) Breach {
	return Breach{
		Subject: sort + " " + name,
		Message: fmt.Sprintf("the name of the %s %s must %s", sort, name, c.demand),
		Fix:     "rename the " + sort,
	}
}
