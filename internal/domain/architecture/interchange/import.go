// Package interchange brings other tools' models into the record, and writes the model out for them.
package interchange

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"abumi/internal/base/diag"
	"abumi/internal/base/fault"
	"abumi/internal/base/ospath"
	"abumi/internal/core/model"
	"abumi/internal/core/record"
	"abumi/internal/core/tree"
	"abumi/internal/domain/architecture/interchange/sketch"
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

	model *model.Model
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
	name, inside := ospath.Inside(base, source)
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

func finish(format string, s *sketch.Sketch, t tree.Tree, inside bool) (*Imported, error) {
	if len(s.Roots) == 0 {
		lines := []string{fmt.Sprintf("read as %s, this has no element to import", format)}
		for _, skip := range s.Skipped {
			lines = append(lines, "  skipped "+skip.What)
		}
		return nil, fault.Invalid.Errorf("%s", strings.Join(lines, "\n"))
	}
	var mistakes diag.List
	m := model.New(s.Roots, &mistakes)
	if err := mistakes.Err(); err != nil {
		return nil, err
	}
	slices.SortStableFunc(s.Skipped, func(a, b sketch.Skip) int { return a.Compare(b.Place) })
	result := &Imported{Format: format, Elements: len(m.Elements()), Skipped: s.Skipped, model: m}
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
	_, err := p.StartRecord(record.Start{Model: []byte(im.YAML)})
	return err
}
