// Package interchange brings other tools' models into the record, and writes the model out for them.
package interchange

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"abumi/internal/base/diag"
	"abumi/internal/base/fault"
	"abumi/internal/core/model"
	"abumi/internal/core/tree"
	"abumi/internal/domain/interchange/backstage"
	"abumi/internal/domain/interchange/flat"
	"abumi/internal/domain/interchange/likec4"
	"abumi/internal/domain/interchange/sketch"
	"abumi/internal/domain/interchange/structurizr"
	"abumi/internal/domain/project"
)

// Imported is another tool's model in abumi's terms, not yet written anywhere.
type Imported struct {
	Format        string        `json:"format"`
	Elements      int           `json:"elements"`
	Relationships int           `json:"relationships"`
	Proposed      []Proposal    `json:"proposed"`
	WithoutCode   []string      `json:"withoutCode"` // containers and components for which nothing was found
	Skipped       []sketch.Skip `json:"skipped"`
	YAML          string        `json:"model"`
}

// Import reads the model in a file, or the Backstage files under a folder, and proposes
// code for its elements. What the source includes is read only from the project, or
// for a source outside it, from the source's own folder.
func Import(p *project.Project, source string) (*Imported, error) {
	if !filepath.IsAbs(source) {
		source = filepath.Join(p.Dir, source)
	}
	source = project.RealPath(source)
	info, err := os.Stat(source)
	if err != nil {
		return nil, fault.Invalid.Errorf("nothing to import: %w", err)
	}
	base := p.Root
	name, err := filepath.Rel(base, source)
	inside := err == nil && filepath.IsLocal(name)
	if !inside && info.IsDir() {
		base, name = source, "."
	} else if !inside {
		base, name = filepath.Split(source)
	}
	root, err := os.OpenRoot(base)
	if err != nil {
		return nil, fault.Invalid.Errorf("nothing to import: %w", err)
	}
	defer root.Close()
	format, s, err := read(root.FS(), filepath.ToSlash(name))
	if err != nil {
		return nil, err
	}
	return finish(format, s, p.Tree, inside)
}

// read tells the format by the content, since people name these files as they like.
func read(files fs.FS, name string) (format string, s *sketch.Sketch, err error) {
	if info, err := fs.Stat(files, name); err == nil && info.IsDir() {
		s, err := backstage.Read(files, catalogueFiles(files, name))
		return "Backstage", s, err
	}
	data, err := sketch.ReadText(files, name)
	if err != nil {
		return "", nil, fault.Invalid.Errorf("nothing to import: %w", err)
	}
	start := bytes.TrimSpace(data)
	switch ext := strings.ToLower(path.Ext(name)); {
	case ext == ".c4" || ext == ".likec4":
		return "", nil, fault.Invalid.Errorf("%s is LikeC4 source: run `likec4 export json`, and import what that writes", name)
	case bytes.HasPrefix(start, []byte("{")) || bytes.HasPrefix(start, []byte("[")):
		return readJSON(files, name, data)
	case ext == ".dsl" || hasLine(data, "workspace ") && !hasLine(data, "apiVersion:"):
		s, err = structurizr.ReadDSL(files, name)
		return "Structurizr DSL", s, err
	case bytes.Contains(data, []byte("backstage.io/")) || hasLine(data, "kind:") && hasLine(data, "metadata:"):
		s, err = backstage.Read(files, []string{name})
		return "Backstage", s, err
	}
	return "", nil, unknownFormat(name)
}

func readJSON(files fs.FS, name string, data []byte) (format string, s *sketch.Sketch, err error) {
	var top map[string]json.RawMessage
	isList := bytes.TrimSpace(data)[0] == '['
	if !isList {
		if err := sketch.DecodeJSON(name, data, &top); err != nil {
			return "", nil, err
		}
	}
	switch {
	case string(top["format"]) == `"`+flat.Format+`"`:
		s, err = flat.Read(name, data)
		return "abumi JSON", s, err
	case top["model"] != nil:
		s, err = structurizr.ReadJSON(name, data)
		return "Structurizr JSON", s, err
	case isList || top["elements"] != nil:
		s, err = likec4.Read(name, data)
		return "LikeC4", s, err
	case top["apiVersion"] != nil:
		s, err = backstage.Read(files, []string{name})
		return "Backstage", s, err
	}
	return "", nil, unknownFormat(name)
}

func unknownFormat(name string) error {
	return fault.Invalid.Errorf("%s is in no format that abumi imports: give Structurizr DSL or JSON, LikeC4's JSON export or a Backstage catalogue", name)
}

func hasLine(data []byte, prefix string) bool {
	for line := range bytes.Lines(data) {
		if line = bytes.TrimSpace(line); len(line) >= len(prefix) && strings.EqualFold(string(line[:len(prefix)]), prefix) {
			return true
		}
	}
	return false
}

func catalogueFiles(files fs.FS, dir string) []string {
	var names []string
	_ = fs.WalkDir(files, dir, func(name string, entry fs.DirEntry, err error) error { // a folder that cannot be read holds nothing to import
		base := strings.ToLower(path.Base(name))
		if err == nil && entry.IsDir() && name != dir && slices.Contains([]string{".git", "node_modules", "vendor", "testdata", "__fixtures__"}, base) {
			return fs.SkipDir
		}
		if base == "catalog-info.yaml" || base == "catalog-info.yml" {
			names = append(names, name)
		}
		return nil
	})
	return names
}

func finish(format string, s *sketch.Sketch, t tree.Tree, inside bool) (*Imported, error) {
	if len(s.Roots) == 0 {
		message := fmt.Sprintf("read as %s, this has no element to import", format)
		for _, skip := range s.Skipped {
			message += "\n  skipped " + skip.What
		}
		return nil, fault.Invalid.Errorf("%s", message)
	}
	var mistakes diag.List
	m := model.New(s.Roots, &mistakes)
	if err := mistakes.Err(); err != nil {
		return nil, err
	}
	result := &Imported{Format: format, Elements: len(m.Elements()), Skipped: s.Skipped}
	if !s.Exact {
		var err error
		if result.Proposed, err = proposeCode(m, s.Hints, t, inside); err != nil {
			return nil, err
		}
	}
	for _, e := range m.Elements() {
		result.Relationships += len(e.Uses)
		if !s.Exact && len(e.Code)+len(e.Children) == 0 && (e.Kind == model.Container || e.Kind == model.Component) {
			result.WithoutCode = append(result.WithoutCode, e.ID)
		}
	}
	data, err := model.Format(m.Roots())
	result.YAML = string(data)
	return result, err
}

// Save writes the model as the project's own. It never replaces one.
func (im *Imported) Save(p *project.Project) error {
	if files := model.Files(p.Tree); len(files) > 0 {
		return fault.Conflict.Errorf("%s already exists and is left as it is: see the import with --print, and copy what you need", files[0])
	}
	return p.Create(model.File, []byte(im.YAML))
}
