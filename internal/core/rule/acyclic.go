package rule

import (
	"slices"
	"strings"

	"abumi/internal/base/diag"
	"abumi/internal/base/yamlfile"
	"abumi/internal/core/model"
)

type acyclicSpec struct {
	Within []yamlfile.Word `yaml:"within" doc:"No cycle among the children of each of these elements or folders. shop.** means at every level of shop."`
	Among  []yamlfile.Word `yaml:"among" doc:"No cycle among these."`
	Files  []yamlfile.Word `yaml:"files" doc:"No cycle among the files of these."`
	At     diag.Place
}

func (s *acyclicSpec) compile(c *compiler) Check {
	within, among, files := c.code(s.Within), c.several(s.Among), c.code(s.Files)
	switch {
	case within != nil && among == nil && files == nil:
		for _, each := range within.selectors {
			each.Barren = each.Elements != nil && !slices.ContainsFunc(each.Elements, func(e *model.Element) bool { return len(e.Children) > 0 })
		}
		return &acyclicWithin{acyclic{within}}
	case within == nil && among != nil && files == nil:
		return &acyclicAmong{acyclic{among}}
	case within == nil && among == nil && files != nil:
		return &acyclicFiles{acyclic{files}}
	}
	c.mistakes.Add(s.At, `acyclic takes exactly one of "within", "among" and "files"`, "write {within: ID} for an element's children, or {files: ID} for its files")
	return nil
}

// acyclic is what the three forms share.
type acyclic struct{ scope *Selection }

func (a acyclic) Scope() *Selection { return a.scope }
func (a acyclic) AmongFiles() bool  { return false }

type acyclicFiles struct{ acyclic }

func (a *acyclicFiles) AmongFiles() bool { return true }

func (a *acyclicFiles) Statement() string {
	return "no import cycle among the files of " + a.scope.words("and")
}

func (a *acyclicFiles) Parts(from, to *Node) (string, string, bool) {
	return from.Path, to.Path, from.Path != to.Path && a.scope.Has(to)
}

type acyclicAmong struct{ acyclic }

func (a *acyclicAmong) Statement() string { return "no import cycle among " + a.scope.words("and") }

func (a *acyclicAmong) Parts(from, to *Node) (string, string, bool) {
	source, _ := a.scope.member(from)
	target, ok := a.scope.member(to)
	return source.name, target.name, ok && source.name != target.name
}

type acyclicWithin struct{ acyclic }

func (a *acyclicWithin) Statement() string {
	return "no import cycle among the parts of " + a.scope.words("or")
}

func (a *acyclicWithin) Parts(from, to *Node) (string, string, bool) {
	if to.Path == "" || a.scope.not != nil && a.scope.not.Has(to) {
		return "", "", false
	}
	if x, y := siblings(from.Element, to.Element); x != nil && a.scope.elements[x.Parent] != nil {
		return x.ID, y.ID, true
	}
	for _, p := range a.scope.paths {
		if !p.covers(from) || !p.covers(to) || p.unit(from) != p.unit(to) {
			continue
		}
		x, y := child(p.unit(from), from.Path), child(p.unit(to), to.Path)
		return x, y, x != y && x != "" && y != ""
	}
	return "", "", false
}

// siblings returns the two children of one parent in which a and b lie, or nil if one lies in the other.
func siblings(a, b *model.Element) (x, y *model.Element) {
	if a == nil || b == nil || a == b {
		return nil, nil
	}
	for x = a; x != nil && !model.Within(b.ID, x.ID); x = x.Parent {
		for y = b; y != nil; y = y.Parent {
			if x.Parent == y.Parent {
				return x, y
			}
		}
	}
	return nil, nil
}

// child returns the folder directly in dir that holds the file, or "" for a file of dir itself.
func child(dir, file string) string {
	start := len(dir) + 1
	if dir == "." {
		start = 0
	}
	if start > len(file) || !strings.Contains(file[start:], "/") {
		return ""
	}
	return file[:start+strings.IndexByte(file[start:], '/')]
}
