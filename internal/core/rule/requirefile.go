package rule

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"abumi/internal/base/diag"
	"abumi/internal/base/glob"
	"abumi/internal/base/yamlfile"
	"abumi/internal/core/model"
	"abumi/internal/core/tree"
)

type requireFileSpec struct {
	File []yamlfile.Word `yaml:"file,short" doc:"Globs that must each match a file: from the folder of each thing in \"for\", or with / first from the project's root. $key stands for that thing's key or folder name."`
	For  []yamlfile.Word `yaml:"for" doc:"The elements or folders that each need the files. By default, the project as a whole."`
}

func (s *requireFileSpec) compile(c *compiler) Check {
	for _, w := range c.some("file", s.File) {
		if _, err := glob.Compile(w.Text); err != nil {
			c.mistakes.Add(w.At, fmt.Sprintf("file %q: %v", w.Text, err), "write a name such as openapi.yaml, or a path from the root such as /contracts/$key.proto")
		} else if s.For == nil && strings.Contains(w.Text, "$key") {
			c.mistakes.Add(w.At, "$key stands for nothing here", `add "for", with the elements that each need a file`)
		}
	}
	return &requireFile{holders: c.code(c.some("for", s.For)), globs: yamlfile.Texts(s.File), at: c.rule.At}
}

type requireFile struct {
	holders *Selection // nil for the project
	globs   []string
	at      diag.Place
}

// holder is one thing that needs the files.
type holder struct {
	name, key string
	folders   []string
	at        diag.Place
}

func (r *requireFile) Scope() *Selection { return r.holders }

func (r *requireFile) Statement() string {
	if r.holders == nil {
		return "the project must have " + list(r.globs, "and")
	}
	return fmt.Sprintf("%s must have %s", r.holders.words("and"), list(r.globs, "and"))
}

func (r *requireFile) JudgeProject(t tree.Tree) (breaches []Breach) {
	files, _ := t.Files() // a tree that cannot be listed fails the scan
	for _, h := range r.each(files) {
		for _, written := range r.globs {
			wanted := strings.ReplaceAll(written, "$key", h.key)
			places := []string{strings.TrimPrefix(wanted, "/")}
			if !strings.HasPrefix(wanted, "/") {
				places = nil
				for _, folder := range h.folders {
					places = append(places, tree.Join(glob.Escape(folder), wanted))
				}
			}
			if slices.ContainsFunc(places, func(pattern string) bool { g, err := glob.Compile(pattern); return err == nil && matchesAny(g, files) }) {
				continue
			}
			b := Breach{File: h.at.File, Line: h.at.Line, Column: h.at.Column, About: h.name, Subject: "no " + written, Message: h.name + " has no " + wanted}
			if b.Fix = "add " + list(places, "or"); places == nil {
				b.Fix = `give it "code" in the model, so that it has a folder`
			}
			breaches = append(breaches, b)
		}
	}
	return breaches
}

func (r *requireFile) each(files []string) (holders []holder) {
	if r.holders == nil {
		return []holder{{name: "the project", folders: []string{"."}, at: r.at}}
	}
	seen := map[string]bool{}
	for _, s := range r.holders.selectors {
		for _, e := range s.Elements {
			if !seen[e.ID] && r.holders.Has(&Node{Element: e}) {
				seen[e.ID], holders = true, append(holders, holder{e.ID, e.Key, foldersOf(e), e.At})
			}
		}
		if s.Path == nil {
			continue
		}
		for _, file := range under(*s.Path, files) {
			n := &Node{Path: file, Element: r.holders.model.OwnerOf(file)}
			if !s.covers(n) || !r.holders.Has(n) || seen[s.unit(n)] {
				continue
			}
			h := holder{s.unit(n), path.Base(s.unit(n)), []string{s.unit(n)}, r.at}
			if h.name == file {
				h.key, h.folders = strings.TrimSuffix(h.key, path.Ext(file)), []string{tree.Parent(file)}
			}
			seen[h.name], holders = true, append(holders, h)
		}
	}
	return holders
}

// foldersOf returns the folders in which an element's globs start.
func foldersOf(e *model.Element) (folders []string) {
	for _, pattern := range e.Code {
		if g, err := glob.Compile(pattern); err == nil && !slices.Contains(folders, path.Clean(g.Base())) {
			folders = append(folders, path.Clean(g.Base()))
		}
	}
	return folders
}
