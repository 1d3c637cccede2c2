package model

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"abumi/internal/base/diag"
	"abumi/internal/base/yamlfile"
	"abumi/internal/core/tree"
)

// Where the model is kept. A large one goes on in any YAML files under Folder.
const (
	File   = ".abumi/model.yaml"
	Folder = ".abumi/model"
)

type fileSpec struct {
	Within   yamlfile.Word             `yaml:"within" doc:"The id of the element that this file's elements are inside. For the files under .abumi/model/."`
	Elements yamlfile.Map[elementSpec] `yaml:"elements" doc:"The elements, by the last segment of their id."`
}

type elementSpec struct {
	Kind        Kind                      `yaml:"kind" doc:"The level in the C4 model. By default, the one below the parent's."`
	Name        string                    `yaml:"name" doc:"What people call it."`
	Description string                    `yaml:"description" doc:"What it is for."`
	Technology  string                    `yaml:"technology" doc:"What it is built with."`
	Owners      []string                  `yaml:"owners" doc:"Who answers for it and for the elements inside it."`
	Tags        []string                  `yaml:"tags" doc:"Labels that rules select with tag:NAME."`
	Code        []string                  `yaml:"code" doc:"Globs for its files. * stays within one folder and ** crosses folders."`
	Uses        []useSpec                 `yaml:"uses" doc:"The elements that it depends on."`
	Elements    yamlfile.Map[elementSpec] `yaml:"elements" doc:"The elements inside it."`
}

type useSpec struct {
	To          yamlfile.Word `yaml:"to,short" doc:"The id of the element that is used."`
	Description string        `yaml:"description" doc:"What it is used for."`
	Technology  string        `yaml:"technology" doc:"How it is reached, such as HTTP, when that is not by import."`
}

// Schema returns the JSON Schema of a model file.
func Schema() map[string]any { return yamlfile.Schema[fileSpec]("abumi model") }

// Load reads the model's files. With none, the model is empty. It returns nil
// if a file is not YAML, since every reference into it would then seem wrong.
func Load(t tree.Tree, mistakes *diag.List) *Model {
	var specs []fileSpec
	legible := true
	for _, file := range Files(t) {
		var spec fileSpec
		legible = tree.DecodeYAML(t, file, &spec, mistakes) && legible
		specs = append(specs, spec)
	}
	if !legible {
		return nil
	}
	// An element is defined by a file whose "within" is shorter than its id.
	slices.SortStableFunc(specs, func(a, b fileSpec) int { return cmp.Compare(len(a.Within.Text), len(b.Within.Text)) })
	top := &Element{}
	for _, spec := range specs {
		parent := descend(top, spec.Within.Text)
		if parent == nil {
			mistakes.Add(spec.Within.At, fmt.Sprintf("no element has the id %q", spec.Within.Text), "give the full id of an element that another file defines")
			continue
		}
		parent.Children = append(parent.Children, elementsOf(spec.Elements)...)
	}
	return New(top.Children, mistakes)
}

// Files lists the files that make up the model.
func Files(t tree.Tree) []string {
	var files []string
	if t.Type(File) == tree.Regular {
		files = append(files, File)
	}
	return appendYAML(files, t, Folder)
}

func appendYAML(files []string, t tree.Tree, dir string) []string {
	for _, entry := range t.List(dir) {
		switch ext := strings.ToLower(path.Ext(entry.Name)); {
		case strings.HasPrefix(entry.Name, "."): // an editor's lock or swap file
		case entry.Type == tree.Dir:
			files = appendYAML(files, t, dir+"/"+entry.Name)
		case ext == ".yaml" || ext == ".yml":
			files = append(files, dir+"/"+entry.Name)
		}
	}
	return files
}

func descend(e *Element, id string) *Element {
	if id == "" {
		return e
	}
	key, rest, _ := strings.Cut(id, ".")
	for _, child := range e.Children {
		if child.Key == key {
			return descend(child, rest)
		}
	}
	return nil
}

func elementsOf(specs yamlfile.Map[elementSpec]) []*Element {
	elements := make([]*Element, len(specs))
	for i, entry := range specs {
		s := entry.Value
		e := &Element{
			Key: entry.Key.Text, At: entry.Key.At, Kind: s.Kind, Name: s.Name, Description: s.Description,
			Technology: s.Technology, Owners: s.Owners, Tags: s.Tags, Code: s.Code, Children: elementsOf(s.Elements),
		}
		for _, u := range s.Uses {
			if u.To.Text != "" {
				e.Uses = append(e.Uses, Use{To: u.To.Text, At: u.To.At, Description: u.Description, Technology: u.Technology})
			}
		}
		elements[i] = e
	}
	return elements
}
