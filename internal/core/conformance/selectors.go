package conformance

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"abumi/internal/core/model"
	"abumi/internal/core/rule"
)

// noteSelectors reports the selectors that pick no code, since a typo in one switches its rule off.
func (v *view) noteSelectors() error {
	paths, err := v.tree.Files()
	if err != nil {
		return fmt.Errorf("list the files: %w", err)
	}
	inhabited := map[*model.Element]bool{}
	for _, f := range v.graph.Files {
		for e := v.at(f.Path).Element; e != nil && !inhabited[e]; e = e.Parent {
			inhabited[e] = true
		}
	}
	var packages []cited
	for _, r := range v.record.Rules {
		_, ofModel := r.Check.(rule.ProjectCheck)
		for _, s := range r.Selectors {
			switch c := (cited{s, r}); {
			case s.Package != "":
				packages = append(packages, c)
			case s.Path != nil && !s.MatchesAny(paths):
				v.noteIdle(c, "matches no file", "check its spelling: a path starts at the project's root, and * stays within one folder")
			case s.Barren:
				v.noteIdle(c, "has no elements inside it", `write "files" in place of "within" for cycles among its files`)
			case s.Elements != nil && !ofModel && !slices.ContainsFunc(s.Elements, func(e *model.Element) bool { return inhabited[e] }):
				v.noteIdle(c, "has no source file", `check its "code" in the model`)
			}
		}
	}
	if packages != nil {
		v.notePackages(packages)
	}
	return nil
}

// cited is a selector with the rule that it stands in.
type cited struct {
	*rule.Selector
	rule *rule.Rule
}

func (e *engine) noteIdle(c cited, message, fix string) {
	e.report.notice(IdleSelector, c.At, fmt.Sprintf("%s in %s %s", c.Text, c.rule.Name, message), fix)
}

// notePackages reports the package selectors that look mistaken. To ban a package that nobody imports is no mistake.
func (v *view) notePackages(selectors []cited) {
	for _, f := range v.graph.Files {
		for i := range f.Edges {
			if edge := &f.Edges[i]; edge.External != "" {
				v.outside(f, edge, "")
				for _, name := range v.names(edge) {
					v.outside(f, edge, name)
				}
			}
		}
	}
	outside := slices.Collect(maps.Values(v.packages))
	selectors = slices.DeleteFunc(selectors, func(c cited) bool {
		return slices.ContainsFunc(outside, func(p *place) bool { return c.MatchesPackage(&p.Node) })
	})
	if len(selectors) == 0 {
		return
	}
	own, stems := v.ownImports(selectors), stemsOf(outside)
	for _, c := range selectors {
		if target := own[c.Package]; target != "" {
			v.noteIdle(c, "is the project's own code, and package: matches only what is outside", "write its element's id, or path:"+target)
		} else if i := slices.IndexFunc(stems, func(stem string) bool { return slip(c.Package, stem) }); i >= 0 {
			v.noteIdle(c, "matches no import", fmt.Sprintf("did you mean %q?", "package:"+stems[i]))
		}
	}
}

// ownImports says where in the project an import leads that is spelled as one of the selectors; "" if none does.
func (v *view) ownImports(selectors []cited) map[string]string {
	own := map[string]string{}
	for _, c := range selectors {
		own[c.Package] = ""
	}
	for _, f := range v.graph.Files {
		for i := range f.Edges {
			if target, asked := own[f.Edges[i].Import]; asked && target == "" {
				own[f.Edges[i].Import] = f.Edges[i].Target
			}
		}
	}
	return own
}

// stemsOf returns the names of the packages, and of those above them.
func stemsOf(packages []*place) []string {
	stems := map[string]bool{}
	for _, p := range packages {
		for end := len(p.Package); end > 0; end = strings.LastIndexAny(p.Package[:end], "/.:") {
			stems[p.Package[:end]] = true
		}
	}
	return slices.Sorted(maps.Keys(stems))
}

// slip reports whether two names differ only in letter case, in one letter, or in the order of two.
// Names that are short or differ in a digit, such as mysql and mysql2, are more likely two packages.
func slip(a, b string) bool {
	const shortest = 7
	if len(a) < shortest || len(a) > len(b)+1 || len(b) > len(a)+1 {
		return false
	}
	if strings.EqualFold(a, b) {
		return true
	}
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	swapped := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	return (len(a) <= 1 && len(b) <= 1 || swapped) && !strings.ContainsAny(a+b, "0123456789")
}
